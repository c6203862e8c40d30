// Wraps the ways in which a page puts work off, so that the work keeps its cause.

import { Clocks } from './clocks.js';
import { isDevSocket } from './dev-server/detect.js';
import { apply, now, wrap } from './natives.js';
import { purposeOf } from './purposes.js';
import { activeWatch, announce, begin, currentCause, drop, finish, finishWith } from './work.js';

/** @typedef {import('./work.js').Work} Work */

const clocks = new Clocks();

export function followScheduling() {
  /** @type {Map<unknown, Work>} Timeouts and intervals share their ids. */
  const timers = new Map();
  followCallbacks('setTimeout', 'clearTimeout', 'timer', timers);
  followCallbacks('setInterval', 'clearInterval', 'interval', timers);
  followCallbacks('requestAnimationFrame', 'cancelAnimationFrame', 'frame', new Map());
  followCallbacks('requestIdleCallback', 'cancelIdleCallback', 'frame', new Map());
  followMessageTasks();
  followPromises();
  followReplies();
}

/**
 * @param {string} schedule
 * @param {string} cancel
 * @param {WorkFacts['kind']} kind
 * @param {Map<unknown, Work>} scheduled
 */
function followCallbacks(schedule, cancel, kind, scheduled) {
  wrap(window, schedule, (original, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(original, self, args);
    const delay = kind === 'frame' ? 0 : Math.max(0, Number(args[1]) || 0);
    const work = clocks.isRewinding(delay) ? null : begin(kind, purposeOf(callback, delay), delay);
    /** @this {unknown} */
    args[0] = function (/** @type {unknown[]} */ ...values) {
      if (kind === 'interval') {
        if (work) work.started = now();
        // Only while watched: a clock that an action started is not that action for ever.
        announce(work?.watch.pending.has(work) ? work : null);
      } else {
        scheduled.delete(id);
        clocks.tick(id, delay, work !== null);
        finish(work);
      }
      return apply(callback, this, values);
    };
    const id = apply(original, self, args);
    if (work) scheduled.set(id, work);
    clocks.set(id, delay, kind === 'interval');
    return id;
  });
  wrap(window, cancel, (original, self, args) => {
    const work = scheduled.get(args[0]);
    if (kind !== 'frame') clocks.stop(args[0], work?.watch === activeWatch());
    drop(work);
    scheduled.delete(args[0]);
    return apply(original, self, args);
  });
}

/**
 * React and others yield through a message channel. Their messages have been handled by the time
 * one of ours, sent after them, has gone there and back.
 */
function followMessageTasks() {
  const { postMessage } = MessagePort.prototype;
  /** @type {Work[]} */
  const tasks = [];
  /** How many of them were sent before the message of ours that is under way. */
  let covered = 0;
  /** @type {MessagePort | undefined} */
  let port;
  const probe = () => {
    covered = tasks.length;
    if (covered) postMessage.call((port ??= openPort()), null);
  };
  const openPort = () => {
    const { port1, port2 } = new MessageChannel();
    port2.onmessage = () => postMessage.call(port2, null);
    port1.onmessage = () => {
      tasks.splice(0, covered).forEach(drop);
      probe();
    };
    return port1;
  };
  wrap(MessagePort.prototype, 'postMessage', (original, self, args) => {
    const result = apply(original, self, args);
    const work = begin('task', '');
    if (work && tasks.push(work) === 1) probe();
    return result;
  });
}

function followPromises() {
  const { Scheduler, Clipboard, SubtleCrypto } = /** @type {Record<string, any>} */ (window);
  /** @type {[{ prototype: object } | undefined, string[], string][]} */
  const sources = [
    [Scheduler, ['postTask', 'yield'], 'a scheduled task'],
    [Clipboard, ['writeText', 'write'], 'the clipboard'],
    [Blob, ['text', 'arrayBuffer'], 'a file'],
    [SubtleCrypto, ['digest', 'deriveKey', 'deriveBits', 'encrypt', 'decrypt'], 'cryptography'],
  ];
  for (const [type, methods, label] of sources) {
    for (const method of methods) {
      wrap(type?.prototype, method, (original, self, args) =>
        finishWith(apply(original, self, args), begin('reply', label)),
      );
    }
  }
  wrap(ReadableStreamDefaultReader.prototype, 'read', (original, self, args) =>
    finishWith(apply(original, self, args), currentCause()?.endless ? null : begin('stream', '')),
  );
  wrap(Document.prototype, 'startViewTransition', (original, self, args) => {
    const transition = apply(original, self, args);
    const work = begin('reply', 'a view transition');
    if (work) finishWith(transition.finished, work).catch(() => {});
    return transition;
  });
}

function followReplies() {
  /** @type {[object, string[], string, string[], ((self: any, result: any) => EventTarget)?][]} */
  const sources = [
    [WebSocket.prototype, ['send'], 'a WebSocket', ['message', 'close']],
    [Worker.prototype, ['postMessage'], 'a worker', ['message', 'error']],
    [
      FileReader.prototype,
      ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'],
      'a file',
      ['loadend'],
    ],
    [IDBFactory.prototype, ['open'], 'IndexedDB', ['success', 'error'], (_, request) => request],
    [IDBDatabase.prototype, ['transaction'], 'IndexedDB', ['complete', 'abort'], (_, made) => made],
    [History.prototype, ['back', 'forward', 'go'], 'the history', ['popstate'], () => window],
  ];
  for (const [owner, methods, label, endings, senderOf] of sources) {
    for (const method of methods) {
      wrap(owner, method, (original, self, args) => {
        const result = apply(original, self, args);
        const work = isDevSocket(self) ? null : begin('reply', label);
        if (work) finishOnEvent(work, senderOf?.(self, result) ?? self, endings);
        return result;
      });
    }
  }
}

/**
 * @param {Work} work
 * @param {EventTarget} sender
 * @param {string[]} endings
 */
function finishOnEvent(work, sender, endings) {
  work.source = sender;
  const end = () => drop(work);
  for (const type of endings) sender.addEventListener(type, end, { once: true });
  work.watch.cleanUps.push(() => endings.forEach(type => sender.removeEventListener(type, end)));
}
