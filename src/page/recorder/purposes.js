// What a long timer is for, as far as its own code tells.

import { apply } from './natives.js';
import { activeWatch } from './work.js';

/** Shorter timers are waited for whatever they do. */
const SHORTEST_MS = 100;
const REDIRECT =
  /location(?:\.href)?\s*=[^=]|location\.(?:assign|replace)\(|router\.(?:push|replace)\(|\b(?:navigate|redirect)\(/i;
/** Ant Design sets one for each animation, in case its end event never comes. */
const BACKSTOP = /\{\s*deadline:\s*(?:true|!0)\s*\}/;

const sourceOf = Function.prototype.toString;

/**
 * @param {Function} callback
 * @param {number} delay
 * @returns {'redirect' | 'backstop' | ''}
 */
export function purposeOf(callback, delay) {
  if (delay <= SHORTEST_MS || !activeWatch()) return '';
  const source = apply(sourceOf, callback, []);
  return REDIRECT.test(source) ? 'redirect' : BACKSTOP.test(source) ? 'backstop' : '';
}
