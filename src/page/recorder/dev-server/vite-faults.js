// Which of the page's faults a hot update of Vite makes a thing of the past.

import { STYLE_FILE } from '../../shared/styles.js';
import { readConsole } from '../console.js';
import { unrecordedFetch } from '../natives.js';
import { expectOwnRequest } from '../requests.js';

/** @typedef {{ path: string, acceptedPath?: string }} Update */

/** @type {Set<string>} The modules whose new code did not load or run, so that the old is still shown. */
const unapplied = new Set();

/**
 * Call this once `server.updatedAt` is that of these updates.
 * @param {DevServerState} server
 * @param {Update[]} updates
 */
export function noteUpdates(server, updates) {
  const since = (server.scriptsUpdatedAt ??= 0);
  const paths = updates.map(({ path, acceptedPath }) => acceptedPath ?? path);
  for (const { text } of readConsole({ since, errorsOnly: true }).records) {
    const [, path] = /Failed to reload (.+?)\. This could/.exec(text) ?? [];
    if (path && !STYLE_FILE.test(path)) unapplied.add(path);
  }
  paths.forEach(path => unapplied.delete(path));
  server.hasPassedOverFailure = unapplied.size > 0;
  if (!paths.every(path => STYLE_FILE.test(path))) server.scriptsUpdatedAt = server.updatedAt;
}

/**
 * @param {string} clientUrl
 * @param {string[]} paths
 * @returns {Promise<boolean>} Whether all of these modules compile now.
 */
export async function areServed(clientUrl, paths) {
  const answers = paths.map(path => {
    const { href } = new URL(clientUrl.replace(/\/@vite\/client$/, '') + path);
    expectOwnRequest(href);
    return unrecordedFetch(href, { cache: 'no-store' }).catch(() => null);
  });
  return (await Promise.all(answers)).every(answer => answer?.ok);
}
