// Runs the caller's script in the page's own world and reports its value as JSON.

import { DOCUMENT_ID } from '../shared/identity.js';
import { toJson } from '../shared/json.js';

const DEEPEST = 200;

/**
 * @param {string} message JSON of `{ document, expires, source }`.
 * @param {() => unknown} [compiled] The script as a function, for pages whose policy forbids `eval`.
 * @returns {Promise<string>}
 */
export async function evaluate(message, compiled) {
  const { document: expected, expires, source } = JSON.parse(message);
  if (expected !== DOCUMENT_ID || performance.now() > expires) return '"undelivered"';
  if (!compiled && !mayCompile()) return '"forbidden"';
  try {
    const value = await (compiled ?? compile(source))();
    return value === undefined ? '"undefined"' : toJson({ value: plain(value, []) });
  } catch (thrown) {
    return toJson({ threw: thrown instanceof Error ? String(thrown) : toJson(plain(thrown, [])) });
  }
}

function mayCompile() {
  try {
    return Boolean(new Function(''));
  } catch {
    return false;
  }
}

/**
 * Takes an expression, statements (whose last value counts), or a body with `return` or `await`.
 * Only parsing is ever tried twice.
 * @param {string} source
 * @returns {() => unknown}
 */
function compile(source) {
  const asExpression = parse(`return (async () => (${source.replace(/;\s*$/, '')}\n))()`);
  if (asExpression && !/^\s*(async\s+)?(function|class)\b/.test(source)) return asExpression;
  // A static block allows what a script allows, and neither `return` nor `await`.
  if (parse(`class Script { static {${source}\n} }`)) return () => (0, eval)(source);
  if (asExpression) return asExpression;
  return withLastValue(source) ?? (() => new Function(`return (async () => {${source}\n})()`)());
}

/**
 * @param {string} source Statements that use `await` or `return`.
 * @returns {(() => unknown) | null} Them, returning their last expression, if they end in one.
 */
function withLastValue(source) {
  const body = source.replace(/[;\s]+$/, '');
  const split = Math.max(body.lastIndexOf(';'), body.lastIndexOf('\n')) + 1;
  const [before, last] = [body.slice(0, split), body.slice(split)];
  if (!parse(`async () => {${before}\n}`)) return null;
  return parse(`return (async () => {${before}\n;return (${last}\n)})()`);
}

/**
 * @param {string} body
 * @returns {(() => unknown) | null}
 */
function parse(body) {
  try {
    return /** @type {() => unknown} */ (new Function(body));
  } catch {
    return null;
  }
}

/**
 * @param {any} value
 * @param {unknown[]} ancestors
 * @returns {unknown} Something that JSON can hold, in place of nodes, maps, cycles and the like.
 */
function plain(value, ancestors) {
  if (typeof value === 'string') return value.toWellFormed();
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (value == null || typeof value === 'boolean') return value ?? null;
  if (typeof value !== 'object' || value instanceof Error || value instanceof RegExp) {
    return String(value).toWellFormed();
  }
  if (value.window === value) return '[Window]';
  if (typeof value.nodeType === 'number' && typeof value.cloneNode === 'function') {
    return `[${value.nodeName.toLowerCase()}${typeof value.id === 'string' && value.id ? '#' + value.id : ''}]`;
  }
  if (ancestors.includes(value)) return '[Circular]';
  if (ancestors.length > DEEPEST) return '[Too deep]';
  const path = [...ancestors, value];
  if (typeof value[Symbol.iterator] === 'function')
    return [...value].map(item => plain(item, path));
  if (typeof value.toJSON === 'function') return plain(value.toJSON(), path);
  const defined = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(defined.map(([key, item]) => [key, plain(item, path)]));
}
