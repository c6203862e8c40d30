// Records and mocks `XMLHttpRequest`.

import { findMock, mockedReply } from './mocks.js';
import { absoluteUrl, apply, startTimer, stopTimer, wrap } from './natives.js';
import {
  OPEN_STREAM,
  closeCall,
  describeBody,
  keepResponseBody,
  labelOf,
  openCall,
} from './requests.js';
import { announce, begin, drop } from './work.js';

/**
 * @typedef {object} Exchange One use of a request object, from `open` on.
 * @property {string} method
 * @property {string} url
 * @property {[string, string][]} headers
 * @property {boolean} isAsync
 * @property {import('./requests.js').RequestRecord} [record]
 * @property {import('./work.js').Work | null} [work]
 * @property {number} [mockTimer]
 * @property {string[]} [mockedProperties]
 */

const LARGEST_REWRITTEN_JSON = 1_000_000;
const FAILURES = { error: 'network error', timeout: 'timed out', abort: 'cancelled' };

/** @type {WeakMap<XMLHttpRequest, Exchange>} */
const exchanges = new WeakMap();

export function recordXhr() {
  const { prototype } = XMLHttpRequest;
  wrap(prototype, 'open', (original, xhr, args) => {
    const previous = exchanges.get(xhr);
    if (previous) abandon(xhr, previous);
    else listen(xhr);
    const [method, url] = [String(args[0]).toUpperCase(), absoluteUrl(args[1])];
    exchanges.set(xhr, { method, url, headers: [], isAsync: args.length < 3 || Boolean(args[2]) });
    return apply(original, xhr, args);
  });
  wrap(prototype, 'setRequestHeader', (original, xhr, args) => {
    apply(original, xhr, args);
    exchanges.get(xhr)?.headers.push([String(args[0]).toLowerCase(), String(args[1])]);
  });
  wrap(prototype, 'send', (original, xhr, args) => {
    const exchange = exchanges.get(xhr);
    if (!exchange || exchange.record) return apply(original, xhr, args);
    const record = (exchange.record = openCall('xhr', { ...exchange, body: args[0] }));
    exchange.work = begin('request', labelOf(record));
    const send = () => apply(original, xhr, args);
    const mock = findMock(record);
    if (mock && exchange.isAsync) {
      exchange.mockTimer = startTimer(
        () => answerWithMock(xhr, exchange, mock, send),
        mock.delayMs,
      );
      return undefined;
    }
    try {
      return mock ? answerWithMock(xhr, exchange, mock, send) : send();
    } catch (cause) {
      end(exchange, { failure: FAILURES.error });
      throw cause;
    }
  });
  wrap(prototype, 'abort', (original, xhr, args) => {
    const exchange = exchanges.get(xhr);
    if (exchange?.mockTimer) {
      stopTimer(exchange.mockTimer);
      exchange.mockTimer = undefined;
      fire(xhr, ['abort', 'loadend']);
    }
    return apply(original, xhr, args);
  });
}

/** @param {XMLHttpRequest} xhr */
function listen(xhr) {
  /**
   * Capturing listeners run before the page's own.
   * @param {string} type
   * @param {(exchange: Exchange) => void} [handle]
   */
  const on = (type, handle) => {
    const listener = () => {
      const exchange = exchanges.get(xhr);
      if (!exchange?.record) return;
      handle?.(exchange);
      if (exchange.isAsync && xhr.readyState === xhr.DONE) announce(exchange.work ?? null);
    };
    xhr.addEventListener(type, listener, true);
  };
  on('readystatechange', exchange => {
    const hasHead = xhr.readyState === xhr.HEADERS_RECEIVED;
    if (
      hasHead &&
      OPEN_STREAM.test(String(headersOf(xhr).find(([name]) => name === 'content-type')))
    ) {
      end(exchange, { status: xhr.status, headers: headersOf(xhr) });
    }
    if (xhr.readyState !== xhr.DONE || !xhr.status || !exchange.record) return;
    end(exchange, { status: xhr.status, headers: headersOf(xhr) });
    keepResponseBody(exchange.record, describeBody(bodyOf(xhr)));
  });
  for (const [type, failure] of Object.entries(FAILURES))
    on(type, exchange => end(exchange, { failure }));
  on('load');
  on('loadend');
}

/**
 * @param {Exchange} exchange
 * @param {Parameters<typeof closeCall>[1]} outcome
 */
function end({ record, work }, outcome) {
  if (record && record.ms === undefined) closeCall(record, outcome);
  drop(work);
}

/**
 * @param {XMLHttpRequest} xhr It is being opened again.
 * @param {Exchange} exchange
 */
function abandon(xhr, exchange) {
  stopTimer(exchange.mockTimer);
  for (const name of exchange.mockedProperties ?? []) Reflect.deleteProperty(xhr, name);
  end(exchange, { failure: FAILURES.abort });
}

/**
 * @param {XMLHttpRequest} xhr
 * @returns {[string, string][]}
 */
function headersOf(xhr) {
  const lines = xhr.getAllResponseHeaders().matchAll(/^([^:\r\n]+): (.*)$/gm);
  return [...lines].map(([, name, value]) => [name, value]);
}

/** @param {XMLHttpRequest} xhr */
function bodyOf(xhr) {
  if (xhr.responseType !== 'json' || xhr.response === null) return xhr.response;
  const size = Number(/^content-length: (\d+)/m.exec(xhr.getAllResponseHeaders())?.[1]);
  return size > LARGEST_REWRITTEN_JSON ? xhr.response : JSON.stringify(xhr.response);
}

/**
 * @param {XMLHttpRequest} xhr
 * @param {Exchange} exchange
 * @param {MockRule} mock
 * @param {() => void} send
 */
function answerWithMock(xhr, exchange, mock, send) {
  exchange.mockTimer = undefined;
  const reply = mock.abort ? { status: 0, body: null, headers: [] } : mockedReply(mock);
  if (!reply) return send();
  const headers = new Headers(reply.headers);
  const text = reply.body ?? '';
  const properties = {
    readyState: xhr.DONE,
    status: reply.status,
    responseURL: exchange.url,
    responseText: text,
    response: convert(text, xhr.responseType),
    getResponseHeader: (/** @type {string} */ name) => headers.get(name),
    getAllResponseHeaders: () => reply.headers.map(pair => `${pair.join(': ')}\r\n`).join(''),
  };
  exchange.mockedProperties = Object.keys(properties);
  for (const [name, value] of Object.entries(properties)) {
    Object.defineProperty(xhr, name, { value, configurable: true });
  }
  fire(xhr, ['readystatechange', mock.abort ? 'error' : 'load', 'loadend']);
}

/**
 * @param {string} text
 * @param {XMLHttpRequestResponseType} type
 */
function convert(text, type) {
  if (type === 'blob') return new Blob([text]);
  if (type === 'arraybuffer') return new TextEncoder().encode(text).buffer;
  if (type !== 'json') return text;
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * @param {XMLHttpRequest} xhr
 * @param {string[]} types
 */
function fire(xhr, types) {
  for (const type of types) xhr.dispatchEvent(new ProgressEvent(type));
}
