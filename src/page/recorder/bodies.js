// Keeps the bodies of fetch calls. One is copied only when it is sure to end; streams are left alone.

import { apply, startTimer, stopTimer, wrap } from './natives.js';
import { LONGEST_BODY, OPEN_STREAM, describeBody, keepResponseBody, labelOf } from './requests.js';
import { begin, currentCause, drop, finishWith } from './work.js';

/**
 * @typedef {import('./requests.js').RequestRecord} RequestRecord
 * @typedef {import('./work.js').Work} Work
 */

/** While our copy is open, the page cannot cancel the download. */
const LONGEST_COPY_MS = 1000;
/** A copy makes the browser read ahead of the page. */
const LARGEST_COPIED = 1_000_000;
/** Most pages begin to read a response within this many microtasks, which spares it a timer. */
const READING_TURNS = 8;
const TEXT = /^$|^text\/|json|xml|urlencoded|javascript/;

const { clone, json, text } = Response.prototype;
const { parse } = JSON;
const { read } = ReadableStreamDefaultReader.prototype;
/** @type {WeakMap<object, RequestRecord>} */
const records = new WeakMap();
/** @type {WeakSet<Response>} Those still unread. */
const untouched = new WeakSet();

/**
 * @param {Response} response It has just come.
 * @param {RequestRecord} record
 * @param {Work | null} work
 */
export async function awaitBody(response, record, work) {
  records.set(response, record);
  untouched.add(response);
  // The action's reply quotes an error's body, so it has to wait for it.
  if (response.status >= 400) copyIfUntouched(response, begin('request', labelOf(record), 0, work));
  for (let turn = 0; turn < READING_TURNS && untouched.has(response); turn++) await undefined;
  if (untouched.has(response)) startTimer(() => copyIfUntouched(response));
}

/** A copy is costly, so a body that the page reads as text or JSON is kept in passing instead. */
export function followBodies() {
  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    wrap(Response.prototype, method, (original, self, args) => {
      const record = records.get(self);
      const isKept = record && (method === 'json' || method === 'text') && untouched.delete(self);
      if (!isKept) copyIfUntouched(self);
      const body = isKept ? readAndKeep(self, method, record) : apply(original, self, args);
      const label = record ? labelOf(record) : 'a response';
      return finishWith(body, currentCause()?.endless ? null : begin('request', label));
    });
  }
  const body = /** @type {PropertyDescriptor} */ (
    Object.getOwnPropertyDescriptor(Response.prototype, 'body')
  );
  wrap(body, 'get', (original, self, args) => {
    copyIfUntouched(self);
    return apply(original, self, args);
  });
  Object.defineProperty(Response.prototype, 'body', body);
}

/**
 * @param {Response} response
 * @param {'json' | 'text'} method
 * @param {RequestRecord} record
 */
async function readAndKeep(response, method, record) {
  const whole = await text.call(response);
  keepResponseBody(record, describeBody(whole));
  try {
    return method === 'json' ? parse(whole) : whole;
  } catch {
    // The page gets the browser's own error.
    return json.call(new Response(whole));
  }
}

/**
 * @param {Response} response
 * @param {Work | null} [work] Ends when the copy has been read.
 */
function copyIfUntouched(response, work) {
  const record = records.get(response);
  if (!record || !untouched.delete(response) || response.bodyUsed) return;
  const { status, headers } = response;
  const size = Number(headers.get('content-length') ?? NaN);
  const cut = whyNotCopied(status, headers.get('content-type') ?? '', size);
  if (cut) keepResponseBody(record, { text: '', cut });
  if (cut || !response.body) return drop(work);
  readStart(clone.call(response)).then(body => {
    keepResponseBody(record, body);
    drop(work);
  });
}

/**
 * @param {Request} request
 * @param {RequestRecord} record
 */
export async function copyRequestBody(request, record) {
  const type = request.headers.get('content-type');
  if (request.bodyUsed || request.body?.locked || !type || !TEXT.test(type)) return;
  const body = await readStart(request.clone());
  if (record.detail) record.detail.requestBody = body;
}

/**
 * @param {number} status
 * @param {string} type
 * @param {number} size NaN when the server did not say.
 * @returns {string | null}
 */
function whyNotCopied(status, type, size) {
  if (OPEN_STREAM.test(type)) return 'a stream, which is left to the page';
  if (!TEXT.test(type)) return 'not text, so not kept';
  if (status >= 400) return null;
  if (size > LARGEST_COPIED) return `${size} bytes were dropped`;
  return size >= 0 || type.includes('json')
    ? null
    : 'it may be a stream, which is left to the page';
}

/**
 * @param {Request | Response} copy
 * @returns {Promise<BodyRecord>}
 */
async function readStart(copy) {
  const reader = /** @type {ReadableStream<Uint8Array>} */ (copy.body).getReader();
  const decoder = new TextDecoder();
  /** @type {BodyRecord} */
  const body = { text: '' };
  /** @param {string} reason */
  const stop = reason => {
    body.cut = reason;
    reader.cancel().catch(() => {});
  };
  const timer = startTimer(() => stop('the rest came too slowly to keep'), LONGEST_COPY_MS);
  try {
    for (let room = LONGEST_BODY; !body.cut;) {
      const { done, value } = await read.call(reader);
      if (done) break;
      body.text += decoder.decode(value.subarray(0, room), { stream: true });
      room -= value.length;
      if (room < 0) stop(`all after ${LONGEST_BODY} bytes was dropped`);
    }
  } catch {
    body.cut = 'the transfer broke off';
  }
  stopTimer(timer);
  return body;
}
