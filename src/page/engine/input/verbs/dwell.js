// Holding the pointer still for as long as the page is counting.

import { query } from '../../../shared/channel.js';

const CHECK_MS = 8;
const CLOCK_GRAIN_MS = 1;
/** A hidden tab runs its timers once a second. */
const LATENESS_MS = 1100;

/**
 * Waits until each timer that the page has set has fired once.
 * @param {import('../../call.js').Call} call
 * @param {Element} near
 * @param {{ since: number, longestMs: number }} timers Which of them count.
 */
export async function dwell(call, near, { since, longestMs }) {
  const begun = performance.now();
  const isCounting = () => {
    const before = performance.now();
    /** @type {WorkFacts[]} */
    const pending = query(near, 'surveyWatch')?.pending ?? [];
    const after = performance.now();
    return pending.some(({ kind, delay, age }) => {
      const isTimer = (kind === 'timer' || kind === 'interval') && delay <= longestMs;
      return (
        isTimer && after - age >= since - CLOCK_GRAIN_MS && before - age <= begun + CLOCK_GRAIN_MS
      );
    });
  };
  while (isCounting() && performance.now() - begun < longestMs + LATENESS_MS) {
    await call.pause(CHECK_MS);
  }
}
