// The list of requests, with the headers and bodies of the latest fetch and XHR calls.

import { CALL_TYPES } from '../shared/request-types.js';
import { now, shortened, startOf } from './natives.js';
import { Ring } from './ring.js';

/** @typedef {RequestSummary & { detail?: Detail }} RequestRecord */
/** @typedef {Omit<RequestDetail, 'responseHeaders'> & { responseHeaders: Iterable<[string, string]> }} Detail */

export const LONGEST_BODY = 65_536;
/** Content types of responses that are not meant to end. */
export const OPEN_STREAM = /event-stream|ndjson|jsonl|json-seq|stream\+json|mixed-replace/;
const LONGEST_URL = 2000;
const EXCERPT = 1000;

/** @type {Ring<RequestRecord>} Kept apart, so that a dev server's modules cannot push them out. */
const calls = new Ring(500);
/** @type {Ring<RequestRecord>} */
const files = new Ring(1000);
/** @type {Ring<RequestRecord>} */
const detailed = new Ring(100);
/** @type {Set<string>} What the engine fetches for itself, such as source maps. */
const own = new Set();
let lastId = 0;

/**
 * @param {Omit<RequestSummary, 'id'>} facts
 * @returns {RequestRecord}
 */
export function addRequest(facts) {
  const record = { ...facts, id: ++lastId, url: shortened(facts.url, LONGEST_URL) };
  const isCall = CALL_TYPES.includes(facts.type);
  (isCall || facts.failure || (facts.status ?? 0) >= 400 ? calls : files).add(record);
  return record;
}

/**
 * @param {'fetch' | 'xhr'} type
 * @param {{ method: string, url: string, headers: [string, string][], body: unknown }} request
 * @returns {RequestRecord}
 */
export function openCall(type, { method, url, headers, body }) {
  const record = addRequest({ type, method, url, time: now() });
  record.detail = { requestHeaders: headers, responseHeaders: [], requestBody: describeBody(body) };
  delete detailed.add(record)?.detail;
  return record;
}

/**
 * @param {RequestRecord} record
 * @param {{ status: number, headers: Iterable<[string, string]> } | { failure: string }} outcome
 */
export function closeCall(record, outcome) {
  record.ms = now() - record.time;
  if ('failure' in outcome) {
    record.failure = outcome.failure;
    return;
  }
  // An opaque response has status 0.
  record.status = outcome.status || undefined;
  if (record.detail) record.detail.responseHeaders = outcome.headers;
}

/**
 * @param {RequestRecord} record
 * @param {BodyRecord | undefined} body
 */
export function keepResponseBody(record, body) {
  if (record.detail) record.detail.responseBody = body;
  if (body?.text && (record.status ?? 0) >= 400) record.excerpt = shortened(body.text, EXCERPT);
}

/**
 * @param {unknown} body
 * @returns {BodyRecord | undefined}
 */
export function describeBody(body) {
  if (body == null || body === '') return undefined;
  if (typeof body === 'string') {
    if (body.length <= LONGEST_BODY) return { text: body };
    const cut = `the rest of ${body.length} characters was dropped`;
    return { text: startOf(body, LONGEST_BODY), cut };
  }
  if (body instanceof URLSearchParams) return describeBody(String(body));
  if (!(body instanceof FormData)) return { text: '', cut: 'not text, so not kept' };
  const fields = [...body].map(([name, value]) => {
    if (value instanceof File) return `${name}=(file ${value.name})`;
    // Quotes show a reader, and masking, where the value ends.
    return `${name}=${/[\s&"'#;<\\]/.test(value) ? JSON.stringify(value) : value}`;
  });
  return describeBody(fields.join('&'));
}

/** @param {RequestRecord} record */
export function labelOf({ method, url }) {
  return `${method} ${url}`;
}

/** @returns {RequestRecord[]} */
export function allRequests() {
  return [...calls.list(), ...files.list()];
}

/** @param {{ since?: number }} wanted */
export function readRequests({ since = 0 }) {
  const records = allRequests().filter(({ time }) => time >= since);
  return {
    records: records
      .sort((a, b) => a.time - b.time)
      .map(record => ({ ...record, detail: undefined })),
    dropped: calls.dropped + files.dropped,
  };
}

/** @param {number} id */
export function readRequest(id) {
  const record = allRequests().find(record => record.id === id);
  const detail = record?.detail && {
    ...record.detail,
    responseHeaders: [...record.detail.responseHeaders],
  };
  return record && { ...record, detail };
}

export function clearRequests() {
  for (const ring of [calls, files, detailed]) ring.clear();
}

/** @param {string} url */
export function expectOwnRequest(url) {
  own.add(url);
}

/** @param {string} url */
export function isOwnRequest(url) {
  return own.has(url);
}
