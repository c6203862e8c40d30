// What is known of the page's development server: hot updates, a build error, a lost connection.

import { fiberOf } from '../components.js';
import { now, startOf } from '../natives.js';
import { watchUpdate } from '../work.js';

const LONGEST_ERROR = 2000;
/** One edit can come as several messages. */
const SAME_UPDATE_MS = 50;
const RELOAD_MS = 5000;

/** @type {DevServerState | null} */
let state = null;

export function devServerState() {
  if (state?.isStarting) state.isStarting = !isHydrated();
  return state;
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
