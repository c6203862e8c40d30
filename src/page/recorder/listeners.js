// Which elements react to the pointer. Only the page's own world can see its listeners.

/* global getEventListeners */

import { HANDLER_ATTRIBUTES } from '../shared/handlers.js';
import { jQuerySelectors, selectorsIn } from './delegates.js';
import { apply, arrival, wrap } from './natives.js';
import { onInput } from './work.js';

const PRESS_EVENTS = [
  'click',
  'dblclick',
  'contextmenu',
  'mousedown',
  'mouseup',
  'pointerdown',
  'pointerup',
];
const POINTER_EVENTS = [...PRESS_EVENTS, 'mouseenter', 'mouseover', 'pointerenter', 'pointerover'];
/** With more text than this, something that only notices the pointer is no trigger for a tooltip. */
const LONGEST_HOVER_TEXT = 40;
const MOST_NOTED = 30;

/** Where Svelte and Solid keep a handler that a listener on the root calls for them. */
const DELEGATED = /^(__|\$\$)(click|dblclick|contextmenu|(mouse|pointer)(down|up))$/;
const REACT_HANDLERS = /^on(Click|DoubleClick|ContextMenu|(Mouse|Pointer)(Down|Up|Enter))$/;

/** The engine knows these for controls without asking. */
const NATIVE_CONTROLS = /^(button|input|select|textarea|option|summary|html|body)$/;

/** @type {WeakMap<object, { type: string, listener: WeakRef<object> }[]>} */
const noted = new WeakMap();
/** @type {WeakSet<object>} A framework puts one of these on its root as well, to serve all in it. */
const onDocument = new WeakSet();

/** What was added before a late recorder is unknown. */
let windowCaptures = arrival.late;

/** @returns {boolean} Whether a listener of the page may get a press before the engine's does. */
export function mayHearPressesFirst() {
  return windowCaptures;
}

/** Starts noting listeners. DevTools lends a late recorder its way to find the earlier ones. */
export function watchListeners() {
  if (arrival.late && typeof getEventListeners === 'function') noteExisting(document);
  for (const [method, update] of Object.entries({
    addEventListener: note,
    removeEventListener: forget,
  })) {
    wrap(EventTarget.prototype, method, (original, target, args) => {
      apply(original, target, args);
      const [type, listener, options] = args;
      if (!listener || !POINTER_EVENTS.includes(type)) return;
      if (target) update(target, type, listener);
      const captures = options === true || options?.capture;
      if (captures && (target ?? window) === window && PRESS_EVENTS.includes(type))
        windowCaptures ||= listener !== onInput;
    });
  }
}

/**
 * @param {Node} root A document, a shadow root or an element.
 * @returns {number[]} Positions in `root.querySelectorAll('*')`, since no node crosses worlds.
 */
export function listeningIn(root) {
  const elements = /** @type {Element} */ (root).querySelectorAll('*');
  const positions = [];
  // Reading a handler that was given as an attribute would compile it, and could throw in the page.
  const marked = new Set(/** @type {Element} */ (root).querySelectorAll(HANDLER_ATTRIBUTES));
  /** @type {Set<Element>} */
  const served = new Set();
  for (let /** @type {Node | null} */ outer = root; outer; outer = outer.parentNode)
    addServed(served, outer, root);
  addServed(served, window, root);
  for (let i = 0; i < elements.length; i++) {
    const element = elements[i];
    if (noted.has(element)) addServed(served, element, element);
    if (NATIVE_CONTROLS.test(element.localName)) continue;
    if (marked.has(element) || served.has(element) || reactsToPointer(element)) positions.push(i);
  }
  return positions;
}

/**
 * @param {Set<Element>} served Gains the elements in `scope` whose presses `target` handles for them.
 * @param {EventTarget} target
 * @param {Node} scope
 */
function addServed(served, target, scope) {
  const listeners = noted.get(target)?.filter(({ type }) => PRESS_EVENTS.includes(type)) ?? [];
  const selectors = listeners.flatMap(({ listener }) => selectorsIn(listener.deref() ?? listener));
  for (const selector of new Set([...selectors, ...jQuerySelectors(target, PRESS_EVENTS)])) {
    try {
      for (const element of /** @type {Element} */ (scope).querySelectorAll(selector))
        served.add(element);
    } catch {
      // It was only part of a selector, or is in jQuery's own dialect.
    }
  }
}

/** @type {(target: object, type: string, listener: object) => void} */
function note(target, type, listener) {
  if (target === document) onDocument.add(listener);
  const entries = noted.get(target) ?? [];
  if (entries.push({ type, listener: new WeakRef(listener) }) > MOST_NOTED) entries.shift();
  noted.set(target, entries);
}

/** @type {(target: object, type: string, listener: object) => void} */
function forget(target, type, listener) {
  const rest = noted
    .get(target)
    ?.filter(each => each.type !== type || each.listener.deref() !== listener);
  if (rest) noted.set(target, rest);
}

/** @param {Document | ShadowRoot} root */
function noteExisting(root) {
  for (const target of [root, ...root.querySelectorAll('*')]) {
    const byType = getEventListeners(target);
    for (const type of POINTER_EVENTS)
      byType[type]?.forEach(each => note(target, type, each.listener));
    if ('shadowRoot' in target && target.shadowRoot) noteExisting(target.shadowRoot);
  }
}

/** @param {any} element */
function reactsToPointer(element) {
  const keys = Object.keys(element);
  // React's root listens for everything, on behalf of what it holds.
  if (keys.some(key => key.startsWith('_reactListening'))) return false;
  if (keys.some(key => isDelegatedHandler(key, element[key]))) return true;
  if (hasOwnListener(element) || hasDelegatedSymbol(element)) return true;
  // The same as in `HANDLER_ATTRIBUTES`. Spelled out, they are read much faster.
  const { onclick, ondblclick, oncontextmenu, onmousedown, onmouseenter } = element;
  return Boolean(onclick ?? ondblclick ?? oncontextmenu ?? onmousedown ?? onmouseenter);
}

/**
 * @param {string} key
 * @param {any} value
 */
function isDelegatedHandler(key, value) {
  if (!value || !key.startsWith('__reactProps$')) return value && DELEGATED.test(key);
  return Object.keys(value).some(name => REACT_HANDLERS.test(name) && value[name]);
}

/** @param {Element} element */
function hasOwnListener(element) {
  return noted.get(element)?.some(({ type, listener }) => {
    const own = listener.deref();
    if (!own || onDocument.has(own)) return false;
    return PRESS_EVENTS.includes(type) || element.textContent.trim().length <= LONGEST_HOVER_TEXT;
  });
}

/** @param {any} element Newer versions of Svelte keep their handlers under one symbol. */
function hasDelegatedSymbol(element) {
  return Object.getOwnPropertySymbols(element).some(
    symbol =>
      symbol.description === 'events' && POINTER_EVENTS.some(type => element[symbol]?.[type]),
  );
}
