// The engine's methods for the console, the network list and mocks.

import { query } from '../../shared/channel.js';
import { mask, maskBody, maskErrorBody, maskHeader } from './mask.js';
import {
  IDS_PER_FRAME,
  consoleRecords,
  documentsIn,
  isRecordedLate,
  maskRequest,
  requestRecords,
} from './records.js';

/** @typedef {import('../call.js').Call} Call */

/** The host stamps a message when it gets it, which is a little after the page logged it. */
const HOST_DELAY_MS = 500;

/** @typedef {{ records: ConsoleRecord[], dropped: number }} Messages */

/** @type {Messages} */
const NONE = { records: [], dropped: 0 };
/** @type {Messages | null} */
let earlier = null;

/**
 * @param {Call} call
 * @returns {Promise<Messages>} What only the host saw, because the recorder came late.
 */
export async function earlierMessages(call) {
  const arrival = query(document, 'hello');
  if (!arrival?.late) return NONE;
  if (earlier) return earlier;
  /** @type {Messages} */
  const ours = query(document, 'readConsole', {});
  const from = performance.timeOrigin;
  // What the recorder has dropped could not be told from what it has missed.
  const until = from + arrival.time + (ours.dropped ? 0 : HOST_DELAY_MS);
  /** @type {{ kept: (Omit<ConsoleRecord, 'count' | 'time'> & { timestamp: number })[], dropped: number }} */
  const { kept, dropped } = await call.ask({ console: { from, until } });
  /** @param {ConsoleRecord} record */
  const isMissed = ({ time, text }) =>
    time < arrival.time || !ours.records.some(own => own.text.startsWith(text.slice(0, 8)));
  const records = kept
    .map(({ timestamp, ...rest }) => ({ ...rest, count: 1, time: timestamp - from }))
    .filter(isMissed)
    .map(record => ({ ...record, text: mask(record.text) }));
  return (earlier = { records, dropped });
}

/**
 * @param {Call} call
 * @param {{ clear: boolean }} args
 */
export async function readConsole(call, { clear }) {
  const documents = documentsIn();
  const missed = await earlierMessages(call);
  const { records, dropped } = consoleRecords(documents, {});
  if (clear) {
    earlier = NONE;
    for (const page of documents) query(page, 'clearConsole');
  }
  // Cursor's preload logs each load and each dialog.
  const entries = [...missed.records, ...records].filter(
    ({ text }) => !text.startsWith('[CursorBrowser]'),
  );
  return { entries, dropped: missed.dropped + dropped, late: isRecordedLate() };
}

/**
 * @param {Call} _call
 * @param {{ clear: boolean }} args
 */
export function readNetwork(_call, { clear }) {
  const documents = documentsIn();
  const { records, dropped } = requestRecords(documents);
  if (clear) for (const page of documents) query(page, 'clearRequests');
  return { entries: records, dropped, late: isRecordedLate() };
}

/**
 * @param {Call} call
 * @param {{ id: number }} args
 */
export async function readRequest(call, { id }) {
  const frame = Math.floor(id / IDS_PER_FRAME);
  const page = documentsIn()[frame];
  /** @type {(RequestSummary & { detail?: RequestDetail }) | undefined} */
  const record = page && query(page, 'readRequest', id % IDS_PER_FRAME);
  if (!record) return null;
  const { detail: recorded, ...summary } = record;
  const detail = await withHostsRecord(call, page, summary, recorded);
  return {
    request: maskRequest(summary, frame),
    detail: detail && {
      requestHeaders: detail.requestHeaders.map(maskHeader),
      responseHeaders: detail.responseHeaders.map(maskHeader),
      requestBody: maskBody(detail.requestBody),
      responseBody: maskBody(detail.responseBody, summary.excerpt ? maskErrorBody : mask),
    },
  };
}

/**
 * A standalone browser keeps what the recorder cannot: static files, documents and large bodies.
 * @param {Call} call
 * @param {Document} page
 * @param {RequestSummary} request
 * @param {RequestDetail | undefined} recorded
 * @returns {Promise<RequestDetail | undefined>}
 */
async function withHostsRecord(call, page, { url, time, mocked }, recorded) {
  const isWhole = recorded?.responseBody && !recorded.responseBody.cut;
  if (isWhole || mocked || !call.abilities.realInput) return recorded;
  /** @type {RequestSummary[]} */
  const since = query(page, 'readRequests', { since: time }).records;
  const later = since.filter(each => each.url === url && each.time > time && !each.mocked).length;
  /** @type {RequestDetail | null} */
  const hosts = await call.ask({ exchange: { url, later } });
  return hosts?.responseBody
    ? { ...(recorded ?? hosts), responseBody: hosts.responseBody }
    : (recorded ?? hosts ?? undefined);
}

/**
 * @param {Call} _call
 * @param {{ rules: MockRule[] }} args All the rules that hold from now on.
 */
export function setMocks(_call, { rules }) {
  for (const page of documentsIn()) query(page, 'setMocks', rules);
}
