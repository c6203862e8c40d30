// Which unfinished work is worth waiting for.

/**
 * @typedef {object} Patience All in milliseconds.
 * @property {number} timer The longest delay that is waited for.
 * @property {number} loops For how long work that repeats itself is followed.
 * @property {number} request
 * @property {number} stream For its next chunk.
 * @property {number} reply From a socket or a worker, neither of which owes one.
 */

/** @type {Patience} After an action, and for a page that does not show its content yet. */
export const EAGER = { timer: 1000, loops: 1000, request: Infinity, stream: 1000, reply: 500 };
/** @type {Patience} For a fresh page that looks finished. Its timers are clocks and its sockets feeds. */
export const BRIEF = { timer: 100, loops: 0, request: 1000, stream: 0, reply: 0 };

/** @type {Patience} For a hot update, whose requests are for the new code or its output. */
export const UPDATE = { timer: 100, loops: 0, request: 5000, stream: 1000, reply: 0 };

export const POLL_MS = 4;
/** The bridge stops waiting at about this time, so a timer due later is no use. */
export const CAP_MS = 2000;
/** Shorter delays only yield to the browser, and a finite job may do that many times. */
const YIELD_MS = 20;

/** @param {WorkFacts} work */
export function isLoop({ kind, delay, repeats }) {
  if (kind === 'task') return repeats >= 200;
  // A request counts twice, for its head and its body.
  if (kind === 'request' || kind === 'stream') return repeats >= 6;
  if (kind === 'frame') return repeats >= 2;
  return repeats >= (delay < YIELD_MS ? 10 : 1);
}

/**
 * @param {WorkFacts} work
 * @param {number} elapsed Since the waiting began.
 * @param {Patience} patience
 * @returns {boolean}
 */
export function isWorthWaiting(work, elapsed, patience) {
  const { kind, delay, age } = work;
  const untilDue = Math.max(0, delay - age);
  if (isLoop(work) && Math.max(delay, elapsed + untilDue) >= patience.loops) return false;
  switch (kind) {
    case 'timer':
    case 'interval':
      return delay <= patience.timer && elapsed + untilDue < CAP_MS;
    case 'request':
    case 'stream':
    case 'reply':
      return age < patience[kind];
    case 'frame':
    case 'task':
      return true;
  }
}
