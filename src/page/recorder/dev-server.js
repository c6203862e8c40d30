// Listens in on a development server: hot updates, build errors and a lost connection.

import { now, startOf } from './natives.js';

const LONGEST_ERROR = 2000;
/** Next.js's socket, and webpack-dev-server's default. */
const SOCKETS = /\/_next\/(?:webpack-)?hmr\b|\/ws(?:\?|$)/;

/** @type {DevServerState | null} */
let state = null;

export function devServerState() {
  return state;
}

/** @returns {(url: string) => void} To be told of each file that the page loads. */
export function followDevServer() {
  window.WebSocket = new Proxy(WebSocket, {
    construct(original, args, derived) {
      const socket = Reflect.construct(original, args, derived);
      if (SOCKETS.test(socket.url)) followSocket(socket);
      return socket;
    },
  });
  WebSocket.prototype.constructor = WebSocket;
  return url => {
    if (!state && url.endsWith('/@vite/client')) followVite(url);
  };
}

/** @param {DevServerState['name']} name */
function connectTo(name) {
  return (state ??= { name, connected: true, updating: false, updatedAt: 0, heardAt: 0 });
}

/** @param {DevServerState} server */
function beginUpdate(server) {
  if (!server.updating) server.updatedAt = now();
  server.heardAt = now();
  server.updating = true;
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
    beginUpdate(server);
    updatesUnderWay++;
    updated = updates.map(({ path }) => path);
    if (!broken.length || broken.some(path => updated.includes(path))) delete server.error;
  });
  hot.on('vite:afterUpdate', () => {
    updatesUnderWay = Math.max(0, updatesUnderWay - 1);
    server.updating = updatesUnderWay > 0;
  });
  hot.on('vite:beforeFullReload', (/** @type {{ path?: string }} */ { path }) => {
    // Vite announces an edit to any HTML file, and reloads only the page that it is for.
    const here = location.pathname.replace(/\/$/, '/index.html');
    if (!path?.endsWith('.html') || path === '/index.html' || here.endsWith(path))
      beginUpdate(server);
  });
  hot.on('vite:error', (/** @type {any} */ { err }) => {
    const message = startOf(String(err.message), LONGEST_ERROR);
    server.error = { message, file: err.loc?.file ?? err.id, line: err.loc?.line };
    server.heardAt = now();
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
    if (type === 'building' || type === 'invalid') beginUpdate(server);
    else if (type === 'serverComponentChanges') server.heardAt = server.updatedAt = now();
    else if (['built', 'sync', 'ok', 'still-ok', 'warnings', 'errors'].includes(type)) {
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

/** @param {unknown} data */
function parseMessage(data) {
  try {
    return typeof data === 'string' ? JSON.parse(data) : null;
  } catch {
    return null;
  }
}
