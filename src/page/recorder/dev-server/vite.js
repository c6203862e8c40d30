// Listens in on a development server: hot updates, build errors and a lost connection.

import { stackIn } from './console.js';
import { arrival, now, startOf } from './natives.js';
import { flushResources } from './resources.js';
import { Ring } from './ring.js';
import { watchUpdate } from './work.js';

const LONGEST_ERROR = 2000;
/** One edit can come as several messages. */
const SAME_UPDATE_MS = 50;
const RELOAD_MS = 5000;
/** Next.js's socket, and webpack-dev-server's default. */
const SOCKETS = /\/_next\/(?:webpack-)?hmr\b|\/ws(?:\?|$)/;

/** @type {DevServerState | null} */
let state = null;
/** @type {Ring<{ url: string, map: string }>} */
const hotMaps = new Ring(50);

export function devServerState() {
  return state;
}

/** @param {unknown} sender What such a socket sends are reports, which get no answer. */
export function isDevSocket(sender) {
  return (
    sender instanceof WebSocket &&
    (sender.protocol === 'vite-hmr' || sender.url.includes('/_next/'))
  );
}

/** @returns {(url: string) => void} To be told of each file that the page loads. */
export function followDevServer() {
  window.WebSocket = new Proxy(WebSocket, {
    construct(original, args, derived) {
      const socket = Reflect.construct(original, args, derived);
      if (SOCKETS.test(socket.url)) followSocket(socket);
      // Vite's client is at work, so it is among the files.
      if (args[1] === 'vite-hmr') flushResources();
      return socket;
    },
  });
  WebSocket.prototype.constructor = WebSocket;
  let isFound = false;
  return url => {
    if (isFound) return;
    const isVite = url.endsWith('/@vite/client');
    const isNext = /\/_next\/static\/.*(?:hmr-client|chunks\/webpack\.js)/.test(url);
    isFound = isVite || isNext;
    if (isVite) followVite(url);
    if (isNext) connectTo('Next.js');
    if (isNext && arrival.late) joinNext(url);
  };
}

/** @param {DevServerState['name']} name */
function connectTo(name) {
  return (state ??= { name, connected: true, updating: false, updatedAt: 0, heardAt: 0 });
}

/** @param {{ navigationType: string }} event An update that cannot be applied in place reloads. */
function noteReload({ navigationType }) {
  if (state && navigationType === 'reload' && now() - state.heardAt < RELOAD_MS)
    state.updating = true;
}

/**
 * @param {DevServerState} server
 * @param {'building' | 'update'} news
 */
function hear(server, news) {
  server.heardAt = now();
  if (news === 'update' && now() - server.updatedAt > SAME_UPDATE_MS) server.updatedAt = now();
  watchUpdate();
  Reflect.get(window, 'navigation').addEventListener('navigate', noteReload);
}

/**
 * The page's own socket was opened before we came, but the server tells every client the same.
 * @param {string} fileUrl
 */
function joinNext(fileUrl) {
  const base = fileUrl.replace(/^http(.*?)\/_next\/.*/, 'ws$1/_next');
  new WebSocket(`${base}/hmr`).onerror = () => new WebSocket(`${base}/webpack-hmr`);
}

/**
 * The page has already loaded Vite's client, so importing it only gives access to its events.
 * @param {string} clientUrl
 */
async function followVite(clientUrl) {
  const server = connectTo('Vite');
  const client = await import(clientUrl).catch(() => null);
  const hot = client?.createHotContext?.('/@cursor-browser');
  if (!hot) return;
  /** @type {string[]} */
  let updated = [];
  /** @type {string[]} The modules whose update ran into the error. */
  let broken = [];
  let updatesUnderWay = 0;
  hot.on('vite:beforeUpdate', (/** @type {{ updates: { path: string }[] }} */ { updates }) => {
    hear(server, 'update');
    server.updating = true;
    updatesUnderWay++;
    updated = updates.map(({ path }) => path);
    if (!broken.length || broken.some(path => updated.includes(path))) delete server.error;
  });
  hot.on('vite:afterUpdate', () => {
    updatesUnderWay = Math.max(0, updatesUnderWay - 1);
    server.updating = updatesUnderWay > 0;
  });
  // An update whose handler throws ends this way, and no other.
  addEventListener('unhandledrejection', ({ reason }) => {
    if (!updatesUnderWay || !stackIn([reason])?.includes('/@vite/client')) return;
    server.updating = --updatesUnderWay > 0;
  });
  hot.on('vite:beforeFullReload', (/** @type {{ path?: string }} */ { path }) => {
    // Vite announces an edit to any HTML file, and reloads only the page that it is for.
    const here = location.pathname.replace(/\/$/, '/index.html');
    hear(server, 'building');
    if (!path?.endsWith('.html') || path === '/index.html' || here.endsWith(path))
      server.updating = true;
  });
  hot.on('vite:error', (/** @type {any} */ { err }) => {
    const message = startOf(String(err.message), LONGEST_ERROR);
    server.error = { message, file: err.loc?.file ?? err.id, line: err.loc?.line };
    hear(server, 'building');
    broken = updated;
  });
  hot.on('vite:ws:disconnect', () => Object.assign(server, { connected: false, updating: false }));
}

/** @param {WebSocket} socket */
function followSocket(socket) {
  const name = socket.url.includes('/_next/') ? 'Next.js' : 'webpack';
  /** @type {DevServerState | undefined} */
  let server;
  socket.addEventListener('message', function onMessage({ data }) {
    const message = parseMessage(data);
    const type = message?.type ?? message?.action;
    // An app's own socket may be called /ws too. The dev server begins by listing its features.
    if (name === 'webpack' && !server && !['hot', 'liveReload'].includes(type)) {
      return socket.removeEventListener('message', onMessage);
    }
    server = connectTo(name);
    server.connected = true;
    if (type === 'building' || type === 'invalid') {
      hear(server, 'building');
      server.updating = true;
    } else if (type === 'serverComponentChanges' || type === 'turbopack-message') {
      hear(server, 'update');
      keepHotMaps(message.data);
    } else if (['built', 'sync', 'ok', 'still-ok', 'warnings', 'errors'].includes(type)) {
      // Turbopack has a message for new code, and also builds when another route is first visited.
      const hasNewCode = !('TURBOPACK' in window) && type !== 'still-ok';
      if (server.updating) hear(server, hasNewCode ? 'update' : 'building');
      const [first] = (type === 'errors' ? message.data : message.errors) ?? [];
      server.error = first && {
        message: startOf(String(first.message ?? first), LONGEST_ERROR),
        file: first.moduleName,
      };
      server.updating = false;
    }
  });
  socket.addEventListener('close', () => {
    if (server) Object.assign(server, { connected: false, updating: false });
  });
}

/**
 * Turbopack sends each updated module with its source map, and serves that map nowhere.
 * @param {any} updates
 */
function keepHotMaps(updates) {
  for (const update of [updates ?? []].flat()) {
    for (const { entries } of update.instruction?.merged ?? []) {
      for (const { url, map } of Object.values(entries ?? {})) if (map) hotMaps.add({ url, map });
    }
  }
}

/**
 * @param {string} scriptUrl As a stack gives it.
 * @returns {string | undefined}
 */
export function hotSourceMap(scriptUrl) {
  return hotMaps.list().findLast(({ url }) => scriptUrl.endsWith(encodeURI(url)))?.map;
}

/** @param {unknown} data */
function parseMessage(data) {
  try {
    return typeof data === 'string' ? JSON.parse(data) : null;
  } catch {
    return null;
  }
}
