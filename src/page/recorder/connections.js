// Sockets, event streams and workers, whose failures the browser's timing list does not show.

import { absoluteUrl, apply, now, wrap } from './natives.js';
import { addRequest, closeCall } from './requests.js';

/** @type {WeakMap<object, import('./requests.js').RequestRecord>} Until each opens or is closed. */
const opening = new WeakMap();
/** @type {WeakSet<object>} */
const closingFollowed = new WeakSet();

/** @param {(socket: WebSocket, protocol: unknown) => boolean} isDevServers Is told of each socket. */
export function recordConnections(isDevServers) {
  onEachNew('WebSocket', (socket, [, protocol]) => {
    if (!isDevServers(socket, protocol)) recordOpening(socket, 'websocket', 101);
  });
  onEachNew('EventSource', stream => recordOpening(stream, 'eventsource', 200));
  onEachNew('Worker', (worker, [address]) => {
    const [url, time] = [absoluteUrl(address), now()];
    worker.addEventListener('error', (/** @type {Event} */ event) => {
      // The others are the worker's exceptions, which reach the console.
      if (event instanceof ErrorEvent) return;
      addRequest({ url, time, type: 'worker', method: 'GET', ms: 0, failure: 'did not load' });
    });
  });
}

/**
 * @param {string} name
 * @param {(made: any, args: unknown[]) => void} listener
 */
function onEachNew(name, listener) {
  const type = new Proxy(Reflect.get(window, name), {
    construct(original, args, derived) {
      const made = Reflect.construct(original, args, derived);
      listener(made, args);
      return made;
    },
  });
  Reflect.set(window, name, (type.prototype.constructor = type));
}

/**
 * @param {WebSocket | EventSource} connection
 * @param {string} type
 * @param {number} status What its opening implies.
 */
function recordOpening(connection, type, status) {
  const record = addRequest({ url: connection.url, type, method: 'GET', time: now() });
  opening.set(connection, record);
  followClosing(type === 'websocket' ? WebSocket.prototype : EventSource.prototype);
  // An event stream tries again by itself, and its later ends are no failure.
  connection.addEventListener('open', () => {
    if (!opening.delete(connection)) return;
    delete record.failure;
    closeCall(record, { status, headers: [] });
  });
  connection.addEventListener('error', () => {
    if (opening.has(connection)) closeCall(record, { failure: 'did not connect' });
  });
}

/** @param {object} prototype Closed before it opens, a socket fails and a stream says nothing. */
function followClosing(prototype) {
  if (closingFollowed.has(prototype)) return;
  closingFollowed.add(prototype);
  wrap(prototype, 'close', (original, self, args) => {
    const result = apply(original, self, args);
    const record = opening.get(self);
    if (record && record.ms === undefined) closeCall(record, { failure: 'cancelled' });
    opening.delete(self);
    return result;
  });
}
