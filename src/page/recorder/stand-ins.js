// Stand-ins for browser features that answer only to real input. Each is in place just while one
// of our presses or drags lasts, and has to be here because the page calls it in its own world.

import { HANDOVER } from '../shared/stand-ins.js';

/**
 * @typedef {import('../shared/stand-ins.js').StandIn} StandIn
 * @typedef {[owner: object, members: object][]} Replacements
 */

const MOUSE_POINTER_ID = 1;

/** @type {Record<StandIn, () => Replacements>} */
const STAND_INS = {
  // Without a real button down, `setPointerCapture` does nothing, and sliders then ignore moves.
  pointerCapture() {
    /** @type {Element | null} */
    let holder = null;
    /** @param {Element | null} element */
    const pass = element => handOver('pointerCapture', (holder = element));
    /** @type {Pick<Element, `${'set' | 'has' | 'release'}PointerCapture`> & ThisType<Element>} */
    const members = {
      setPointerCapture(id) {
        if (id === MOUSE_POINTER_ID) pass(this);
      },
      hasPointerCapture(id) {
        return id === MOUSE_POINTER_ID && holder === this;
      },
      releasePointerCapture(id) {
        if (id === MOUSE_POINTER_ID && holder === this) pass(null);
      },
    };
    return [[Element.prototype, members]];
  },

  // A `DataTransfer` that a script made ignores both properties.
  dragEffects() {
    const effects = { effectAllowed: 'uninitialized', dropEffect: '' };
    const members = {
      get effectAllowed() {
        return effects.effectAllowed;
      },
      set effectAllowed(effect) {
        effects.effectAllowed = effect;
      },
      get dropEffect() {
        const usual = /^(copy|link)/.exec(effects.effectAllowed)?.[0] ?? 'move';
        return effects.dropEffect || usual;
      },
      set dropEffect(effect) {
        effects.dropEffect = effect;
      },
    };
    return [[DataTransfer.prototype, members]];
  },

  // The system's file dialog would open in front of the person, and no agent could answer it.
  fileChooser() {
    /** @param {'click' | 'showPicker'} method */
    const divert = method => {
      const original = HTMLInputElement.prototype[method];
      /** @this {HTMLInputElement} */
      return function () {
        // The engine sees the click of an input that is in the document for itself.
        const isUnseen = method === 'showPicker' || !this.isConnected;
        if (this.type === 'file' && isUnseen) handOver('fileChooser', this);
        else original.call(this);
      };
    };
    const members = { click: divert('click'), showPicker: divert('showPicker') };
    return [[HTMLInputElement.prototype, members]];
  },
};

/** @type {Map<StandIn, (() => void)[]>} */
const undo = new Map();

/** @param {{ name: StandIn, on: boolean }} request */
export function standIn({ name, on }) {
  for (const restore of undo.get(name) ?? []) restore();
  undo.set(
    name,
    on ? STAND_INS[name]().flatMap(([owner, members]) => replace(owner, members)) : [],
  );
}

/**
 * @param {object} owner
 * @param {object} members
 * @returns {(() => void)[]}
 */
function replace(owner, members) {
  return Object.entries(Object.getOwnPropertyDescriptors(members)).map(([key, replacement]) => {
    const original = Object.getOwnPropertyDescriptor(owner, key);
    Reflect.defineProperty(owner, key, replacement);
    return () => {
      if (original) Reflect.defineProperty(owner, key, original);
      else Reflect.deleteProperty(owner, key);
    };
  });
}

/**
 * An element crosses to the engine's world only as the target or related target of an event.
 * @param {StandIn} name
 * @param {Element | null} element
 */
function handOver(name, element) {
  const type = HANDOVER + name;
  if (element?.isConnected) element.dispatchEvent(new FocusEvent(type, { composed: true }));
  else window.dispatchEvent(new FocusEvent(type, { relatedTarget: element }));
}
