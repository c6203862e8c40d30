// What the bridge needs to name a place in the app's source: source maps and component chains.

import { query } from '../../shared/channel.js';
import { NotReady } from '../errors.js';
import { describe } from '../see/describe.js';
import { resolveTarget } from '../see/targets.js';
import { devServer } from './updates.js';

const LARGEST_FILE = 30_000_000;
const FETCH_MS = 3000;
const MAP_COMMENT = '//# sourceMappingURL=';

/**
 * The page fetches, since over Remote-SSH only it can reach its own addresses.
 * @param {unknown} _call
 * @param {{ url: string }} args A script's address.
 * @returns {Promise<{ url: string, map?: string, lines?: number } | null>} `map` is JSON or a
 *   `data:` URL, and its sources are relative to `url`. A script without one has `lines`.
 */
export async function loadSourceMap(_call, { url }) {
  if (/\/_next\/.*\?id=/.test(url)) {
    const map = query(document, 'hotSourceMap', url);
    return map ? { url, map } : null;
  }
  // Next.js serves the maps of what has no address: server components, and webpack's modules.
  const replayed = /^(?:about|rsc):\/\/React\/[^/]+\/(.*?)(?:\?\d+)?$/.exec(url)?.[1];
  if (replayed || url.startsWith('webpack-internal:')) {
    if (devServer()?.name !== 'Next.js') return replayed ? null : evaluatedMap(url);
    const filename = encodeURIComponent(replayed ? decodeURI(replayed) : url);
    const served = await download(`${location.origin}/__nextjs_source-map?filename=${filename}`);
    return served && { url: replayed ?? url, map: served.text };
  }
  // The cached copy is the one that is running; the file may have been edited since.
  const script = await download(url, 'force-cache');
  if (!script) return null;
  const at = script.text.lastIndexOf(MAP_COMMENT);
  const named =
    at < 0 ? script.mapHeader : script.text.slice(at + MAP_COMMENT.length).split(/\s/, 1)[0];
  if (!named) return { url, lines: script.text.trimEnd().split('\n').length };
  if (named.startsWith('data:')) return { url, map: named };
  const mapUrl = URL.parse(named, url)?.href;
  const map = mapUrl && (await download(mapUrl));
  return map ? { url: mapUrl, map: map.text } : null;
}

/**
 * With `eval-source-map`, webpack puts each module's map before its name, in the bundle or in the
 * latest update that holds the module.
 * @param {string} url
 */
async function evaluatedMap(url) {
  /** @type {string[]} */
  const loaded = query(document, 'loadedUrls') ?? [];
  for (const bundle of loaded.filter(each => /\.js(?:\?|$)/.test(each)).reverse()) {
    const text = (await download(bundle, 'force-cache'))?.text ?? '';
    const end = text.indexOf(`\\n//# sourceURL=${url}\\n`);
    if (end < 0) continue;
    const map = text.slice(text.lastIndexOf(MAP_COMMENT, end) + MAP_COMMENT.length, end);
    return { url, map };
  }
  return null;
}

/**
 * A stack is the page's text, so only addresses that the page itself is served from are fetched.
 * @param {string} url
 * @param {RequestCache} [cache]
 */
async function download(url, cache) {
  const origin = URL.parse(url)?.origin;
  const served = [location.href, ...[...document.scripts].map(({ src }) => src)];
  if (!/^https?:/.test(url) || !served.some(own => URL.parse(own)?.origin === origin)) return null;
  query(document, 'expectOwnRequest', url);
  try {
    const response = await fetch(url, { cache, signal: AbortSignal.timeout(FETCH_MS) });
    if (!response.ok || Number(response.headers.get('content-length')) > LARGEST_FILE) return null;
    const text = await response.text();
    return text.length > LARGEST_FILE
      ? null
      : { text, mapHeader: response.headers.get('sourcemap') };
  } catch {
    // The place is then given as it is served.
    return null;
  }
}

/**
 * @param {unknown} _call
 * @param {{ target: Target }} args
 */
export function findComponents(_call, { target }) {
  const element = resolveTarget(target, { prefer: 'any' });
  const components = query(element, 'componentsOf');
  // Markup from a server has no components until the page's scripts have taken it over.
  if (!components && document.readyState !== 'complete') {
    throw new NotReady('timeout', ['the page is still loading'], 'run `wait --load` first');
  }
  return { element: describe(element), ...components };
}
