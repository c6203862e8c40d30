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

  // A file that a script made is on no disk, so it has neither an entry nor a handle.
  droppedFiles() {
    /** @type {Record<string, unknown> & ThisType<DataTransferItem>} */
    const members = {
      webkitGetAsEntry() {
        const file = this.getAsFile();
        if (!file) return null;
        /** @param {(file: File) => void} receive */
        const give = receive => void Promise.resolve(file).then(receive);
        const { name } = file;
        return { isFile: true, isDirectory: false, name, fullPath: `/${name}`, file: give };
      },
      async getAsFileSystemHandle() {
        const file = this.getAsFile();
        return file && { kind: 'file', name: file.name, getFile: async () => file };
      },
    };
    // Only secure contexts have handles.
    if (!('getAsFileSystemHandle' in DataTransferItem.prototype))
      delete members.getAsFileSystemHandle;
    return reachableFrom(window).map(view => [view.DataTransferItem.prototype, members]);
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

/**
 * Without DevTools, frames have no recorder of their own.
 * @param {any} view
 * @returns {(typeof window)[]} It and the frames in it, as far as they are of this origin.
 */
function reachableFrom(view) {
  // A window of another origin shows no prototype.
  if (!Object.getPrototypeOf(view)) return [];
  const found = [view];
  for (let index = 0; index in view; index++) found.push(...reachableFrom(view[index]));
  return found;
}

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
