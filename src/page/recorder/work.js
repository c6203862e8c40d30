// Tells the work that an action (or a load) started from what the page was doing anyway.
//
// Every wrapped callback announces its cause before it runs: a piece of watched work, or null for
// background. Whatever it schedules inherits that cause.

import { arrival, now } from './natives.js';

/**
 * @typedef {object} Work
 * @property {WorkFacts['kind']} kind
 * @property {string} label
 * @property {number} delay
 * @property {Watch} watch
 * @property {number} started
 * @property {Map<string, number>} causes How often each sort of work occurs among its causes.
 * @property {Map<string, number> | null} lineage Those and itself, once it has caused something.
 * @property {boolean} recurs It comes of an interval, and so repeats however new it looks.
 * @property {boolean} endless It comes of a response that is an open stream.
 * @property {boolean} hasTwin The same work was begun right after it.
 * @property {EventTarget} [source] Will send the awaited message.
 */

/** A watch whose engine has gone quiet must not go on answering a person's dialogs. */
const FIRST_LEASE_MS = 30_000;
const LEASE_MS = 3000;
const UPDATE_LEASE_MS = 10_000;
/** JavaScript has no async context, so a cause is kept for this many turns of the microtask queue. */
const MICROTASK_TURNS = 300;
/** In a load, a cause that is lost only makes work look new, and every turn slows the page. */
const LOAD_MICROTASK_TURNS = 40;
const LONGEST_ANCESTRY = 32;
const MOST_LISTED = 200;
const ALWAYS = 1e6;

const INPUT_EVENTS = (
  'pointerover pointermove pointerdown pointerup mouseover mousemove mousedown mouseup click ' +
  'dblclick auxclick contextmenu wheel scroll keydown keyup beforeinput input change submit ' +
  'focusin focusout dragstart drop dragend popstate hashchange'
).split(' ');
const RECURRING_EVENTS = ['message', 'timeupdate', 'progress', 'animationiteration'];

export class Watch {
  started = now();
  expires = this.started + FIRST_LEASE_MS;
  /** @type {Set<Work>} */
  pending = new Set();
  turns = 0;
  /** @type {DialogRecord[]} */
  dialogs = [];
  /** @type {string[]} */
  opened = [];
  /** @type {DialogAnswer | null} Null while dialogs are left to the person. */
  answer = null;
  /** Set for a hot update, which comes through a socket and cannot be told from background. */
  takesAll = false;
  isOver = false;
  /** @type {(() => void)[]} */
  cleanUps = [];
  root = newWork('task', '', 0, this, null);
}

/** @type {Watch | null} */
let watch = null;
/** @type {Work | null | undefined} Undefined when no wrapped callback is running. */
let announced;
let turnsLeft = 0;
/** @type {Work | null} By the code that is running. */
let lastBegun = null;
/** @type {Event | null} */
let lastInput = null;
/** From the first action on. */
let hearsInput = false;

export function activeWatch() {
  if (watch && now() > watch.expires) endWatch();
  return watch;
}

export function watchLoad() {
  const load = (watch = new Watch());
  load.started = 0;
  addEventListener('load', () => (load.expires = now() + LEASE_MS), { once: true });
  // A listener for `pagehide` would cost a message to the browser, and slow the next navigation.
  addEventListener('pageshow', ({ persisted }) => persisted && endWatch());
}

/** A router's answer to a step through the history is a load in all but name. */
export function watchHistory() {
  Reflect.get(window, 'navigation').addEventListener('navigate', watchStep);
}

/** @param {{ hashChange: boolean, navigationType: string }} event */
function watchStep({ hashChange, navigationType }) {
  if (activeWatch()?.answer || !(hashChange || navigationType === 'traverse')) return;
  endWatch();
  watch = Object.assign(new Watch(), { expires: now() + LEASE_MS });
}

export function watchUpdate() {
  watch = activeWatch() ?? new Watch();
  watch.takesAll = true;
  watch.expires = now() + UPDATE_LEASE_MS;
}

export function startWatch() {
  endWatch();
  for (const type of hearsInput ? [] : INPUT_EVENTS)
    addEventListener(type, onInput, { capture: true, passive: true });
  hearsInput = true;
  return (watch = new Watch());
}

/** @param {Event} event */
export function onInput(event) {
  if (!watch?.answer) return;
  lastInput = event;
  announce(watch.root);
}

export function endWatch() {
  if (!watch) return;
  watch.isOver = true;
  for (const cleanUp of watch.cleanUps.splice(0)) cleanUp();
  watch.pending.clear();
  watch = lastInput = lastBegun = null;
}

