// A fresh page that is about to send the visitor on, by a timer or a `<meta>` refresh.

import { query } from '../../shared/channel.js';
import { mask } from '../debug/mask.js';
import { Departures, dueRefresh } from './departures.js';
import { CAP_MS, EAGER, isLoop } from './patience.js';
import { nameWork } from './wording.js';

/** @typedef {import('./wording.js').Wait} Wait */

const NOTICE = /\b(?:redirect|forwarded|will be taken)/i;
const MOST_NOTICE_ELEMENTS = 30;

/** @type {{ departures: Departures, stopper: AbortController } | null} */
let watch = null;

/**
 * @param {WorkFacts[]} work
 * @param {number} elapsed Since the page was parsed.
 * @returns {Wait[]}
 */
export function awaitedRedirects(work, elapsed) {
  const leaving = watch?.departures.leaving;
  // One that takes longer has ended in a download, or is held up by its server.
  if (leaving && performance.now() - leaving.at < CAP_MS) {
    return [{ what: 'a redirect', detail: mask(leaving.url) || undefined }];
  }
  const waits = leaving ? [] : expected(work, elapsed);
  if (!waits.length) stopWatching();
  else if (!watch) {
    const stopper = new AbortController();
    watch = { departures: new Departures([document], stopper.signal), stopper };
    addEventListener('pagehide', stopWatching);
  }
  return waits;
}

function stopWatching() {
  watch?.stopper.abort();
  watch = null;
}

/** @type {typeof awaitedRedirects} */
function expected(work, elapsed) {
  // A refresh without an address reloads the page, for ever.
  if (/[;,]\s*\S/.test(dueRefresh()?.getAttribute('content') ?? '')) return [{ what: 'a refresh' }];
  const timers = work.filter(item => item.kind === 'timer' && !isLoop(item) && item.delay < CAP_MS);
  const redirects = timers.filter(({ label }) => label === 'redirect');
  if (redirects.length || !isNotice()) return redirects.map(nameWork);
  // A recorder that came late has not seen the timer being set.
  const isBlind =
    elapsed < EAGER.timer && document.scripts.length && query(document, 'hello')?.late;
  return isBlind ? [{ what: 'a redirect' }] : timers.map(nameWork);
}

/** Whether the page says that it will redirect, and has little else on it. */
function isNotice() {
  const { body } = document;
  return (
    body && !body.getElementsByTagName('*')[MOST_NOTICE_ELEMENTS] && NOTICE.test(body.innerText)
  );
}
