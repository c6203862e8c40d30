// Which elements react to the pointer. Only the page's own world can see its listeners.

/* global getEventListeners */

import { apply, arrival, wrap } from './natives.js';

const POINTER_EVENTS = [
  'click',
  'dblclick',
  'contextmenu',
  'mousedown',
  'mouseup',
  'mouseenter',
  'mouseover',
  'pointerdown',
  'pointerup',
  'pointerenter',
];

const HANDLERS = ['onclick', 'ondblclick', 'oncontextmenu', 'onmousedown', 'onmouseenter'];

/** Where Svelte and Solid keep a handler that a listener on the root calls for them. */
const DELEGATED = /^(__|\$\$)(click|dblclick|contextmenu|(mouse|pointer)(down|up))$/;
const REACT_HANDLERS = /^on(Click|DoubleClick|ContextMenu|(Mouse|Pointer)(Down|Up|Enter))$/;

/** The engine knows these for controls without asking. */
const NATIVE_CONTROLS = /^(button|input|select|textarea|option|summary|html|body)$/;

/** @type {WeakMap<object, number>} How many pointer listeners each target has. */
const counts = new WeakMap();

/** Starts counting listeners. DevTools lends a late recorder its way to find the earlier ones. */
export function watchListeners() {
  if (arrival.late && typeof getEventListeners === 'function') countExisting(document);
  wrap(EventTarget.prototype, 'addEventListener', counting(1));
  wrap(EventTarget.prototype, 'removeEventListener', counting(-1));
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
 * @param {number} step
 * @returns {Parameters<typeof wrap>[2]}
 */
function counting(step) {
  return (original, target, args) => {
    apply(original, target, args);
    if (!target || !args[1] || !POINTER_EVENTS.includes(args[0])) return;
    counts.set(target, Math.max(0, (counts.get(target) ?? 0) + step));
  };
}

/** @param {Document | ShadowRoot} root */
function countExisting(root) {
  for (const element of root.querySelectorAll('*')) {
    const listeners = getEventListeners(element);
    const count = POINTER_EVENTS.reduce((sum, type) => sum + (listeners[type]?.length ?? 0), 0);
    if (count) counts.set(element, count);
    if (element.shadowRoot) countExisting(element.shadowRoot);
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
  const count = counts.get(element) ?? 0;
  if (count > 0) return count < POINTER_EVENTS.length - 1;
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
