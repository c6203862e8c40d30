// What is known of the page's development server: hot updates, a build error, a lost connection.

import { fiberOf } from '../components.js';
import { now, startOf } from '../natives.js';
import { watchUpdate } from '../work.js';

const LONGEST_ERROR = 2000;
/** One edit can come as several messages. */
const SAME_UPDATE_MS = 50;
const RELOAD_MS = 5000;
/** One that is cancelled halfway may never be seen to end. */
const LONGEST_REFRESH_MS = 30_000;

/** @type {DevServerState | null} */
let state = null;
/** @type {RequestSummary | null} By which Next.js draws server components anew, until its body ends. */
let refresh = null;

export function devServerState() {
  if (state?.isStarting) state.isStarting = !isHydrated();
  if (refresh?.failure || refresh?.mocked || (refresh && now() - refresh.time > LONGEST_REFRESH_MS))
    refresh = null;
  if (state) state.isRefreshing = refresh !== null;
  return state;
}

/**
 * @param {RequestSummary} call
 * @param {[string, string][]} headers
 */
export function noteCall(call, headers) {
  if (headers.some(([name]) => name === 'next-hmr-refresh')) refresh = call;
}

/** @param {PerformanceEntry} entry The browser makes one when a response has ended. */
export function noteEnded({ name, startTime }) {
  if (refresh && name.startsWith(refresh.url.split('#')[0]) && startTime >= refresh.time)
    refresh = null;
}

/** React reaches the outermost element last. The pages router draws into `#__next`. */
function isHydrated() {
  return [...document.querySelectorAll('body, #__next > *')].some(fiberOf);
}

/** @param {DevServerState['name']} name */
export function connectTo(name) {
  state ??= { name, connected: true, updating: false, updatedAt: 0, heardAt: 0, noticedAt: 0 };
  state.buildsSilently = name === 'Next.js' && !('TURBOPACK' in window);
  return state;
}

/** @param {DevServerState} server */
export function lose(server) {
  server.connected = server.updating = false;
}

/**
 * @param {DevServerState} server
 * @param {'building' | 'update'} news
 */
export function hear(server, news) {
  server.heardAt = now();
  if (!server.buildsSilently) server.noticedAt = server.heardAt;
  if (news === 'update' && now() - server.updatedAt > SAME_UPDATE_MS) server.updatedAt = now();
  if (news === 'update') server.firstUpdatedAt ??= server.updatedAt;
  watchUpdate();
  Reflect.get(window, 'navigation').addEventListener('navigate', noteReload);
}

/** @param {{ navigationType: string }} event An update that cannot be applied in place reloads. */
function noteReload({ navigationType }) {
  if (state && navigationType === 'reload' && now() - state.heardAt < RELOAD_MS)
    state.updating = true;
}

/** @type {(message: unknown, file?: string, line?: number) => BuildError} */
export function buildError(message, file, line) {
  return { message: startOf(String(message), LONGEST_ERROR), file, line };
}
