// Follows Next.js and webpack-dev-server through the messages on their sockets.

import { now } from '../natives.js';
import { Ring } from '../ring.js';
import { buildError, connectTo, hear, lose } from './state.js';

const RESULTS = ['built', 'sync', 'ok', 'still-ok', 'warnings', 'errors'];

/** @type {Ring<{ url: string, map: string }>} */
const hotMaps = new Ring(50);
let buildBeganAt = 0;
/** @type {string | undefined} Of the last build of Next.js. */
let lastHash;

/** @param {WebSocket} socket */
export function followSocket(socket) {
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
      buildBeganAt = now();
    } else if (type === 'serverComponentChanges' || type === 'turbopack-message') {
      hearOfNewCode(server);
      keepHotMaps(message.data);
    } else if (type === 'middlewareChanges') {
      // The app router goes on showing a page that the server may no longer give.
      hearOfNewCode(server);
      server.isCutOff = true;
    } else if (RESULTS.includes(type)) {
      endBuild(server, type, message);
    }
  });
  socket.addEventListener('close', () => server && lose(server));
}

/**
 * @param {DevServerState} server
 * @param {string} type
 * @param {any} message
 */
function endBuild(server, type, message) {
  // Next.js also builds when nothing has changed. With Turbopack, new code has its own message.
  const hasNewCode = server.buildsSilently
    ? type === 'built' && message.hash !== lastHash
    : server.name === 'webpack' && server.updating && type !== 'still-ok';
  if (hasNewCode) hearOfNewCode(server);
  else if (server.updating) hear(server, 'building');
  lastHash = message.hash;
  const [first] = (type === 'errors' ? message.data : message.errors) ?? [];
  // Broken code drops its client components from the bundle, and they return as strangers.
  if (server.buildsSilently && server.error && !first && !server.updating) server.isCutOff = true;
  server.error =
    first && buildError(first.message ?? first, first.moduleName, parseInt(first.loc) || undefined);
  server.updating = false;
}

/** @param {DevServerState} server */
function hearOfNewCode(server) {
  hear(server, 'update');
  if (!server.buildsSilently) return;
  // Its builds queue up, so one that ends after an edit may have begun before it.
  if (server.updating) server.noticedAt = buildBeganAt;
  // As it sets out to rebuild after an error, it repeats an old result.
  else if (!server.error) server.noticedAt = now();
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
