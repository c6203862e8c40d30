// Outline items in the form that the bridge receives.

import { CONTROL_ROLES } from './roles.js';
import { refOf } from './refs.js';

/** @typedef {import('./items.js').Item} Item */

/**
 * Call this within one pass.
 * @param {Item} item
 * @returns {Line} With a ref if it is operable.
 */
export function lineOf(item) {
  const line = bareLine(item);
  const { element, role, name } = item;
  // Other items go by a role and a name of our own making.
  if (item.operable)
    line.ref = CONTROL_ROLES.has(role) ? refOf(element, role, name) : refOf(element);
  return line;
}

/**
 * @param {Item} item
 * @returns {Line} Without a ref, and so without a hold on the element.
 */
export function bareLine({ depth, role, name, value, tail, states }) {
  return {
    depth: depth || undefined,
    role,
    name: name || undefined,
    value: value || tail || undefined,
    states: states?.length ? states : undefined,
    ref: undefined,
  };
}
