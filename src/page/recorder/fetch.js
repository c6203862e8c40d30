// Records and mocks `fetch`. A body is copied only when it is sure to end; streams are left alone.

import { findMock, mockedReply } from './mocks.js';
import { absoluteUrl, apply, startTimer, stopTimer, wrap } from './natives.js';
import {
  LONGEST_BODY,
  OPEN_STREAM,
  closeCall,
  describeBody,
  isOwnRequest,
  keepResponseBody,
  labelOf,
  openCall,
} from './requests.js';
import { begin, currentCause, drop, finish, finishWith } from './work.js';

/**
 * @typedef {import('./requests.js').RequestRecord} RequestRecord
 * @typedef {import('./work.js').Work} Work
 */

/** While our copy is open, the page cannot cancel the download. */
const LONGEST_COPY_MS = 1000;
/** A copy makes the browser read ahead of the page. */
const LARGEST_COPIED = 1_000_000;
const TEXT = /^$|^text\/|json|xml|urlencoded|javascript/;

const { clone, json, text } = Response.prototype;
const { parse } = JSON;
const { read } = ReadableStreamDefaultReader.prototype;
/** @type {WeakMap<object, RequestRecord>} */
const records = new WeakMap();
/** @type {WeakMap<Response, number>} Those still unread, each with the timer that will copy it. */
const untouched = new WeakMap();

export function recordFetch() {
  wrap(window, 'fetch', (original, self, args) => {
    const request = describeRequest(args[0], args[1]);
    if (!request || isOwnRequest(request.url)) return apply(original, self, args);
    const record = openCall('fetch', request);
    const work = begin('request', labelOf(record));
    if (request.body instanceof Request) copyRequestBody(request.body, record);
    const send = () => apply(original, self, args);
    const mock = findMock(record);
    return (mock ? answerWithMock(mock, request, send) : send()).then(
      (/** @type {Response} */ response) => {
        receive(response, record, work);
        return response;
      },
      (/** @type {Error | undefined} */ cause) => {
        const wasCancelled = request.signal?.aborted && cause?.name !== 'TimeoutError';
        closeCall(record, { failure: wasCancelled ? 'cancelled' : String(cause?.message) });
        finish(work);
        throw cause;
      },
    );
  });
  followBodies();
}

/** A copy is costly, so a body that the page reads as text or JSON is kept in passing instead. */
function followBodies() {
  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    wrap(Response.prototype, method, (original, self, args) => {
      const record = records.get(self);
      const isKept = record && (method === 'json' || method === 'text') && touch(self);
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
 * @returns {boolean} Whether this is the first time.
 */
function touch(response) {
  stopTimer(untouched.get(response));
  return untouched.delete(response);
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
  if (!record || !touch(response) || response.bodyUsed) return;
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
 * @param {unknown} input
 * @param {RequestInit | null | undefined} init
 */
function describeRequest(input, init) {
  const base = input instanceof Request ? input : null;
  try {
    const headers = init?.headers ?? base?.headers;
    return {
      method: String(init?.method ?? base?.method ?? 'GET').toUpperCase(),
      url: base?.url ?? absoluteUrl(input),
      // Reading an iterator would use it up.
      headers: !headers || 'next' in headers ? [] : [...new Headers(headers)],
      body: init?.body ?? (base?.body ? base : null),
      signal: init?.signal ?? base?.signal,
    };
  } catch {
    // The browser rejects such a call in its own words.
    return null;
  }
}

/**
 * @param {Request} request
 * @param {RequestRecord} record
 */
async function copyRequestBody(request, record) {
  const type = request.headers.get('content-type');
  if (request.bodyUsed || request.body?.locked || !type || !TEXT.test(type)) return;
  const body = await readStart(request.clone());
  if (record.detail) record.detail.requestBody = body;
}

/**
 * @param {Response} response
 * @param {RequestRecord} record
 * @param {Work | null} work
 */
function receive(response, record, work) {
  const { status, headers } = response;
  closeCall(record, { status, headers });
  records.set(response, record);
  untouched.set(
    response,
    startTimer(() => copyIfUntouched(response)),
  );
  if (work) work.endless = OPEN_STREAM.test(headers.get('content-type') ?? '');
  // The action's reply quotes an error's body, so it has to wait for it.
  if (status >= 400) copyIfUntouched(response, begin('request', labelOf(record), 0, work));
  finish(work);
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

/**
 * @param {MockRule} mock
 * @param {{ url: string, signal?: AbortSignal }} request
 * @param {() => Promise<Response>} send
 * @returns {Promise<Response>}
 */
async function answerWithMock(mock, { url, signal }, send) {
  signal?.throwIfAborted();
  await new Promise((resolve, reject) => {
    startTimer(resolve, mock.delayMs);
    signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
  });
  if (mock.abort) throw new TypeError('Failed to fetch');
  const reply = mockedReply(mock);
  if (!reply) return send();
  const { status, body, headers } = reply;
  return Object.defineProperty(new Response(body, { status, headers }), 'url', { value: url });
}
