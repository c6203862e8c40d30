// Follows a fresh page until it shows its content.

import { query } from '../../shared/channel.js';
import { loadTiming } from '../../shared/timing.js';
import { nextTask } from '../call.js';
import { documentsIn, faultsSince } from '../debug/records.js';
import { BRIEF, EAGER, POLL_MS, isLoop, isWorthWaiting } from './patience.js';
import { isBlank, loadingIndicator } from './placeholders.js';
import { awaitedRedirects } from './redirects.js';
import { distinct, isWorthMentioning, maskDialogs, nameWork } from './wording.js';

/** @typedef {import('./wording.js').Wait} Wait */

/** A blank page gets this long after its last file to draw, since an import in flight is unseen. */
const BLANK_MS = 1000;

/**
 * @param {import('../call.js').Call} call
 * @param {{ waitMs: number }} args
 * @returns {Promise<{ progress: 'loading' | 'busy' | 'settled', status?: number, activity?: object }>}
 *   `loading` until the page's own scripts have run.
 */
export async function followLoad(call, { waitMs }) {
  const end = performance.now() + waitMs;
  for (;;) {
    await nextTask();
    const timing = loadTiming();
    const status = timing?.responseStatus || undefined;
    const isParsed =
      document.readyState === 'complete' || Boolean(timing?.domContentLoadedEventEnd);
    const survey = surveyLoad();
    const since = Math.max(timing?.domContentLoadedEventEnd ?? 0, survey?.started ?? 0);
    const pending = isParsed ? awaited(survey, since) : null;
    if (pending?.length === 0 || performance.now() >= end) {
      if (!pending) return { progress: 'loading', status };
      const activity = reportLoad(survey, pending);
      if (survey && !pending.length) query(document, 'endWatch');
      return { progress: pending.length ? 'busy' : 'settled', status, activity };
    }
    await call.pause(POLL_MS);
  }
}

/** @returns {Survey | null} Null if the watch on the load is over, or an action has taken its place. */
function surveyLoad() {
  const survey = query(document, 'surveyWatch');
  return survey && !survey.isAction ? survey : null;
}

/**
 * @param {Survey | null} survey
 * @param {number} parsedAt
 * @returns {Wait[]}
 */
function awaited(survey, parsedAt) {
  /** @param {import('./patience.js').Patience} patience */
  const worthWaiting = patience =>
    (survey?.pending ?? [])
      .filter(work => isWorthWaiting(work, performance.now() - parsedAt, patience))
      .map(nameWork);
  const waits = [
    ...awaitedRedirects(survey?.pending ?? [], performance.now() - parsedAt),
    ...worthWaiting(BRIEF),
  ];
  // An `async` script may be the one that makes the page work.
  if (document.readyState !== 'complete') waits.push({ what: "the page's files" });
  if (waits.length || !document.scripts.length || !document.body) return waits;
  const blank = isBlank(document.body);
  const more = worthWaiting(EAGER);
  if (more.length) return blank || loadingIndicator(document.body) !== null ? more : [];
  return blank && mayStillDraw(parsedAt) ? [{ what: 'content on a blank page' }] : [];
}

/** @param {number} parsedAt */
function mayStillDraw(parsedAt) {
  if (query(document, 'readConsole', { errorsOnly: true })?.records.length) return false;
  /** @type {RequestSummary[]} */
  const requests = query(document, 'readRequests', {})?.records ?? [];
  const lastFile = Math.max(parsedAt, ...requests.map(({ time, ms }) => time + (ms ?? 0)));
  return performance.now() - lastFile < BLANK_MS;
}

/**
 * @param {Survey | null} survey
 * @param {Wait[]} pending
 */
function reportLoad(survey, pending) {
  // A page restored from the back-forward cache has no watch, and nothing new to report.
  if (!survey) return { pending };
  const faults = faultsSince(documentsIn([document]), survey.started);
  const open = survey.pending.filter(({ kind, repeats }) => kind === 'request' && !repeats);
  return {
    dialogs: maskDialogs([survey]),
    ...faults,
    // The page's own status has a place of its own in the reply.
    failedRequests: faults.failedRequests.filter(({ type }) => type !== 'document'),
    pending: distinct([...pending, ...open.map(nameWork)]),
    unfollowed: pending.length ? [] : nextStep(survey.pending),
  };
}

/**
 * @param {WorkFacts[]} work
 * @returns {Wait[]} The one timer that is most likely to make the snapshot out of date.
 */
function nextStep(work) {
  const timers = work.filter(item => item.kind === 'timer' && !isLoop(item));
  const redirect = timers.find(item => item.label === 'redirect' && isWorthMentioning(item));
  const next = redirect ?? timers.find(({ delay }) => delay <= EAGER.timer);
  return next ? [nameWork(next)] : [];
}
