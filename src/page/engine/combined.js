// One watch on the page for all the actions of a batch, in place of one for each.

import { watchChanges } from './see/changes.js';
import { squeeze } from './see/strings.js';

/**
 * @typedef {import('./call.js').Call} Call
 * @typedef {import('./see/changes.js').Changes} Changes
 * @typedef {import('./see/changes.js').Watch} Watch
 */

/** @type {{ batch: number, watch: Watch, actedOn: Element | null } | null} */
let combined = null;

/**
 * @param {number | null} [batch] The batch that the action belongs to, if any.
 * @returns {{ report: (actedOn: Element | null, call: Call) => Changes, stop: () => void }} In a
 *   batch it reports nothing, and leaves that to `combinedChanges`.
 */
export function watchAction(batch) {
  if (combined?.batch !== batch) stopCombining();
  if (batch == null) return watchChanges();
  const shared = (combined ??= { batch, watch: watchChanges(), actedOn: null });
  addEventListener('pagehide', stopCombining);
  return {
    report(actedOn, call) {
      shared.actedOn = actedOn;
      call.afterAnswer = () => shared.watch.followRefs(actedOn);
      return { lines: [] };
    },
    stop() {},
  };
}

/**
 * @param {Call} _call
 * @param {{ batch: number }} args
 * @returns {Changes | null} Null if the batch has not been followed here.
 */
export function combinedChanges(_call, { batch }) {
  if (combined?.batch !== batch) return null;
  const changes = combined.watch.report(combined.actedOn);
  stopCombining();
  return changes;
}

/**
 * @param {Node[]} nodes What one action has added or rewritten.
 * @returns {Changes | null} Its share of the changes, if it is in a batch.
 */
export function combinedChangesIn(nodes) {
  if (!combined) return null;
  const texts = nodes.map(node => squeeze(node.textContent ?? '')).filter(Boolean);
  const lines = combined.watch.report(combined.actedOn).lines.filter(({ line }) => {
    const shown = line.name || line.value;
    return shown && texts.some(text => text.includes(shown) || shown.includes(text));
  });
  return { lines };
}

function stopCombining() {
  combined?.watch.stop();
  combined = null;
}
