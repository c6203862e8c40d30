// Dialogs and popovers. Chromium closes them on Escape or a click outside only for real input.

import { query } from '../../shared/channel.js';
import { flatContains, forgetRoots, knownRoots } from '../dom.js';
import { closest, everywhere, rootOf } from './elements.js';
import { keyTarget } from './focus.js';

const DISMISSIBLE_POPOVERS = ':popover-open:is([popover=""],[popover=auto i],[popover=hint i])';

/**
 * @param {Document} page
 * @returns {HTMLDialogElement | null} The modal dialog that makes the rest of `page` inert.
 */
export function topModal(page) {
  // Everything else is out of reach of the hit test, and the backdrop counts as the dialog.
  let element = page.elementFromPoint(0, 0);
  while (element && !closest(element, 'dialog:modal')) {
    const inner = element.shadowRoot?.elementFromPoint(0, 0);
    element = inner && inner !== element ? inner : null;
  }
  const focused = keyTarget();
  const inside = element ?? (focused.ownerDocument === page ? focused : null);
  return /** @type {HTMLDialogElement | null} */ (inside && closest(inside, 'dialog:modal'));
}

/**
 * Closes the topmost thing that Escape closes.
 * @param {Document} page
 */
export function closeTopmost(page) {
  const open = everywhere(`${DISMISSIBLE_POPOVERS},dialog[open]`).filter(
    element => element.ownerDocument === page,
  );
  const modal = topModal(page);
  // A modal dialog closes all popovers when it opens, except those that it is nested in.
  const popovers = open.filter(
    element => element.matches(DISMISSIBLE_POPOVERS) && !(modal && flatContains(element, modal)),
  );
  const innermost = popovers.findLast(outer => !popovers.some(inner => isNested(inner, outer)));
  if (innermost) return /** @type {HTMLElement} */ (innermost).hidePopover();
  if (query(page, 'requestClose')) return;
  const dialog =
    modal ??
    open.findLast(element => element.matches('[closedby=any i],[closedby=closerequest i]'));
  if (dialog && !dialog.matches('[closedby=none i]')) {
    /** @type {HTMLDialogElement} */ (dialog).requestClose();
  }
}

/**
 * Closes what a click outside closes.
 * @param {Hit} hit
 */
export function lightDismiss({ element, x, y }) {
  const dismissible = `${DISMISSIBLE_POPOVERS},dialog[open][closedby=any i]`;
  const open = everywhere(dismissible, knownRoots()).filter(
    candidate => candidate.ownerDocument === element.ownerDocument,
  );
  // This click may add more.
  forgetRoots();
  const kept = open.filter(candidate => {
    if (candidate !== element) return isNested(element, candidate) || invokes(element, candidate);
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return x >= left && x <= right && y >= top && y <= bottom;
  });
  for (const inner of kept) {
    kept.push(...open.filter(outer => !kept.includes(outer) && isNested(inner, outer)));
  }
  for (const outside of open.filter(candidate => !kept.includes(candidate)).reverse()) {
    if (outside.matches(':popover-open')) /** @type {HTMLElement} */ (outside).hidePopover();
    else if (outside.matches('dialog')) /** @type {HTMLDialogElement} */ (outside).requestClose();
  }
}

/**
 * @param {Element} element
 * @returns {Element | null} The popover or dialog that this button controls.
 */
export function invokedBy(element) {
  const { popoverTargetElement } = /** @type {HTMLButtonElement} */ (element);
  return popoverTargetElement ?? Reflect.get(element, 'commandForElement') ?? null;
}

/**
 * @param {Element} element
 * @param {Element} popover
 */
function invokes(element, popover) {
  const button = closest(element, 'button,input');
  return button !== null && invokedBy(button) === popover;
}

/**
 * @param {Element} inner
 * @param {Element} outer
 * @returns {boolean} Whether `inner` lies in `outer`, or is opened by a button that does.
 */
function isNested(inner, outer) {
  if (inner === outer) return false;
  if (flatContains(outer, inner)) return true;
  const buttons = inner.matches('[popover]') ? rootOf(inner).querySelectorAll('button,input') : [];
  return [...buttons].some(button => invokedBy(button) === inner && flatContains(outer, button));
}
