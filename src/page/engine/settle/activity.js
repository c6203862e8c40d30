// Follows what one action started until it is over, and reports what went on meanwhile.

import { query } from '../../shared/channel.js';
import { nextTask } from '../call.js';
import { mask, rememberSentSecrets } from '../debug/mask.js';
import { documentsIn, faultsSince } from '../debug/records.js';
import { knownRoots } from '../dom.js';
import { Additions } from './additions.js';
import { Departures } from './departures.js';
import { FrameEvents } from './frame-events.js';
import { Motion } from './motion.js';
import { EAGER, POLL_MS, isLoop, isWorthWaiting } from './patience.js';
import { distinct, isWorthMentioning, maskDialogs, nameWork } from './wording.js';

/**
 * @typedef {import('../call.js').Call} Call
 * @typedef {import('./wording.js').Wait} Wait
 */

/** Rendering that is over within this time is not worth another call from the bridge. */
const GRACE_MS = 15;
/** A loop of frames that has left the DOM alone for this long is drawing on a canvas, or idling. */
const STILL_MS = 100;

/** @param {DialogAnswer | null} [dialog] How to answer `confirm` and `prompt`. */
export function watchActivity(dialog) {
  return new Activity(dialog);
}

class Activity {
  #started = performance.now();
  /** When the input was done. */
  #acted = 0;
  #stopped = new AbortController();
  #roots = knownRoots();
  #documents = documentsIn(this.#roots);
  #additions = new Additions(this.#roots, this.#stopped.signal);
  #departures = new Departures(this.#documents, this.#stopped.signal);
  #motion = new Motion(this.#roots);
  #frameEvents = new FrameEvents(this.#roots);
  /** @type {Survey[]} */
  #surveys = [];
  #turns = -1;
  /** The page has yet to hear of something in a frame: a scroll, or the end of a transition. */
  #owesFrame = false;
  #hasRequested = false;
  /** @type {Wait[]} */
  #pending = [];
  /** @type {Wait[]} */
  #unfollowed = [];

  /** @param {DialogAnswer | null} [dialog] */
  constructor(dialog) {
    const options = { capture: true, passive: true, signal: this.#stopped.signal };
    for (const page of this.#documents) {
      query(page, 'startWatch', dialog);
      rememberSentSecrets(page, options.signal);
      page.addEventListener('scroll', () => (this.#owesFrame = true), options);
    }
  }

  /**
   * @param {Call} call
   * @param {number} waitMs
   * @returns {Promise<'settled' | 'busy' | 'navigating'>}
   */
  async settle(call, waitMs) {
    const begun = performance.now();
    this.#acted ||= begun;
    this.#departures.noticeStranding(call, this.#acted);
    // A form is submitted in a task of its own.
    await this.#departures.unlessLeaving(nextTask);
    for (;;) {
      await this.#departures.unlessLeaving(nextTask);
      const isRendering = this.#survey();
      if (this.#departures.leaving) return 'navigating';
      if (!this.#pending.length) {
        if (!this.#frameEvents.claim(this.#additions.changedAt)) return 'settled';
        await call.frame();
        // Intersections are told in a task after the frame.
        await this.#departures.unlessLeaving(nextTask);
        continue;
      }
      const waited = performance.now() - begun;
      if (isRendering && waited < GRACE_MS) continue;
      if (waited >= waitMs) return 'busy';
      await this.#pause(call);
    }
  }

  /** @param {Call} call */
  #pause(call) {
    if (this.#owesFrame) {
      this.#owesFrame = false;
      return call.frame();
    }
    if (document.hidden) return call.pause(POLL_MS);
    // Waiting here, not in the bridge, lets the report leave before the document does.
    return this.#departures.unlessLeaving(() => new Promise(done => setTimeout(done, POLL_MS)));
  }

  /** @returns {boolean} Whether all that is pending is the framework's next task. */
  #survey() {
    const time = performance.now();
    const elapsed = time - this.#acted;
    this.#surveys = this.#documents.map(page => query(page, 'surveyWatch')).filter(Boolean);
    this.#frameEvents.note(this.#surveys);
    const moving = this.#moving(elapsed);
    const work = this.#surveys
      .flatMap(({ pending }) => pending)
      .filter(item => !this.#motion.isTidying(item));
    const isStill = time - Math.max(this.#additions.changedAt, this.#acted) > STILL_MS;
    const followed = work.filter(
      item =>
        isWorthWaiting(item, elapsed, EAGER) && !(item.kind === 'frame' && isLoop(item) && isStill),
    );
    this.#hasRequested ||= work.some(({ kind }) => kind === 'request');
    this.#unfollowed = work
      .filter(item => !followed.includes(item) && isWorthMentioning(item))
      .map(nameWork);
    this.#pending = [...followed.map(nameWork), ...this.#additions.files(), ...moving];
    // These are guesses at unseen work, so work that we do see explains them away.
    const isExplained = this.#pending.length > 0 || this.#unfollowed.length > 0;
    const hasReacted = isExplained || this.#hasRequested || this.#additions.hasNewContent;
    this.#pending.push(...this.#departures.waits(hasReacted));
    if (!isExplained) this.#pending.push(...this.#additions.indicators());
    return (
      followed.length === this.#pending.length && followed.every(({ kind }) => kind === 'task')
    );
  }

  /**
   * @param {number} elapsed
   * @returns {Wait[]}
   */
  #moving(elapsed) {
    // Only the action's own code can have started an animation that is the action's.
    const turns = this.#surveys.reduce((sum, survey) => sum + survey.turns, 0);
    if (turns !== this.#turns) this.#motion.adoptNew();
    this.#turns = turns;
    const motion = this.#motion.check();
    this.#owesFrame = motion === 'ended' || (this.#owesFrame && elapsed < EAGER.loops);
    return motion !== 'none' || this.#owesFrame ? [{ what: 'an animation' }] : [];
  }

  addedNodes() {
    return this.#additions.nodes();
  }

  report() {
    const { stranded } = this.#departures;
    const opened = [...this.#departures.opened(), ...this.#surveys.flatMap(({ opened }) => opened)];
    return {
      dialogs: maskDialogs(this.#surveys),
      ...faultsSince(documentsIn(this.#roots), this.#started),
      pending: distinct(this.#pending),
      unfollowed: distinct(this.#unfollowed),
      opened: opened.map(mask),
      downloads: this.#departures.downloads.map(mask),
      stranded: stranded === undefined ? undefined : mask(stranded),
    };
  }

  stop() {
    this.#stopped.abort();
    for (const page of this.#documents) query(page, 'endWatch');
  }
}
