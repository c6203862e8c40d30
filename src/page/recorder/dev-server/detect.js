// Finds the page's development server, by the sockets that it opens and the files that it loads.

import { arrival } from '../natives.js';
import { flushResources } from '../resources.js';
import { followSocket } from './bundlers.js';
import { connectTo } from './state.js';
import { followVite } from './vite.js';

/** Next.js's socket, and webpack-dev-server's default. */
const SOCKETS = /\/_next\/(?:webpack-)?hmr\b|\/ws(?:\?|$)/;
const NEXT_CLIENT = /\/_next\/static\/.*(?:hmr-client|chunks\/webpack\.js)/;
const JOIN_MS = 500;

const whenIdle = requestIdleCallback.bind(window);
let isFound = false;

/** @param {unknown} sender What such a socket sends are reports, which get no answer. */
export function isDevSocket(sender) {
  return (
    sender instanceof WebSocket &&
    (sender.protocol === 'vite-hmr' || sender.url.includes('/_next/'))
  );
}

/**
 * @param {WebSocket} socket One that the page has just made.
 * @param {unknown} protocol
 * @returns {boolean} Whether it is a dev server's.
 */
export function followIfDevSocket(socket, protocol) {
  if (SOCKETS.test(socket.url)) followSocket(socket);
  // Vite's client is among the files by now, and joining it can wait for the page to draw.
  if (protocol === 'vite-hmr') whenIdle(flushResources, { timeout: JOIN_MS });
  if (SOCKETS.test(socket.url) && hasWebpackClient()) return true;
  return protocol === 'vite-hmr' || protocol === 'vite-ping' || isDevSocket(socket);
}

export function joinWebpack() {
  // A page's own socket was opened before we came, but its server tells every client the same.
  if (arrival.late && hasWebpackClient()) new WebSocket(`ws${location.origin.slice(4)}/ws`);
}

/** That of Next.js ends in `_N_E`. */
function hasWebpackClient() {
  const isClient = (/** @type {string} */ name) => /^webpackHotUpdate(?!_N_E)/.test(name);
  return location.origin.startsWith('http') && Object.keys(window).some(isClient);
}

/** @param {string} url Of a file that the page has loaded. */
export function lookForDevServer(url) {
  if (isFound) return;
  const [isVite, isNext] = [url.endsWith('/@vite/client'), NEXT_CLIENT.test(url)];
  isFound = isVite || isNext;
  if (isVite) followVite(url);
  if (isNext) connectTo('Next.js').isStarting = true;
  if (isNext && arrival.late) joinNext(url);
}

/** @param {string} fileUrl */
function joinNext(fileUrl) {
  const base = fileUrl.replace(/^http(.*?)\/_next\/.*/, 'ws$1/_next');
  new WebSocket(`${base}/hmr`).onerror = () => new WebSocket(`${base}/webpack-hmr`);
}
