// Follows Vite through the events of its client.

import { stackIn } from '../console.js';
import { buildError, connectTo, hear, lose } from './state.js';
import { areServed, noteUpdates } from './vite-faults.js';

/** @typedef {import('./vite-faults.js').Update} Update */

/**
 * The page has already loaded Vite's client, so importing it only gives access to its events.
 * @param {string} clientUrl
 */
export async function followVite(clientUrl) {
  const server = connectTo('Vite');
  const client = await import(clientUrl).catch(() => null);
  const hot = client?.createHotContext?.('/@cursor-browser');
  if (!hot) return;
  /** @type {string[]} */
  let updated = [];
  /** @type {string[]} The modules whose update ran into the error. */
  let broken = [];
  /** @type {BuildError | undefined} The one that the last update left standing as it began. */
  let errorBefore;
  let updatesUnderWay = 0;
  const endUpdate = () => {
    updatesUnderWay = Math.max(0, updatesUnderWay - 1);
    server.updating = updatesUnderWay > 0;
  };
  hot.on('vite:beforeUpdate', (/** @type {{ updates: Update[] }} */ { updates }) => {
    hear(server, 'update');
    noteUpdates(server, updates);
    server.updating = true;
    updatesUnderWay++;
    updated = updates.map(({ path }) => path);
    if (!broken.length || broken.some(path => updated.includes(path))) delete server.error;
    errorBefore = server.error;
  });
  hot.on('vite:afterUpdate', () => {
    if (!server.error || server.error !== errorBefore) return endUpdate();
    // An edit of another file may be the repair, as when a missing import is created.
    areServed(clientUrl, broken).then(isRepaired => {
      if (isRepaired) delete server.error;
      endUpdate();
    });
  });
  // An update whose handler throws ends this way, and no other.
  addEventListener('unhandledrejection', ({ reason }) => {
    if (updatesUnderWay && stackIn([reason])?.includes('/@vite/client')) endUpdate();
  });
  hot.on('vite:beforeFullReload', (/** @type {{ path?: string }} */ { path }) => {
    // Vite announces an edit to any HTML file, and reloads only the page that it is for.
    const here = location.pathname.replace(/\/$/, '/index.html');
    hear(server, 'building');
    if (!path?.endsWith('.html') || path === '/index.html' || here.endsWith(path))
      server.updating = true;
  });
  hot.on('vite:error', (/** @type {any} */ { err }) => {
    // An error that stands is told again when a sound module imports the broken one.
    broken = server.error ? [...new Set([...broken, ...updated])] : updated;
    server.error = buildError(err.message, err.loc?.file ?? err.id, err.loc?.line);
    hear(server, 'building');
  });
  hot.on('vite:ws:disconnect', () => lose(server));
}
