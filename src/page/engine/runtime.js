// The engine's side of the conversation with the bridge. Every message is answered with one JSON
// string, since hosts differ in how they pass anything else, errors included.

import { DOCUMENT_ID } from '../shared/identity.js';
import { toJson } from '../shared/json.js';
import { Call } from './call.js';
import { NotReady, PageError } from './errors.js';
import { grant, takeShortfall } from './numbers.js';
import { permits } from './permits.js';

/**
 * @typedef {(call: Call, args: any) => unknown} Method
 * @typedef {{ document: string, expires: number, arrivesBy?: number }} Address
 * @typedef {Address & { method: string, args: unknown, abilities: Abilities, permits: object, goAhead?: number }} Start
 * @typedef {Address & { resume: number, answer: unknown, failed: boolean }} Resume
 * @typedef {{ call: Call, send: (text: string) => void, goAhead?: number }} Turn
 * @typedef {{ turn: Turn, resolve: (answer: unknown) => void, reject: (cause: Error) => void }} Suspended
 */

/** Every answer carries the title, up to this length. */
const LONGEST_TITLE = 500;

export class Runtime {
  /** @type {Map<number, Suspended>} */
  #suspended = new Map();
  #lastQuestion = 0;
  #methods;

  /** @param {Record<string, Method>} methods */
  constructor(methods) {
    this.#methods = methods;
  }

  /**
   * @param {Start | Resume | { document: string }} message The last form only asks who is there.
   * @returns {string | Promise<string>}
   */
  enter(message) {
    if (message.document !== DOCUMENT_ID) return envelope('gone');
    if (!('expires' in message)) return envelope({ done: null });
    this.#abandonExpired();
    if (performance.now() > (message.arrivesBy ?? message.expires)) return envelope('late');
    return new Promise(send => {
      if ('resume' in message) this.#resume(message, send);
      else this.#start(message, send);
    });
  }

  /**
   * @param {Start} message
   * @param {Turn['send']} send
   */
  async #start({ method, args, abilities, expires, permits: granted, goAhead }, send) {
    Object.assign(permits, granted);
    /** @type {Turn} */
    const turn = {
      send,
      goAhead,
      call: new Call(abilities, expires, question => this.#ask(turn, question)),
    };
    let outcome;
    try {
      outcome = { done: (await this.#methods[method](turn.call, args)) ?? null };
    } catch (cause) {
      outcome = { failed: describeFailure(cause) };
    }
    let text = envelope(outcome, turn.call);
    const refs = takeShortfall();
    if (refs) {
      const range = await turn.call.ask({ refs }).catch(() => null);
      if (!range) return;
      grant(range);
      text = envelope(outcome, turn.call);
    }
    turn.send(text);
    // The answer leaves in the next turn of the microtask queue.
    if (turn.call.afterAnswer) Promise.resolve().then().then().then(turn.call.afterAnswer);
  }

  /**
   * @param {Turn} turn
   * @param {Question} question
   * @returns {Promise<any>}
   */
  #ask(turn, question) {
    return new Promise((resolve, reject) => {
      // The bridge has sent this answer along with the call, under an id of its own choosing.
      const id = ('aboutToAct' in question && turn.goAhead) || ++this.#lastQuestion;
      this.#suspended.set(id, { turn, resolve, reject });
      turn.send(envelope({ asks: { id, question } }, turn.call));
    });
  }

  /**
   * @param {Resume} message
   * @param {Turn['send']} send
   */
  #resume({ resume, answer, failed, expires }, send) {
    const waiting = this.#suspended.get(resume);
    if (!waiting) return send(envelope('late'));
    this.#suspended.delete(resume);
    waiting.turn.send = send;
    waiting.turn.call.expires = expires;
    if (failed) waiting.reject(new Error('the bridge gave up'));
    else waiting.resolve(answer);
  }

  /** Lets calls whose bridge never came back run their clean-up. */
  #abandonExpired() {
    for (const [id, { turn, reject }] of this.#suspended) {
      if (performance.now() <= turn.call.expires) continue;
      this.#suspended.delete(id);
      reject(new Error('the bridge never answered'));
    }
  }
}

/**
 * @param {unknown} outcome
 * @param {Call} [call]
 * @returns {string}
 */
function envelope(outcome, call) {
  const { title } = document;
  return toJson({
    document: DOCUMENT_ID,
    now: performance.now(),
    url: location.href,
    // In the page's own world, an element named `title` stands in its place.
    title: typeof title === 'string' && title.length < LONGEST_TITLE ? title : undefined,
    acted: call?.acted ?? false,
    outcome,
  });
}

/** @param {unknown} cause */
function describeFailure(cause) {
  if (cause instanceof PageError) {
    const { code, parts, next } = cause;
    return { code, parts, next, mayPass: cause instanceof NotReady };
  }
  const detail = String(/** @type {Error | undefined} */ (cause)?.stack ?? cause).slice(0, 400);
  const parts = ['the page engine failed: ', { quote: detail }];
  return { code: 'internal', parts, next: 'reload the page and try again', mayPass: false };
}
