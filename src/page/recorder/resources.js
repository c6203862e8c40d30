// The requests that no wrapper sees: the document, its files, and calls made before we came.

import { loadTiming } from '../shared/timing.js';
import { noteEnded } from './dev-server/state.js';
import { arrival, now } from './natives.js';
import { addRequest, allRequests, isOwnRequest } from './requests.js';

/** How far the browser's start time for a call may lie from ours. */
const SAME_CALL_MS = 100;
/** @type {Record<string, string>} */
const TYPES = { navigation: 'document', xmlhttprequest: 'xhr', img: 'image', iframe: 'frame' };
/** The types of scripts, style sheets and their imports. */
const CODE = /^(?:script|link|css)$/;
/** Reading the browser's entries is slow, so they wait for a question, up to this many lists. */
const LONGEST_BACKLOG = 100;

/** @type {PerformanceObserverEntryList[]} */
const backlog = [];
const observer = new PerformanceObserver(list => {
  // A late recorder has to match calls with its own records while it still has those.
  if (backlog.push(list) > LONGEST_BACKLOG || arrival.late) flushResources();
});
let hasDocument = false;
/** @type {(url: string) => void} */
let onFile = () => {};

/** @param {(url: string) => void} listener Is told of each file, when that is taken in. */
export function recordResources(listener) {
  onFile = listener;
  observer.observe({ type: 'resource', buffered: true });
  addEventListener('error', noteFailure, true);
}

/** Takes in all that the browser has noted. */
export function flushResources() {
  if (!hasDocument) addDocument();
  const files = [
    ...backlog.splice(0).flatMap(list => list.getEntries()),
    ...observer.takeRecords(),
  ];
  for (const entry of /** @type {PerformanceResourceTiming[]} */ (files)) {
    onFile(entry.name);
    noteEnded(entry);
    add(entry);
  }
}

function addDocument() {
  hasDocument = true;
  const own = loadTiming();
  if (own?.responseStatus) add(own);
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
  if (type === 'other' && isRecorded(url, time)) return;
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
  if (record?.status) return noteRefusal(record);
  if (record) record.failure = 'did not load';
  else addRequest({ url, type, method: 'GET', time: now(), ms: 0, failure: 'did not load' });
}

/**
 * A server that answers every path with its page makes a missing file look loaded.
 * @param {RequestSummary} record
 */
function noteRefusal(record) {
  if (!CODE.test(record.type)) return;
  // A module also fails when one of its imports does, and that import has its own record.
  const isExplained = allRequests().some(
    ({ type, time, status }) => CODE.test(type) && time >= record.time && (status ?? 0) >= 400,
  );
  if (isExplained) return;
  record.failure = `${record.status} but unused: check its content type, integrity and imports`;
}
