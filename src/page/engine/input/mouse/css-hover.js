// CSS `:hover` for a mouse made of DOM events. Applying it costs a restyle, so it is done only for
// the elements that a style rule depends on.

import { rewriteHoverRules, restoreHoverRules } from './hover-rewrite.js';
import { styledOnHover } from './hover-rules.js';

/** @typedef {import('../../call.js').Call} Call */

/** @type {Element[]} */
let forced = [];
/** @type {Element[]} */
let heldOut = [];

/**
 * How the bridge gets hold of the elements that it is being asked about.
 * @param {number} index
 */
export function hovered(index) {
  return heldOut[index];
}

/**
 * @param {Call} call
 * @param {Element[]} chain What the pointer is over.
 * @param {'looks' | 'reach'} purpose Whether every hover style counts, or only what reveals.
 */
export async function showHover(call, chain, purpose) {
  restoreHoverRules();
  const previous = forced;
  const kept = previous.filter(element => chain.includes(element));
  forced = [...new Set([...kept, ...styledOnHover(chain, purpose)])];
  if (!call.abilities.devtools) return rewriteHoverRules(forced);
  if (kept.length === previous.length && kept.length === forced.length) return;
  heldOut = [...new Set([...previous, ...forced])].filter(element => element.isConnected);
  await call.ask({ hover: heldOut.map(element => forced.includes(element)) });
}
