// An action from start to finish: find its target, do it, and follow what it started.

import { prepareAction } from './input/actions.js';
import { watchChanges } from './see/changes.js';
import { describe } from './see/describe.js';
import { watchActivity } from './settle/activity.js';

/** @typedef {import('./call.js').Call} Call */

/**
 * @type {{
 *   changes: ReturnType<typeof watchChanges>,
 *   activity: ReturnType<typeof watchActivity>,
 *   target: Element | null,
 * } | null}
 */
let current = null;

/**
 * Returns as soon as the input is done, so that a navigation cannot swallow the answer.
 * @param {Call} call
 * @param {{ action: any, dialog: any }} args
 */
export async function act(call, { action, dialog }) {
  const { target, perform } = await prepareAction(call, action);
  const line = target ? describe(target) : undefined;
  stopWatching();
  const watch = { changes: watchChanges(), activity: watchActivity(dialog), target };
  current = watch;
  try {
    call.commit();
    const notes = await perform();
    return { target: line, notes, ...(await follow(call, { waitMs: 0 })) };
  } catch (cause) {
    if (current === watch) stopWatching();
    throw cause;
  }
}

/**
 * Waits up to `waitMs` for what the action started. Reports once that is over, or when `last`.
 * @param {Call} call
 * @param {{ waitMs: number, last?: boolean }} args
 */
export async function follow(call, { waitMs, last }) {
  const watch = current;
  if (!watch) return { progress: 'settled' };
  const progress = await watch.activity.settle(call, waitMs);
  if (progress !== 'settled' && !last) return { progress, activity: watch.activity.report() };
  const report = { activity: watch.activity.report(), changes: watch.changes.report(watch.target) };
  if (current === watch) stopWatching();
  return { progress, ...report };
}

function stopWatching() {
  current?.changes.stop();
  current?.activity.stop();
  current = null;
}
