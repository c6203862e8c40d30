// What the recorders of the page and its frames have kept, merged and masked.

import { query } from '../../shared/channel.js';
import { allRoots } from '../dom.js';
import { permits } from '../permits.js';
import { mask, maskErrorBody, rememberSecrets } from './mask.js';

/** Requests of the nth frame are numbered from n times this. */
export const IDS_PER_FRAME = 1_000_000;
const MOST_REPORTED = 20;

/**
 * @param {(Document | ShadowRoot)[]} [roots]
 * @returns {Document[]} The page and its reachable frames.
 */
export function documentsIn(roots = allRoots()) {
  rememberSecrets(roots);
  return /** @type {Document[]} */ (roots.filter(root => root.nodeType === Node.DOCUMENT_NODE));
}

/** @returns {boolean} Whether the page ran for a while before it was recorded. */
export function isRecordedLate() {
  return query(document, 'hello')?.late ?? true;
}

/**
 * @template {{ time: number }} Item
 * @param {Document[]} documents
 * @param {string} name
 * @param {{ since?: number, errorsOnly?: boolean }} wanted On the top document's clock.
 * @param {(record: Item, frame: number) => Item} prepare
 * @returns {{ records: Item[], dropped: number }}
 */
function gather(documents, name, wanted, prepare) {
  const all = { records: /** @type {Item[]} */ ([]), dropped: 0 };
  documents.forEach((page, frame) => {
    const offset = (page.defaultView?.performance.timeOrigin ?? 0) - performance.timeOrigin;
    const kept = query(page, name, { ...wanted, since: (wanted.since ?? 0) - offset });
    for (const record of kept?.records ?? []) {
      all.records.push({ ...prepare(record, frame), time: record.time + offset });
    }
    all.dropped += kept?.dropped ?? 0;
  });
  all.records.sort((a, b) => a.time - b.time);
  return all;
}

/**
 * @param {Document[]} documents
 * @param {{ since?: number, errorsOnly?: boolean }} wanted
 */
export function consoleRecords(documents, wanted) {
  return gather(documents, 'readConsole', wanted, (/** @type {ConsoleRecord} */ record) => ({
    ...record,
    text: mask(record.text),
    stack: record.stack?.toWellFormed(),
  }));
}

/**
 * @param {Document[]} documents
 * @param {number} [since]
 */
export function requestRecords(documents, since) {
  return gather(documents, 'readRequests', { since }, maskRequest);
}

/**
 * @param {RequestSummary} request
 * @param {number} frame
 * @returns {RequestSummary & { sameOrigin: boolean }}
 */
export function maskRequest(request, frame) {
  const { id, url, failure, excerpt } = request;
  return {
    ...request,
    id: frame * IDS_PER_FRAME + id,
    url: mask(url),
    sameOrigin: url.startsWith(`${location.origin}/`),
    failure: failure && mask(failure),
    excerpt: excerpt && permits.bodies ? maskErrorBody(excerpt) : undefined,
  };
}

/**
 * A call that the page cancelled is no fault, and nor is the icon that the browser asks for by itself.
 * @param {RequestSummary} request
 */
function hasFailed({ url, status, failure }) {
  if (url.endsWith('/favicon.ico')) return false;
  return failure ? failure !== 'cancelled' : (status ?? 0) >= 400;
}

/**
 * What went wrong since a point in time.
 * @param {Document[]} documents
 * @param {number} since
 * @param {ConsoleRecord[]} [earlier] Messages from before the recorder.
 * @param {(fault: ConsoleRecord | RequestSummary) => boolean} [counts]
 */
export function faultsSince(documents, since, earlier = [], counts = () => true) {
  const recorded = consoleRecords(documents, { since, errorsOnly: true }).records;
  const errors = [...earlier.filter(({ level }) => level === 'error'), ...recorded].filter(counts);
  const failed = requestRecords(documents, since).records.filter(hasFailed).filter(counts);
  return {
    errors: errors.slice(0, MOST_REPORTED),
    failedRequests: failed.slice(0, MOST_REPORTED),
    unlisted:
      Math.max(0, errors.length - MOST_REPORTED) + Math.max(0, failed.length - MOST_REPORTED),
  };
}
