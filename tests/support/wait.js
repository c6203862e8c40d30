// Waiting for a condition, with limits that hold on a loaded machine.

import { setTimeout as pause } from 'node:timers/promises';

/** Resolves with the first truthy value of `check`. `what` completes "gave up waiting for …". */
export async function until(what, check, limitMs = 60_000) {
  const end = Date.now() + limitMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > end) throw new Error(`gave up waiting for ${what}`);
    await pause(15);
  }
}

/** What a call that hangs returns. */
export const never = () => new Promise(() => {});
