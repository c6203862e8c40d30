// One call from the bridge. It can stop to ask the bridge for something, and go on with the answer.

import { query } from '../shared/channel.js';
import { forgetRoots } from './dom.js';
import { PageError } from './errors.js';

const FRAME_CHECK_MS = 50;
/** A busy machine draws late, and a tab that has stopped painting never. */
const LONGEST_FRAME_MS = 1000;

/** The last frame that was waited for has yet to come, so the next one gets little time. */
let isFrameOverdue = false;

export class Call {
  /** Whether the page may have been changed, after which the bridge never repeats the call. */
  acted = false;
  /** @type {(() => void) | undefined} Runs while the answer travels, before the page runs again. */
  afterAnswer;

  /**
   * @param {Abilities} abilities
   * @param {number} expires On this page's clock.
   * @param {(question: Question) => Promise<any>} ask
   */
  constructor(abilities, expires, ask) {
    this.abilities = abilities;
    this.expires = expires;
    this.ask = ask;
  }

  /** Call this right before the first thing that a person would call acting. */
  commit() {
    if (!this.acted && performance.now() > this.expires) {
      throw new PageError('timeout', ['time ran out, and nothing was done'], 'raise --timeout');
    }
    this.acted = true;
  }

  /**
   * Waits for `ms`, or less if `sooner` resolves. Hidden tabs throttle timers, and without DevTools
   * a waiting script is lost in a navigation, so there the bridge keeps the time.
   * @param {number} ms
   * @param {Promise<unknown>} [sooner]
   * @returns {Promise<unknown>}
   */
  pause(ms, sooner) {
    forgetRoots();
    if (document.hidden) query(document, 'runOwedFrames');
    if (document.hidden || !this.abilities.devtools) {
      return this.ask({ pause: Math.ceil(sooner ? Math.min(ms, 10) : ms) });
    }
    return new Promise(resolve => {
      setTimeout(resolve, ms);
      sooner?.then(resolve);
    });
  }

  /** Waits for the next animation frame, or the next task where none will come. */
  async frame() {
    if (document.hidden) {
      query(document, 'runOwedFrames');
      return void (await nextTask());
    }
    const end = performance.now() + (isFrameOverdue ? FRAME_CHECK_MS : LONGEST_FRAME_MS);
    let hasCome = false;
    const frame = new Promise(resolve => requestAnimationFrame(resolve)).then(() => {
      hasCome = true;
      isFrameOverdue = false;
    });
    while (!hasCome && !document.hidden && performance.now() < end) {
      await this.pause(FRAME_CHECK_MS, frame);
    }
    isFrameOverdue = !hasCome;
  }
}

/** @type {((value: unknown) => void)[]} */
const awaitingTask = [];
const tasks = new MessageChannel();
tasks.port1.onmessage = () => awaitingTask.shift()?.(null);

/** @returns {Promise<unknown>} A turn of the event loop that hidden tabs do not throttle. */
export function nextTask() {
  tasks.port2.postMessage(null);
  return new Promise(resolve => awaitingTask.push(resolve));
}
