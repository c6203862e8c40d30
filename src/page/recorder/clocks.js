// Recognises a clock that an action merely winds up again, as when a component that holds one
// draws anew: it clears its timer and sets the same one.

import { now } from './natives.js';

const SHORTEST_MS = 50;
/** Between the clearing and the setting. */
const REWIND_MS = 20;
/** A debounce is cleared and set too, but does not keep firing by itself. */
const FEWEST_TICKS = 2;
const MOST_DELAYS = 100;

export class Clocks {
  /** @type {Map<unknown, { delay: number, isInterval: boolean }>} */
  #live = new Map();
  /** @type {Map<number, number>} How often a background timer of each delay has fired. */
  #ticks = new Map();
  /** @type {Map<number, number>} When a clock of each delay was last cleared. */
  #stopped = new Map();

  /**
   * @param {unknown} id
   * @param {number} delay
   * @param {boolean} isInterval
   */
  set(id, delay, isInterval) {
    if (delay >= SHORTEST_MS) this.#live.set(id, { delay, isInterval });
  }

  /**
   * @param {unknown} id Of a timeout that has fired.
   * @param {number} delay
   * @param {boolean} isWatched
   */
  tick(id, delay, isWatched) {
    if (delay < SHORTEST_MS) return;
    this.#live.delete(id);
    if (this.#ticks.size > MOST_DELAYS) this.#ticks.clear();
    if (!isWatched) this.#ticks.set(delay, (this.#ticks.get(delay) ?? 0) + 1);
  }

  /**
   * @param {unknown} id
   * @param {boolean} isWatched
   */
  stop(id, isWatched) {
    const timer = this.#live.get(id);
    this.#live.delete(id);
    if (!timer || isWatched) return;
    if (this.#stopped.size > MOST_DELAYS) this.#stopped.clear();
    const isClock = timer.isInterval || (this.#ticks.get(timer.delay) ?? 0) >= FEWEST_TICKS;
    if (isClock) this.#stopped.set(timer.delay, now());
  }

  /** @param {number} delay Of a timer that is being set. */
  isRewinding(delay) {
    const stopped = this.#stopped.get(delay);
    return stopped !== undefined && now() - stopped < REWIND_MS;
  }
}
