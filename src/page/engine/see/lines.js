// Outline items in the form that the bridge receives.

import { frameKey } from '../frames/keys.js';
import { addressOf } from './addresses.js';
import { refOf } from './refs.js';
import { sight } from './subjects.js';

/** @typedef {import('./items.js').Item} Item */

/**
 * Call this within one pass.
 * @param {Item} item
 * @returns {Line} With a ref if it is operable.
 */
export function lineOf(item) {
  const line = bareLine(item);
  if (item.operable) line.ref = refOf(sightingOf(item));
  if (item.role === 'iframe') line.frame = frameKey(item.element);
  return line;
}

/**
 * @param {Item} item
 * @returns {Line & { url?: string }} Apart from its place and its sentence, and with its address.
 */
export function listedLine(item) {
  const url = addressOf(item.element);
  return { ...lineOf(item), depth: undefined, value: item.value || undefined, url };
}

/**
 * @param {Item} item
 * @returns {import('./subjects.js').Sighting} Only a control's line has its true role and name.
 */
export function sightingOf(item) {
  return item.isControl ? item : sight(item.element);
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
