// Console arguments as text, made at once because objects change later. No getter is run.

import { startOf } from './natives.js';

const LONGEST_MESSAGE = 2000;
const LONGEST_INNER_STRING = 200;
const MOST_ITEMS = 20;
const DEEPEST = 3;

/**
 * @param {unknown[]} values The arguments of a console call, with its `%s` directives.
 * @returns {string}
 */
export function formatMessage(values) {
  const rest = values.slice(1, 50);
  let text = values.length ? show(values[0]) : '';
  if (typeof values[0] === 'string' && rest.length) {
    text = text.replace(/%[sdifoOc]/g, directive => {
      if (!rest.length) return directive;
      const value = rest.shift();
      return directive === '%c' ? '' : show(value);
    });
  }
  for (const value of rest) text += ` ${show(value)}`;
  return text.length > LONGEST_MESSAGE ? `${startOf(text, LONGEST_MESSAGE)}…` : text;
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
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (value instanceof Element) return `<${value.localName}>`;
  if (value instanceof Date || value instanceof RegExp || value instanceof URL) return `${value}`;
  const type = Object.getPrototypeOf(value)?.constructor?.name ?? 'Object';
  if (ArrayBuffer.isView(value)) return `${type}(${value.byteLength} bytes)`;
  const [open, close] = Array.isArray(value) ? '[]' : [type === 'Object' ? '{' : `${type} {`, '}'];
  const items = [];
  for (const [key, item] of entriesOf(value)) {
    if (depth === DEEPEST || items.length === MOST_ITEMS || budget.values <= 0) {
      items.push('…');
      break;
    }
    const prefix = key === undefined ? '' : `${String(key)}: `;
    items.push(prefix + ('value' in item ? preview(item.value, depth + 1, budget) : '(getter)'));
  }
  return open + items.join(', ') + close;
}

/**
 * @param {object} value
 * @returns {Generator<[unknown, PropertyDescriptor]>}
 */
function* entriesOf(value) {
  if (Array.isArray(value) || value instanceof Set) {
    for (const item of value) yield [undefined, { value: item }];
  } else if (value instanceof Map) {
    for (const [key, item] of value) yield [typeof key === 'object' ? '{…}' : key, { value: item }];
  } else {
    for (const key of Object.keys(value))
      yield [key, Object.getOwnPropertyDescriptor(value, key) ?? {}];
  }
}
