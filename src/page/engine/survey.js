// What `run` needs to know of a page beside its snapshot.

import { allRoots, focusedElement } from './dom.js';
import { frameKey } from './frames/keys.js';
import { describe } from './see/describe.js';
import { isSecretField } from './see/secrets.js';
import { snapshot } from './see/snapshot.js';

/**
 * @param {import('./call.js').Call} call
 * @param {{ points: [number, number][] }} args
 */
export function survey(call, { points }) {
  /** @param {Element | null} element */
  const refOf = element => (element ? describe(element).ref : null);
  const focused = focusedElement();
  const fields = allRoots().flatMap(root => [
    .../** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll('input, textarea')),
  ]);
  return {
    snapshot: snapshot(call, { urls: true }),
    address: location.href,
    focused: refOf(focused === document.body ? null : focused),
    focusIsAway: focused !== null && frameKey(focused) !== undefined,
    atPoints: points.map(([x, y]) => refOf(document.elementFromPoint(x, y))),
    // The page may repeat them in its text, where the bridge then masks them.
    secrets: fields.filter(isSecretField).map(field => field.value.toWellFormed()),
  };
}
