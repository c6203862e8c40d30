// Which elements react to the pointer. Only the page's own world can see its listeners.

/* global getEventListeners */

import { apply, arrival, wrap } from './natives.js';

const PRESS_EVENTS = 'click dblclick contextmenu mousedown mouseup pointerdown pointerup'.split(
  ' ',
);
const POINTER_EVENTS = [...PRESS_EVENTS, 'mouseenter', 'mouseover', 'pointerenter', 'pointerover'];
const HANDLERS = ['onclick', 'ondblclick', 'oncontextmenu', 'onmousedown', 'onmouseenter'];
/** With more text than this, something that only notices the pointer is no trigger for a tooltip. */
const LONGEST_HOVER_TEXT = 40;
const MOST_NOTED = 30;

/** Where Svelte and Solid keep a handler that a listener on the root calls for them. */
const DELEGATED = /^(__|\$\$)(click|dblclick|contextmenu|(mouse|pointer)(down|up))$/;
const REACT_HANDLERS = /^on(Click|DoubleClick|ContextMenu|(Mouse|Pointer)(Down|Up|Enter))$/;

/** The engine knows these for controls without asking. */
const NATIVE_CONTROLS = /^(button|input|select|textarea|option|summary|html|body)$/;

/** @type {WeakMap<object, string[]>} The type of each pointer listener that a target has. */
const listeners = new WeakMap();

/** Starts noting listeners. DevTools lends a late recorder its way to find the earlier ones. */
export function watchListeners() {
  if (arrival.late && typeof getEventListeners === 'function') noteExisting(document);
  wrap(
    EventTarget.prototype,
    'addEventListener',
    noting((types, type) => [...types, type].slice(-MOST_NOTED)),
  );
  wrap(
    EventTarget.prototype,
    'removeEventListener',
    noting((types, type) => types.filter((_, at) => at !== types.indexOf(type))),
  );
}

/**
 * @param {Node} root A document, a shadow root or an element.
 * @returns {number[]} Positions in `root.querySelectorAll('*')`, since no node crosses worlds.
 */
export function listeningIn(root) {
  const elements = /** @type {Element} */ (root).querySelectorAll('*');
  const positions = [];
  for (let i = 0; i < elements.length; i++) if (reactsToPointer(elements[i])) positions.push(i);
  return positions;
}

/**
 * @param {(types: string[], type: string) => string[]} change
 * @returns {Parameters<typeof wrap>[2]}
 */
function noting(change) {
  return (original, target, args) => {
    apply(original, target, args);
    if (!target || !args[1] || !POINTER_EVENTS.includes(args[0])) return;
    listeners.set(target, change(listeners.get(target) ?? [], args[0]));
  };
}

/** @param {Document | ShadowRoot} root */
function noteExisting(root) {
  for (const element of root.querySelectorAll('*')) {
    const types = Object.keys(getEventListeners(element)).filter(type =>
      POINTER_EVENTS.includes(type),
    );
    if (types.length) listeners.set(element, types);
    if (element.shadowRoot) noteExisting(element.shadowRoot);
  }
}

/** @param {any} element */
function reactsToPointer(element) {
  if (NATIVE_CONTROLS.test(element.localName)) return false;
  const keys = Object.keys(element);
  const props = keys.find(key => key.startsWith('__reactProps$'));
  if (
    props &&
    Object.keys(element[props] ?? {}).some(key => REACT_HANDLERS.test(key) && element[props][key])
  ) {
    return true;
  }
  // A framework's root listens for everything, on behalf of what it holds.
  if (keys.some(key => key.startsWith('_reactListening'))) return false;
  const types = listeners.get(element);
  if (types?.some(type => PRESS_EVENTS.includes(type)))
    return !PRESS_EVENTS.every(type => types.includes(type));
  if (types?.length && element.textContent.trim().length <= LONGEST_HOVER_TEXT) return true;
  if (keys.some(key => DELEGATED.test(key) && element[key]) || hasDelegatedSymbol(element))
    return true;
  // Reading a handler that was given as an attribute would compile it, and could throw in the page.
  return HANDLERS.some(name => element.hasAttribute(name) || element[name]);
}

/** @param {any} element Newer versions of Svelte keep their handlers under one symbol. */
function hasDelegatedSymbol(element) {
  return Object.getOwnPropertySymbols(element).some(
    symbol =>
      symbol.description === 'events' && POINTER_EVENTS.some(type => element[symbol]?.[type]),
  );
}
