// Check boxes, radio buttons and switches, the browser's own and those that pages draw themselves.

import { nextTask } from '../../call.js';
import { flatClosest } from '../../dom.js';
import { NotReady } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { CHECKABLE_ROLES, roleOf } from '../../see/roles.js';
import { checkedState } from '../../see/states.js';
import { aimAtEnabled } from '../aim/ready.js';
import { CHECKABLES } from '../elements.js';
import { whenReady } from '../steps.js';
import { controlOf, rejected } from './field.js';
import { clickAt } from './point.js';

/** @typedef {import('../../call.js').Call} Call */

const TOGGLES = `${CHECKABLES},[aria-checked],[aria-pressed]`;
/** How long a page may take to show the new state, as when it first asks its server. */
const CONFIRMATION_MS = 1000;

/** @param {Element} element */
export function isToggle(element) {
  return CHECKABLE_ROLES.has(roleOf(element)) || element.matches(TOGGLES);
}

/** @param {Element} toggle */
function stateOf(toggle) {
  return toggle.ariaPressed === null ? checkedState(toggle) : toggle.ariaPressed === 'true';
}

/**
 * @param {Call} call
 * @param {Element} named
 * @param {boolean} checked
 * @returns {Promise<PreparedAction<Element>>}
 */
export async function prepareCheck(call, named, checked) {
  const toggle = flatClosest(named, isToggle) ?? controlOf(named, TOGGLES);
  if (!isToggle(toggle)) {
    throw rejected(named, 'is not a check box, radio button or switch', 'use `click`');
  }
  const word = checked ? 'checked' : 'unchecked';
  if (stateOf(toggle) === checked)
    return { target: toggle, perform: async () => [[`already ${word}`]] };
  if (!checked && /radio/.test(roleOf(toggle))) {
    throw rejected(toggle, 'cannot be unchecked', 'check another button of its group');
  }
  const point = await aimAtEnabled(call, toggle);
  const confirm = () => {
    if (!toggle.isConnected || stateOf(toggle) === checked) return;
    const parts = [describe(toggle), ` was clicked, but did not become ${word}`];
    throw new NotReady('rejected', parts, 'take a snapshot to see what the page did instead');
  };
  const perform = async () => {
    const wasMixed = stateOf(toggle) === 'mixed';
    await clickAt(call, toggle, point);
    await nextTask();
    // One click takes a mixed box to whichever state its page prefers.
    if (wasMixed && stateOf(toggle) === !checked) {
      await clickAt(call, toggle, await whenReady(call, () => aimAtEnabled(call, toggle)));
    }
    await whenReady(call, confirm, CONFIRMATION_MS);
    return [];
  };
  return { target: toggle, perform };
}
