// The requests that no wrapper sees: the document, its files, and calls made before we came.

import { arrival, now } from './natives.js';
import { addRequest, allRequests, isOwnRequest } from './requests.js';

/** How far the browser's start time for a call may lie from ours. */
const SAME_CALL_MS = 100;
/** @type {Record<string, string>} */
const TYPES = { navigation: 'document', xmlhttprequest: 'xhr', img: 'image', iframe: 'frame' };

/** @type {() => void} */
let catchUp = () => {};

/** @param {(url: string) => void} onScript */
export function recordResources(onScript) {
  /** @param {PerformanceEntryList} entries */
  const take = entries => {
    for (const entry of /** @type {PerformanceResourceTiming[]} */ (entries)) {
      onScript(entry.name);
      add(entry);
    }
  };
  const observer = new PerformanceObserver(list => take(list.getEntries()));
  observer.observe({ type: 'resource', buffered: true });
  catchUp = () => take(observer.takeRecords());
  const [own] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType('navigation')
  );
  if (own?.responseStatus) add(own);
  addEventListener('error', noteFailure, true);
}

/** Takes in the entries that the browser has not yet handed over, as it does so when idle. */
export function flushResources() {
  catchUp();
}

/** @param {PerformanceResourceTiming} entry */
function add({
  name: url,
  initiatorType,
  startTime: time,
  responseStart,
  duration,
  responseStatus,
}) {
  const type = TYPES[initiatorType] ?? initiatorType;
  const isCall = type === 'fetch' || type === 'xhr';
  if (isCall && (!arrival.late || isOwnRequest(url) || isRecorded(url, time))) return;
  const method = isCall || type === 'document' || type === 'frame' ? undefined : 'GET';
  const status = responseStatus || undefined;
  const ms = duration || responseStart;
  addRequest({ url, time, ms, status, type, method: type === 'beacon' ? 'POST' : method });
}

/**
 * @param {string} url
 * @param {number} time
 */
function isRecorded(url, time) {
  return allRequests().some(
    call =>
      call.method && call.url === url && (call.mocked || Math.abs(call.time - time) < SAME_CALL_MS),
  );
}

/**
 * The timing list gives status 0 both for a failure and for another origin's success, so a failure
 * is known only by the element's event.
 * @param {Event} event
 */
function noteFailure({ target }) {
  if (!(target instanceof HTMLElement)) return;
  const { currentSrc, src, href } = /** @type {HTMLImageElement & HTMLLinkElement} */ (target);
  const url = currentSrc || src || href;
  if (!/^https?:/.test(url)) return;
  flushResources();
  const type = TYPES[target.localName] ?? target.localName;
  const record = allRequests().findLast(request => request.url === url);
  // A module also fails when one of its imports does, and that import has its own record.
  if (record?.status) return;
  if (record) record.failure = 'did not load';
  else addRequest({ url, type, method: 'GET', time: now(), ms: 0, failure: 'did not load' });
}
