// Records and mocks `fetch`.

import { awaitBody, copyRequestBody, followBodies } from './bodies.js';
import { noteCall } from './dev-server/state.js';
import { findMock, mockedReply } from './mocks.js';
import { absoluteUrl, apply, startTimer, wrap } from './natives.js';
import { OPEN_STREAM, closeCall, isOwnRequest, labelOf, openCall } from './requests.js';
import { begin, finish } from './work.js';

export function recordFetch() {
  wrap(window, 'fetch', (original, self, args) => {
    const request = describeRequest(args[0], args[1]);
    if (!request || isOwnRequest(request.url)) return apply(original, self, args);
    const record = openCall('fetch', request);
    noteCall(record, request.headers);
    const work = begin('request', labelOf(record));
    if (request.body instanceof Request) copyRequestBody(request.body, record);
    const send = () => apply(original, self, args);
    const mock = findMock(record);
    return (mock ? answerWithMock(mock, request, send) : send()).then(
      (/** @type {Response} */ response) => {
        const { status, headers } = response;
        closeCall(record, { status, headers });
        if (work) work.endless = OPEN_STREAM.test(headers.get('content-type') ?? '');
        awaitBody(response, record, work);
        finish(work);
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
