// A hidden tab draws no frames, so what a page puts off until the next one would wait until the
// tab is shown. These callbacks are kept, for the engine to run while it is at work.

import { apply, now, wrap } from './natives.js';

const IDLE_MS = 10;

/** @type {Map<string, () => void>} */
const owed = new Map();

export function keepOwedFrames() {
  keep('requestAnimationFrame', 'cancelAnimationFrame', now);
  keep('requestIdleCallback', 'cancelIdleCallback', () => {
    const end = now() + IDLE_MS;
    return { didTimeout: false, timeRemaining: () => Math.max(0, end - now()) };
  });
}

export function runOwedFrames() {
  for (const key of [...owed.keys()]) {
    try {
      owed.get(key)?.();
    } catch (cause) {
      reportError(cause);
    }
  }
}

/**
 * @param {string} schedule
 * @param {string} cancel
 * @param {() => unknown} argument What the browser would pass to the callback.
 */
function keep(schedule, cancel, argument) {
  const withdraw = Reflect.get(window, cancel);
  wrap(window, schedule, (original, self, args) => {
    const [callback] = args;
    if (!document.hidden || typeof callback !== 'function') return apply(original, self, args);
    const run = (args[0] = (/** @type {unknown} */ value) => {
      owed.delete(cancel + id);
      callback(value);
    });
    const id = apply(original, self, args);
    owed.set(cancel + id, () => {
      apply(withdraw, window, [id]);
      run(argument());
    });
    return id;
  });
  wrap(window, cancel, (original, self, args) => {
    owed.delete(cancel + args[0]);
    return apply(original, self, args);
  });
}
