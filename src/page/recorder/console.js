// Console messages with their true levels, uncaught exceptions and unhandled rejections.

import { apply, now, startOf, wrap } from './natives.js';
import { formatMessage } from './preview.js';
import { Ring } from './ring.js';

/** @typedef {ConsoleRecord & { order: number }} Kept */

const LONGEST_STACK = 4000;
/** @type {Record<string, ConsoleLevel>} */
const LEVELS = {
  debug: 'debug',
  log: 'log',
  dir: 'log',
  table: 'log',
  trace: 'log',
  info: 'info',
  warn: 'warning',
  error: 'error',
};

/** @type {Ring<Kept>} Kept apart, so that chatter cannot push an error out. */
const errors = new Ring(200);
/** @type {Ring<Kept>} */
const others = new Ring(1000);
/** @type {Kept | null} */
let last = null;
let order = 0;
/** Describing a proxy runs the page's code, which may log. */
let isDescribing = false;

export function recordConsole() {
  for (const [method, level] of Object.entries(LEVELS)) {
    const withStack = level === 'error' || level === 'warning' || method === 'trace';
    wrap(console, method, (original, self, args) => {
      log(level, args, withStack ? stackIn([...args, new Error()]) : undefined);
      return apply(original, self, args);
    });
  }
  wrap(console, 'assert', (original, self, args) => {
    if (!args[0]) log('error', ['Assertion failed:', ...args.slice(1)], stackIn([new Error()]));
    return apply(original, self, args);
  });
  addEventListener('error', event => {
    if (!(event instanceof ErrorEvent)) return;
    const place = event.filename && `at ${event.filename}:${event.lineno}:${event.colno}`;
    const values = event.error == null ? [event.message] : ['Uncaught', event.error];
    log('error', values, stackIn([event.error]) ?? (place || undefined));
  });
  addEventListener('unhandledrejection', ({ reason }) =>
    log('error', ['Uncaught (in promise)', reason], stackIn([reason])),
  );
  addEventListener('securitypolicyviolation', ({ disposition, effectiveDirective, blockedURI }) => {
    if (disposition !== 'enforce') return;
    log('error', [`Content Security Policy (${effectiveDirective}) blocked ${blockedURI}`]);
  });
}

/**
 * @param {ConsoleLevel} level
 * @param {unknown[]} values
 * @param {string} [stack]
 */
export function log(level, values, stack) {
  if (isDescribing) return;
  isDescribing = true;
  const text = formatMessage(values);
  isDescribing = false;
  if (last?.text === text && last.level === level && last.stack === stack) {
    last.count++;
    last.time = now();
    return;
  }
  last = { level, text, stack, count: 1, time: now(), order: order++ };
  (level === 'error' ? errors : others).add(last);
}

/**
 * @param {unknown[]} values
 * @returns {string | undefined} The frames of the first error among them that has any.
 */
export function stackIn(values) {
  for (const value of values) {
    try {
      const stack = value instanceof Error ? String(value.stack) : '';
      const start = stack.search(/^ {4}at /m);
      if (start >= 0) return startOf(stack.slice(start), LONGEST_STACK);
    } catch {
      // A revoked proxy has no stack to give.
    }
  }
  return undefined;
}

/** @param {{ since?: number, errorsOnly?: boolean }} wanted */
export function readConsole({ since = 0, errorsOnly }) {
  const records = [...errors.list(), ...(errorsOnly ? [] : others.list())];
  return {
    records: records.filter(({ time }) => time >= since).sort((a, b) => a.order - b.order),
    dropped: errors.dropped + (errorsOnly ? 0 : others.dropped),
  };
}

export function clearConsole() {
  errors.clear();
  others.clear();
  last = null;
}
