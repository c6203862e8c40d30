// From what the caller named to the control that is meant, and giving that control the focus.

import { isTag } from '../../dom.js';
import { NotReady, PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { CONTROL_ROLES, roleOf } from '../../see/roles.js';
import { resolveTarget } from '../../see/targets.js';
import { isShown } from '../../see/visibility.js';
import { aimAtEnabled } from '../aim/ready.js';
import { FIELDS, editingHost, isRichText, within } from '../elements.js';
import {
  delegatesFocus,
  focusHolder,
  hasFocusWithin,
  isFocusable,
  letPageReact,
  moveFocus,
} from '../focus.js';
import { fieldBeside } from './caption.js';

/** @typedef {import('../../call.js').Call} Call */

/**
 * @param {Element} element
 * @param {string} [selector] What counts as a control.
 * @returns {Element} The control that it labels, wraps alone or stands beside, or else itself.
 */
export function controlOf(element, selector = FIELDS) {
  if (element.matches(selector)) return element;
  if (isRichText(element)) return editingHost(element);
  const label = element.closest('label');
  if (label?.control) return label.control;
  // Editors of the older kind make a whole frame editable.
  const body = isTag(element, 'iframe') ? element.contentDocument?.body : null;
  const inner = body ? [body].filter(isRichText) : within(element, selector).filter(isShown);
  if (inner.length) return inner.length === 1 ? inner[0] : element;
  const beside = CONTROL_ROLES.has(roleOf(element)) ? null : fieldBeside(element);
  return beside?.matches(selector) ? beside : element;
}

/** @param {Element} element */
export async function takeFocus(element) {
  if (!hasFocusWithin(element)) moveFocus(element);
  await letPageReact();
  if (hasFocusWithin(element)) return;
  const holder = focusHolder();
  throw new PageError(
    'rejected',
    [
      describe(element),
      ' did not keep the focus',
      ...(holder ? ['; ', describe(holder), ' has it'] : []),
    ],
    'act on that element, or close the dialog that holds the focus',
  );
}

/**
 * @param {Call} call
 * @param {ActionOf<'focus'>} action
 * @returns {Promise<PreparedAction>}
 */
export async function prepareFocus(call, { target }) {
  const named = resolveTarget(target, { prefer: 'field' });
  const takesFocus = isFocusable(named) || delegatesFocus(named);
  const element = takesFocus ? named : controlOf(named, `${FIELDS},button,a[href],[tabindex]`);
  await aimAtEnabled(call, element);
  if (!isFocusable(element) && !delegatesFocus(element)) {
    throw rejected(element, 'does not take the focus', 'name a control, or use `click`');
  }
  return { target: element, perform: () => takeFocus(element).then(() => []) };
}

/**
 * @param {Element} element
 * @param {string} what Completes "<element> …".
 * @param {string} next
 */
export function rejected(element, what, next) {
  return new PageError('rejected', [describe(element), ` ${what}`], next);
}

/** @param {Element} field */
export function readOnly(field) {
  const parts = [describe(field), ' is read-only'];
  return new NotReady('disabled', parts, 'click it if it opens a picker');
}
