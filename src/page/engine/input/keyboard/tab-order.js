// Where Tab takes the focus. Each document, shadow root and slot orders its own elements.

import { frameDocument, isElement, isTag } from '../../dom.js';
import { scrolls } from '../aim/scrollers.js';
import { isInput, isRichText, isTextControl } from '../elements.js';
import { delegatesFocus, dropFocus, focusHolder, isFocusable, moveFocus } from '../focus.js';
import { invokedBy, topModal } from '../top-layer.js';
import { radioGroup } from './widgets.js';

/** @typedef {{ index: number, stops: Element[] }} Item */

/**
 * Where the last click fell or the focus last was. Tab goes on from there when nothing is focused.
 * @type {Node | null}
 */
let startingPoint = null;

/** @type {WeakMap<Element, Element>} By the first button of each radio group. */
const lastVisited = new WeakMap();

/** @param {Node} node */
export function startTabbingFrom(node) {
  startingPoint = node;
}

/** @param {boolean} backward */
export function tab(backward) {
  const place = focusHolder() ?? lastPlace();
  const origin = place && (isElement(place) ? place : elementBefore(place));
  if (origin === place && isInput(origin, 'radio')) lastVisited.set(radioGroup(origin)[0], origin);
  const stops = stopsIn(document, origin);
  if (backward) stops.reverse();
  // Going back from a text, the element before it is still to come.
  const isAhead = backward && origin !== place && origin !== null && isTabbable(origin);
  const next = stops
    .slice(origin ? stops.indexOf(origin) + (isAhead ? 0 : 1) : 0)
    .find(stop => !isSkippedRadio(stop, origin === place ? origin : null));
  startingPoint = next ?? null;
  if (!next) return dropFocus(document.documentElement);
  moveFocus(next, { preventScroll: false, focusVisible: true });
  if (isTag(next, 'input') && isTextControl(next) && focusHolder() === next) next.select();
}

/**
 * @param {Node} text
 * @returns {Element | null} The last element that starts before it.
 */
function elementBefore(text) {
  let element = /** @type {Text} */ (text).previousElementSibling;
  while (element?.lastElementChild) element = element.lastElementChild;
  return element ?? text.parentElement;
}

/** @param {Element} element */
function isTabbable(element) {
  return tabIndexOf(element) >= 0 && isStop(element);
}

function lastPlace() {
  return startingPoint?.isConnected ? startingPoint : document.querySelector(':target');
}

/**
 * @param {Document} page
 * @param {Element | null} origin Listed in its place even if it is no stop itself.
 * @returns {Element[]}
 */
function stopsIn(page, origin) {
  const root = topModal(page) ?? page.documentElement;
  return root ? orderScope([root], origin) : [];
}

/**
 * @param {Iterable<Element>} roots
 * @param {Element | null} origin
 * @returns {Element[]}
 */
function orderScope(roots, origin) {
  /** @type {Item[]} */
  const items = [];
  /** @type {Set<Element>} */
  const visited = new Set();
  /** @param {Element} element */
  const visit = element => {
    if (visited.has(element) || element.hasAttribute('inert')) return;
    visited.add(element);
    const place = items.length;
    const inner = innerScope(element, origin);
    const index = tabIndexOf(element);
    const holdsOrigin = origin !== null && inner?.includes(origin);
    const stops = index >= 0 || holdsOrigin ? (inner ?? []) : [];
    const isOwnStop = isTabbable(element) && !(frameDocument(element) && stops.length);
    if (isOwnStop || element === origin) stops.unshift(element);
    if (stops.length) items.push({ index: Math.max(index, 0), stops });
    // An open popover comes right after the button that opened it.
    const popover = invokedBy(element);
    if (popover?.matches(':popover-open')) visit(popover);
    if (!inner) for (const child of childrenOf(element)) visit(child);
    const hasOtherStops = items.slice(place, place + 2).some(item => item.stops.some(isStop));
    if (index >= 0 && !hasOtherStops && element !== origin && isBareScroller(element)) {
      items.splice(place, 0, { index: 0, stops: [element] });
    }
  };
  for (const root of roots) visit(root);
  /** @param {Item} item */
  const rank = item => item.index || Number.MAX_SAFE_INTEGER;
  return items.sort((a, b) => rank(a) - rank(b)).flatMap(item => item.stops);
}

/**
 * @param {Element} element
 * @returns {Element[]} A form's `children` may be a field of that name.
 */
function childrenOf(element) {
  const children = [];
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) {
    children.push(child);
  }
  return children;
}

/**
 * @param {Element} element
 * @param {Element | null} origin
 * @returns {Element[] | null} The stops of the scope that it owns, if it owns one.
 */
function innerScope(element, origin) {
  const page = frameDocument(element);
  if (page) return isShown(element) ? stopsIn(page, origin) : [];
  if (element.shadowRoot) return orderScope(element.shadowRoot.children, origin);
  if (!isTag(element, 'slot')) return null;
  const assigned = element.assignedNodes().length ? element.assignedElements() : element.children;
  return orderScope(assigned, origin);
}

/** @param {Element} element */
function tabIndexOf(element) {
  return parseInt(element.getAttribute('tabindex') ?? '', 10) || 0;
}

/** @param {Element} element */
function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

/** @param {Element} element */
function isStop(element) {
  if (!isFocusable(element) || delegatesFocus(element) || !isShown(element)) return false;
  if (element.hasAttribute('tabindex')) return true;
  return !isTag(element, 'dialog') && !(isTag(element, 'a') && isRichText(element));
}

/**
 * Chromium stops at a scrolling box that holds no stop, so that the keyboard can scroll it.
 * @param {Element} element
 */
function isBareScroller(element) {
  if (element.matches('html,body,select,textarea,input') || !element.hasChildNodes()) return false;
  return (scrolls(element, 'y') || scrolls(element, 'x')) && isShown(element);
}

/**
 * A group of radio buttons is one stop: its checked button, else the one last visited, else any.
 * @param {Element} stop
 * @param {Element | null} origin
 */
function isSkippedRadio(stop, origin) {
  if (!isInput(stop, 'radio')) return false;
  const group = radioGroup(stop);
  if (group.some(radio => radio === origin)) return true;
  const entry = group.find(radio => radio.checked) ?? lastVisited.get(group[0]) ?? stop;
  return entry !== stop;
}
