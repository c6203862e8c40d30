// The popup of a list that the page draws itself: its options, and closing it.

import { flatClosest, flatContains } from '../../../dom.js';
import { describe } from '../../../see/describe.js';
import { isTransparent } from '../../../see/ink.js';
import { nameOf } from '../../../see/names.js';
import { isVisible } from '../../../see/visibility.js';
import { findSpot } from '../../aim/spot.js';
import { pressKey } from '../../devices.js';
import { closest, everywhere, holdsText, rootOf, within } from '../../elements.js';
import { fire, listening, windowOf } from '../../events.js';
import { dropFocus, hasFocusWithin, moveFocus } from '../../focus.js';
import { holdsWithin } from '../../steps.js';
import { clickAt } from '../point.js';

/** @typedef {import('../../../call.js').Call} Call */

const OPTIONS = '[role=option],[role^=menuitem]';
const DIALOG = 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]';
const CONFIRMS = /^(apply|ok|done|save|confirm)\b/i;
const FADE_MS = 400;

/** @param {Element} list */
export function shownOptions(list) {
  const controlled = controlledBy(list);
  const own = [...new Set([list, ...controlled].flatMap(owner => within(owner, OPTIONS)))];
  if (own.some(isVisible)) return own.filter(isVisible);
  // Some keep their options for screen readers out of sight, and draw plain text beside them.
  const popup = controlled
    .map(owner => popupAround(list, owner))
    .find(each => each && isVisible(each));
  const plain = popup && (own.length || !popup.matches('[role]')) ? textsIn(popup) : [];
  if (plain.length) return plain;
  // A list that does not say where its popup is has the one that is open. A standing list box is
  // a control of its own.
  return everywhere(OPTIONS).filter(option => isVisible(option) && popupAround(list, option));
}

/** @param {Element} list */
function controlledBy(list) {
  const ids = `${list.getAttribute('aria-controls')} ${list.getAttribute('aria-owns')}`.split(' ');
  return ids.flatMap(id => rootOf(list).getElementById(id) ?? []);
}

/** @param {Element} list */
export function isExpanded(list) {
  if (list.ariaExpanded !== null) return list.ariaExpanded === 'true';
  return controlledBy(list).some(owner => within(owner, OPTIONS).some(isDrawn));
}

/** @param {Element} element */
function isDrawn(element) {
  return isVisible(element) && !isTransparent(element);
}

/**
 * @param {Element} container
 * @returns {Element[]} What shows text of its own in it.
 */
export function textsIn(container) {
  return within(container, ':not(style,script)').filter(
    element =>
      [...element.childNodes].some(
        node => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim(),
      ) && isVisible(element),
  );
}

/**
 * @param {Element} list
 * @param {Element} inner
 * @returns {Element | null} The outermost floating layer that holds `inner` and not the list.
 */
export function popupAround(list, inner) {
  let popup = null;
  const view = windowOf(inner);
  flatClosest(inner, link => {
    if (flatContains(link, list)) return true;
    if (/fixed|absolute/.test(view.getComputedStyle(link).position) && isVisible(link))
      popup = link;
    return false;
  });
  return popup;
}

/**
 * @param {Call} call
 * @param {Element} list
 * @param {Element | null} popup
 * @returns {Promise<boolean>} Whether the list is open, and not merely on its way out.
 */
export async function staysOpen(call, list, popup) {
  const saysOpen = () => list.isConnected && list.ariaExpanded === 'true';
  for (let frame = 0; frame < 2 && saysOpen(); frame++) await call.frame();
  if (saysOpen()) return true;
  // Options that are still fading could be taken for those of the next list.
  const hasGone = () => !popup || !isDrawn(popup) || !shownOptions(list).some(isDrawn);
  return !(await holdsWithin(call, hasGone, FADE_MS)) && list.ariaExpanded === null;
}

/**
 * A list of several choices stays open after each, and would cover the next target.
 * @param {Call} call
 * @param {Element} list
 * @param {Element} popup Open.
 * @returns {Promise<Notes>}
 */
export async function closePopup(call, list, popup) {
  const confirmer = within(popup, 'button,[role=button]').find(
    button => !button.matches(OPTIONS) && CONFIRMS.test(nameOf(button)) && isVisible(button),
  );
  if (confirmer) return [['the list is left open for ', describe(confirmer)]];
  const escape = () => {
    if (!hasFocusWithin(popup) && !hasFocusWithin(list)) moveFocus(list);
    const keepDialog = (/** @type {Event} */ event) => event.preventDefault();
    return listening([rootOf(list)], ['cancel'], keepDialog, () => pressKey(call, 'Escape'));
  };
  const toggle = () => {
    if (holdsText(list) && !list.matches('[readonly]')) return dropFocus(list);
    const { point } = findSpot(list);
    return point && clickAt(call, list, point);
  };
  const clickOutside = () => {
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
      fire(list.ownerDocument.body, type);
    }
  };
  // Escape or a click outside could close the dialog along with the list.
  const ways = closest(list, DIALOG) ? [toggle, escape] : [escape, toggle, clickOutside];
  for (const way of ways) {
    await way();
    if (!(await staysOpen(call, list, popup))) return [];
  }
  return [['the list is still open']];
}
