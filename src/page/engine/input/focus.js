// Moving the focus, also in a page that has none. There Chromium changes `activeElement` but fires
// no focus events, so we fire them, for our own moves and for those of the page's handlers.

import { flatClosest, focusedElement, frameDocument, isTag } from '../dom.js';
import { ancestry, editingHost, holdsText, isRichText } from './elements.js';
import { fire, innerTarget, listen, windowOf } from './events.js';

const FOCUS_EVENTS = ['focus', 'blur', 'focusin', 'focusout'];
const FOCUSABLE =
  'a[href],area[href],button,input,select,textarea,iframe,audio[controls],video[controls],' +
  'details>summary:first-of-type,dialog,[tabindex]';
/** Handlers that keep handing the focus to each other are not followed for ever. */
const MOST_HANDOVERS = 8;
/** Real events come from an empty stack, so promise chains finish between one and the next. */
const MICROTASK_DEPTH = 12;

/**
 * The element that the page believes to have the focus.
 * @type {Element | null}
 */
let announced = null;

/** @returns {Element | null} The focused element, or null where `activeElement` is only the body. */
export function focusHolder() {
  const element = focusedElement();
  return isTag(element, 'body') && !element.isContentEditable ? null : element;
}

/** @returns {Element} Where key events go. */
export function keyTarget() {
  return focusedElement() ?? document.documentElement;
}

/** @param {Element} element */
export function isFocusable(element) {
  if (element.matches(':disabled')) return false;
  return element.matches(FOCUSABLE) || (isRichText(element) && editingHost(element) === element);
}

/**
 * @param {Element} element
 * @returns {boolean} Whether the focus is on it or inside it.
 */
export function hasFocusWithin(element) {
  const holder = focusHolder();
  return holder !== null && ancestry(holder).includes(element);
}

/**
 * @param {Element} element
 * @param {FocusOptions & { focusVisible?: boolean }} [options]
 */
export function moveFocus(element, options) {
  announceFocus();
  /** @type {HTMLElement} */ (element).focus({ preventScroll: true, ...options });
  announceFocus();
}

/** @param {Element} near Something in the frame that is to keep the keyboard. */
export function dropFocus(near) {
  announceFocus();
  /** @type {HTMLElement | null} */ (focusHolder())?.blur();
  if (keyTarget().ownerDocument !== near.ownerDocument) windowOf(near).focus();
  announceFocus();
}

/**
 * What pressing the mouse on `element` does to the focus.
 * @param {Element} element
 */
export function focusByMouse(element) {
  const taker = flatClosest(element, link => isFocusable(link) || delegatesFocus(link));
  if (!taker) dropFocus(element);
  else if (!delegatesFocus(taker) || !hasFocusWithin(taker)) {
    moveFocus(taker, holdsText(taker) ? {} : { focusVisible: false });
  }
}

/** @param {Element} element */
export function delegatesFocus(element) {
  return element.shadowRoot?.delegatesFocus ?? false;
}

/**
 * Has Chromium fire the `change` that it owes for an edited field. Only it knows whether one is
 * owed, and it would add its own to ours later, so the focus takes an unseen step out and back.
 * @param {HTMLElement} field Focused.
 */
export function commitEdits(field) {
  const stop = listen([windowOf(field)], FOCUS_EVENTS, event => {
    if (innerTarget(event) === field) event.stopImmediatePropagation();
  });
  field.blur();
  if (!focusHolder()) field.focus({ preventScroll: true });
  stop();
  announceFocus();
}

/** Fires the focus events that Chromium has withheld. */
export function announceFocus() {
  for (let round = 0; round < MOST_HANDOVERS; round++) {
    const [from, to] = [announced, focusHolder()];
    announced = to;
    // An engine runs in a frame only on a host whose pages always have the focus.
    if (from === to || document.hasFocus() || window !== top) return;
    const sameFrame = from?.ownerDocument === to?.ownerDocument;
    if (from?.isConnected && !frameDocument(from)) {
      const init = { relatedTarget: sameFrame ? to : null };
      fire(from, 'blur', init);
      fire(from, 'focusout', init);
    }
    if (announced !== to) continue;
    if (to !== focusHolder()) {
      announced = null;
    } else if (to) {
      const init = { relatedTarget: sameFrame && from?.isConnected ? from : null };
      fire(to, 'focus', init);
      fire(to, 'focusin', init);
    }
  }
}

/**
 * Fires an event and lets the page react as far as it would before the next real one.
 * @param {Node} target
 * @param {string} type
 * @param {object} [init]
 * @returns {Promise<boolean>} False if the page cancelled it.
 */
export async function deliver(target, type, init) {
  const allowed = fire(target, type, init);
  await letPageReact();
  return allowed;
}

export async function letPageReact() {
  announceFocus();
  for (let depth = 0; depth < MICROTASK_DEPTH; depth++) await null;
  announceFocus();
}