/** @returns {Survey | null} */
export function surveyWatch() {
  if (!watch) return null;
  // On a host without isolated worlds, the engine's own waiting passes through our wrappers.
  announce(null);
  const time = now();
  watch.expires = Math.max(time + LEASE_MS, document.readyState === 'complete' ? 0 : watch.expires);
  const pending = [...watch.pending].slice(-MOST_LISTED).map(work => {
    const { kind, label, delay } = work;
    const repeats = work.recurs ? ALWAYS : (work.causes.get(sortOf(work)) ?? 0);
    return { kind, label, delay, repeats, age: time - work.started };
  });
  const { started, turns, dialogs, opened } = watch;
  return { started, isAction: watch.answer !== null, pending, turns, dialogs, opened };
}

/** @param {Work | null} cause Of the code that is about to run. */
export function announce(cause) {
  if (!cause && !watch) return;
  if (cause) cause.watch.turns++;
  announced = cause;
  lastBegun = null;
  const isCounting = turnsLeft > 0;
  turnsLeft = turnsFor(cause);
  if (!isCounting) forgetAfterMicrotasks();
}

/** @param {Work | null} cause */
function turnsFor(cause) {
  if (!watch || watch.answer) return MICROTASK_TURNS;
  // A load needs causes only to recognise loops, and for that the last of a batch will do.
  return cause?.hasTwin && !arrival.late ? 1 : LOAD_MICROTASK_TURNS;
}

async function forgetAfterMicrotasks() {
  do await undefined;
  while (--turnsLeft > 0);
  announced = undefined;
}

/** @returns {Work | null} What caused the running code, which may outlive its watch. */
export function currentCause() {
  if (announced !== undefined) return announced;
  if (!watch) return null;
  if (lastInput?.eventPhase || watch.takesAll) return watch.root;
  const { event } = window;
  if (event && INPUT_EVENTS.includes(event.type)) return watch.root;
  if (event && RECURRING_EVENTS.includes(event.type)) return awaiting(watch, event.target);
  // Observers and other events are taken for the action's. A late recorder cannot afford that,
  // since timers older than itself would look the same.
  return arrival.late ? null : watch.root;
}

/**
 * @param {Watch} watch
 * @param {EventTarget | null} sender
 * @returns {Work | null}
 */
function awaiting(watch, sender) {
  const isPort = sender instanceof MessagePort;
  const waits = [...watch.pending];
  return waits.findLast(work => (isPort ? work.kind === 'task' : work.source === sender)) ?? null;
}

/**
 * @param {WorkFacts['kind']} kind
 * @param {string} label
 * @param {number} [delay]
 * @param {Work | null} [cause]
 * @returns {Work | null} Null for background work.
 */
export function begin(kind, label, delay = 0, cause = activeWatch() && currentCause()) {
  if (!watch || cause?.watch !== watch) return null;
  if (lastBegun?.kind === kind && lastBegun.label === label && lastBegun.delay === delay) {
    lastBegun.hasTwin = true;
  }
  lastBegun = newWork(kind, label, delay, watch, cause);
  watch.pending.add(lastBegun);
  return lastBegun;
}

/** @type {(kind: Work['kind'], label: string, delay: number, watch: Watch, cause: Work | null) => Work} */
function newWork(kind, label, delay, watch, cause) {
  return {
    kind,
    label,
    delay,
    watch,
    started: now(),
    causes: cause ? (cause.lineage ??= lineageOf(cause)) : new Map(),
    lineage: null,
    recurs: kind === 'interval' || Boolean(cause?.recurs),
    endless: Boolean(cause?.endless),
    hasTwin: false,
  };
}

/** @param {Work} work */
function lineageOf(work) {
  const lineage = new Map(work.causes);
  if (work === work.watch.root) return lineage;
  const sort = sortOf(work);
  const seen = lineage.get(sort) ?? 0;
  return seen || lineage.size < LONGEST_ANCESTRY ? lineage.set(sort, seen + 1) : lineage;
}

/** @param {Work} work */
function sortOf({ kind, label, delay }) {
  return `${kind} ${label} ${delay}`;
}

/** @param {Work | null | undefined} work */
export function drop(work) {
  work?.watch.pending.delete(work);
}

/** @param {Work | null} work It is over, and the code that waited for it runs next. */
export function finish(work) {
  drop(work);
  announce(work);
}

/**
 * @template Value
 * @param {Promise<Value>} promise
 * @param {Work | null} work
 * @returns {Promise<Value>} For the page to use instead, so that a rejection stays unhandled.
 */
export function finishWith(promise, work) {
  return promise.then(
    value => {
      finish(work);
      return value;
    },
    cause => {
      finish(work);
      throw cause;
    },
  );
}
