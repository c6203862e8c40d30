// One element as one line, as snapshots and messages show it.

import { inOnePass } from './pass.js';
import { refOf, sight } from './refs.js';
import { isSecretField } from './secrets.js';
import { statesOf, valueOf } from './states.js';
import { clip } from './strings.js';

/** Says that a secret field is filled, and not with how much. */
export const MASK = '••••';

/**
 * @param {Element} element
 * @returns {Line} With a ref, and without the value.
 */
export function describe(element) {
  return inOnePass(() => {
    const { role, name } = sight(element);
    const states = statesOf(element, role);
    return {
      role: role || element.localName.replace(/[^a-z\d-]/gi, ''),
      name: clip(name, 100) || undefined,
      states: states.length ? states : undefined,
      ref: refOf({ element, role, name }),
    };
  });
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string} Its value, masked if that is a secret.
 */
export function shownValue(element, role) {
  const isSecret = isSecretField(element);
  const value = valueOf(element, role);
  return isSecret && value ? MASK : value;
}
