// Lets a hot update finish, and passes on the dev server's bad news.

import { query } from '../../shared/channel.js';
import { loadTiming } from '../../shared/timing.js';
import { nextTask } from '../call.js';
import { POLL_MS, UPDATE, isWorthWaiting } from '../settle/patience.js';
import { mask } from './mask.js';
import { overlayError } from './overlays.js';

/** Messages about one edit come in a burst, and the page draws a little after the last. */
const QUIET_MS = 60;
/** An update whose end we missed must not hold up every command after it. */
const LONGEST_UPDATE_MS = 30_000;
const LONGEST_BUILD_MS = 120_000;
/** Waited where the request for a page does not get as far as that page, as at a redirect. */
const USUAL_BUILD_MS = 4500;
/** A dev server's client has connected by this time after the load. */
const CONNECT_MS = 500;
/** And React has taken the page over by this time, if it ever does. */
const START_MS = 5000;

/** The `heardAt` of the last update that has been waited out. */
let finished = 0;
let fetchedAt = 0;
/** The `noticedAt` of the last update that the bridge has been told of. */
let reported = 0;
/** When the server was last asked to finish its builds, and whether it has yet to answer. */
const probe = { sentAt: 0, isPending: false };

/** @returns {DevServerState | null | undefined} */
export function devServer() {
  return query(document, 'devServerState');
}

/** @returns {boolean} Whether the framework has failed to apply the last update. */
export function isStuck() {
  const { updatedAt: since, isCutOff } = devServer() ?? {};
  if (isCutOff) return true;
  /** @type {ConsoleRecord[]} */
  const records = since ? query(document, 'readConsole', { since }).records : [];
  return records.some(({ text }) => /^\[HMR\].*(?:full reload|reload required)/i.test(text));
}

/** @returns {BuildError | null} */
export function buildError() {
  const error = devServer()?.error ?? overlayError();
  return error && { ...error, message: mask(error.message) };
}

/**
 * @param {import('../call.js').Call} call
 * @param {{ waitMs: number, probes: boolean }} args
 */
export async function followUpdate(call, { waitMs, probes }) {
  if (probes && !probe.isPending) awaitSilentBuild();
  const end = performance.now() + waitMs;
  for (;;) {
    const server = devServer();
    if (!server) return { isFinal: hasLoaded(CONNECT_MS) };
    const updating = probe.isPending || (await isUpdating(server));
    if (!updating || performance.now() >= end) {
      return { isFinal: true, server: report(server, updating) };
    }
    await call.pause(POLL_MS);
  }
}

/**
 * Next.js holds a request for a page until it has built that page, and says what is new before.
 * With this method it does not go on to render it.
 */
async function awaitSilentBuild() {
  Object.assign(probe, { sentAt: performance.now(), isPending: true });
  const url = new URL(location.href);
  url.hash = '';
  url.searchParams.set('cursor-browser', '');
  query(document, 'expectOwnRequest', url.href);
  const signal = AbortSignal.timeout(LONGEST_BUILD_MS);
  const send = () => fetch(url, { method: 'OPTIONS', redirect: 'error', signal });
  try {
    // A server that was busy may take up the first request before the edit that came ahead of it.
    await send();
    await send();
  } catch {
    await new Promise(resolve => setTimeout(resolve, USUAL_BUILD_MS));
  }
  probe.isPending = false;
}

/**
 * @param {DevServerState} server
 * @param {boolean} updating
 */
function report({ name, connected, noticedAt, buildsSilently = false }, updating) {
  const updated = !updating && noticedAt !== reported;
  if (updated) reported = noticedAt;
  return {
    name,
    connected,
    updating,
    updated,
    buildsSilently,
    noticedMsAgo: performance.now() - Math.max(noticedAt, probe.sentAt),
    modules: name === 'Vite' ? loadedFileNames() : null,
    error: buildError(),
    stuck: isStuck(),
  };
}

/** @param {number} msAgo */
function hasLoaded(msAgo) {
  const timing = loadTiming();
  return (
    document.readyState === 'complete' && performance.now() - (timing?.loadEventEnd ?? 0) > msAgo
  );
}

/** @param {DevServerState} server */
async function isUpdating({ updating, isStarting, isRefreshing, heardAt }) {
  if (isRefreshing) fetchedAt = performance.now();
  const isBusy = updating || isRefreshing || (isStarting && !hasLoaded(START_MS));
  if (isBusy && performance.now() - heardAt < LONGEST_UPDATE_MS) return true;
  if (heardAt === finished) return false;
  await nextTask();
  // webpack fetches an update with a script element, and removes that once it has run.
  if (document.querySelector('script[src*=".hot-update."]')) fetchedAt = performance.now();
  /** @type {WorkFacts[]} */
  const pending = query(document, 'surveyWatch')?.pending ?? [];
  const elapsed = performance.now() - Math.max(heardAt, fetchedAt);
  if (elapsed < QUIET_MS || pending.some(work => isWorthWaiting(work, elapsed, UPDATE)))
    return true;
  finished = heardAt;
  return false;
}

/** @returns {string[]} */
function loadedFileNames() {
  /** @type {string[]} */
  const urls = query(document, 'loadedUrls');
  const own = urls.filter(url => !url.includes('/node_modules/'));
  return [...new Set(own.map(url => url.split('?')[0].split('/').pop() || 'index.html'))];
}
