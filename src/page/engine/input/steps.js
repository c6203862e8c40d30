// Waiting between the steps of an action that has begun.

import { NotReady } from '../errors.js';
import { skipAnimations } from './animations.js';
import { keyTarget } from './focus.js';

/** @typedef {import('../call.js').Call} Call */

const RETRY_MS = 15;
/** How long a later step of an action waits for its element, as the first does by default. */
const STEP_PATIENCE_MS = 3000;
/** Left for the reply to travel in. */
const REPLY_MARGIN_MS = 250;

/**
 * Repeats a check while it is not ready, as the bridge does before the first step.
 * @template T
 * @param {Call} call
 * @param {() => T | Promise<T>} check
 * @param {number} [patienceMs]
 * @returns {Promise<T>}
 */
export async function whenReady(call, check, patienceMs = STEP_PATIENCE_MS) {
  const patience = performance.now() + patienceMs;
  for (;;) {
    try {
      return await check();
    } catch (cause) {
      const limit = Math.min(patience, call.expires - REPLY_MARGIN_MS);
      if (!(cause instanceof NotReady) || performance.now() > limit) throw cause;
      await call.pause(RETRY_MS);
    }
  }
}

/**
 * @param {Call} call
 * @param {() => boolean} condition
 * @param {number} patienceMs
 */
export async function holdsWithin(call, condition, patienceMs) {
  await allowTime(call, patienceMs);
  const end = performance.now() + patienceMs;
  while (!condition()) {
    if (performance.now() > end) return false;
    await call.pause(RETRY_MS);
    skipAnimations(keyTarget());
  }
  return true;
}

/**
 * The bridge extends its deadline whenever it hears from an action that is under way.
 * @param {Call} call
 * @param {number} ms For the next step.
 */
export async function allowTime(call, ms) {
  if (call.expires - performance.now() < ms + 2 * REPLY_MARGIN_MS) await call.ask({ pause: 0 });
}
