// Console arguments as text, made at once because objects change later. No getter is run.

import { shortened } from './natives.js';

const LONGEST_MESSAGE = 2000;
const LONGEST_INNER_STRING = 200;
const MOST_ITEMS = 20;
const DEEPEST = 3;
const MOST_CAUSES = 8;

/**
 * @param {unknown[]} values The arguments of a console call, with its `%s` directives.
 * @returns {string}
 */
export function formatMessage(values) {
  const rest = values.slice(1, 50);
  let text = values.length ? show(values[0]) : '';
  if (typeof values[0] === 'string' && rest.length && text.includes('%')) {
    text = text.replace(/%[sdifoOc]/g, directive => {
      if (!rest.length) return directive;
      const value = rest.shift();
      return directive === '%c' ? '' : show(value);
    });
  }
  for (const value of rest) text += ` ${show(value)}`;
  return shortened(text, LONGEST_MESSAGE);
}

/** @param {unknown} value */
function show(value) {
  if (typeof value === 'string') return value.slice(0, LONGEST_MESSAGE + 1);
  try {
    return preview(value, 0, { values: 200 });
  } catch {
    // A revoked proxy, or a window of another origin.
    return '[unreadable]';
  }
}

/**
 * @param {any} value
 * @param {number} depth
 * @param {{ values: number }} budget
 * @returns {string}
 */
function preview(value, depth, budget) {
  budget.values--;
  if (typeof value === 'string') {
    const more = value.length > LONGEST_INNER_STRING ? '…' : '';
    return `"${value.slice(0, LONGEST_INNER_STRING).replaceAll('"', '\\"')}${more}"`;
  }
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value !== 'object' || value === null) return String(value);
  const type = Object.getPrototypeOf(value)?.constructor?.name ?? 'Object';
  // The usual kinds come first, as the checks for the others are slow.
  if (type === 'Object') return `{${listOf(Object.keys(value), depth, budget, value)}}`;
  if (Array.isArray(value)) return `[${listOf(value, depth, budget)}]`;
  if (value instanceof Error) return withCauses(value, depth, budget);
  if (value instanceof Element) return `<${value.localName}>`;
  if (value instanceof Date || value instanceof RegExp || value instanceof URL) return `${value}`;
  if (ArrayBuffer.isView(value)) return `${type}(${value.byteLength} bytes)`;
  if (value instanceof Set) return `${type} {${listOf(value, depth, budget)}}`;
  const keys = value instanceof Map ? value.keys() : Object.keys(value);
  return `${type} {${listOf(keys, depth, budget, value)}}`;
}

/**
 * The last cause says the most, so a chain does not count as depth.
 * @param {Error} error
 * @param {number} depth
 * @param {{ values: number }} budget
 * @param {Error[]} [effects] The errors that it has caused.
 * @returns {string}
 */
function withCauses(error, depth, budget, effects = []) {
  let text = `${error.name}: ${error.message}`;
  const members = Object.getOwnPropertyDescriptor(error, 'errors')?.value;
  if (Array.isArray(members)) text = `${text.trimEnd()} [${listOf(members, depth, budget)}]`;
  const cause = Object.getOwnPropertyDescriptor(error, 'cause')?.value;
  const chain = [...effects, error];
  if (cause == null || chain.includes(cause)) return text;
  text += '; caused by ';
  if (chain.length > MOST_CAUSES || budget.values-- <= 0) return `${text}…`;
  if (cause instanceof Error) return text + withCauses(cause, depth, budget, chain);
  return text + preview(cause, depth, budget);
}

/**
 * @param {Iterable<any>} items
 * @param {number} depth
 * @param {{ values: number }} budget
 * @param {object} [owner] The map or object whose keys `items` are.
 */
function listOf(items, depth, budget, owner) {
  let text = '';
  let count = 0;
  for (const item of items) {
    if (count) text += ', ';
    if (depth === DEEPEST || count++ === MOST_ITEMS || budget.values <= 0) return `${text}…`;
    text += owner ? entry(owner, item, depth + 1, budget) : preview(item, depth + 1, budget);
  }
  return text;
}

/** @type {(owner: object, key: any, depth: number, budget: { values: number }) => string} */
function entry(owner, key, depth, budget) {
  const held =
    owner instanceof Map ? { value: owner.get(key) } : Object.getOwnPropertyDescriptor(owner, key);
  const name = typeof key === 'object' ? '{…}' : String(key);
  return `${name}: ${held && 'value' in held ? preview(held.value, depth, budget) : '(getter)'}`;
}
