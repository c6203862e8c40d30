// Hides credentials in what the recorder kept, before it leaves the page.

import { isTag } from '../dom.js';
import { isSecretField } from '../see/secrets.js';

const HIDDEN = '***';
const SHORTEST_SECRET = 4;
const SECRET_NAME =
  /pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd|pin|otp|cvv|cvc|jwt|sig|sid|auth)$|secret|token(?!s|_?(?:type|count))|authorization|cookie|credential|signature|(?:api|access|private|subscription)[-_]?key|session[-_]?(?:id|key)?$|card[-_]?number|[cx]srf/i;
/** A name before `:` or `=`, in JSON (also inside a string), a form, a query or a logged object. */
const NAME = /(?<![\w%.[\]-])([\w%.[\]-]{1,64})(\\?["']?)(=|\s{0,8}:\s{0,8})/g;
const QUOTED_VALUE = /\\"(?:(?!\\").)*(?:\\")?|"(?:[^"\\]|\\.)*"?|'[^']*'?|\[[^\]]*\]?/y;
const FORM_VALUE = /[^&\s"'#;]+/y;
const JSON_NUMBER = /\d+/y;
const BARE_TOKEN = /[\w.~+/=-]*\d[\w.~+/=-]*/y;
const SENTENCE = /^\[?\s*\\?"(?!Bearer |Basic |Token )\p{L}+ [\p{L}\d]/u;
const KNOWN_SHAPES =
  /(?<=\b(?:Bearer|Basic) )[\w.~+/=-]{12,}|(?<![\w-])eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|(?<=:\/\/[^\s/:@]{1,64}:)[^\s/@]+(?=@)/g;

/** @type {Set<string>} A form may be gone by the time its request is looked at. */
const typedSecrets = new Set();

/** @param {ParentNode[]} roots */
export function rememberSecrets(roots) {
  for (const root of roots) {
    for (const field of root.querySelectorAll('input')) remember(field);
  }
}

/** @param {HTMLInputElement} field */
function remember(field) {
  if (field.value.length < SHORTEST_SECRET || !isSecretField(field)) return;
  typedSecrets.add(field.value).add(encodeURIComponent(field.value.toWellFormed()));
}

/**
 * One action may fill a form and send it, after which the page empties it.
 * @param {Document} page
 * @param {AbortSignal} signal
 */
export function rememberSentSecrets(page, signal) {
  /** @param {Event} event */
  const onLeaving = event => {
    const field = /** @type {Node} */ (event.composedPath()[0]);
    const isDone = event.type !== 'keydown' || /** @type {KeyboardEvent} */ (event).key === 'Enter';
    if (isDone && isTag(field, 'input')) remember(field);
  };
  for (const type of ['change', 'focusout', 'keydown']) {
    page.addEventListener(type, onLeaving, { capture: true, signal });
  }
}

/**
 * @param {string} text A message, an address or a body, which may be cut anywhere.
 * @returns {string}
 */
export function mask(text) {
  return maskUnless(text, () => false);
}

/**
 * @param {string} body
 * @returns {string} With what the server says of a field, as in `"password": "is too short"`.
 */
export function maskErrorBody(body) {
  return maskUnless(body, value => SENTENCE.test(value));
}

/**
 * @param {string} text
 * @param {(value: string) => boolean} isHarmless
 */
function maskUnless(text, isHarmless) {
  let masked = maskNamedValues(text.replace(KNOWN_SHAPES, HIDDEN), isHarmless);
  const longestFirst = [...typedSecrets].sort((a, b) => b.length - a.length);
  for (const secret of longestFirst) masked = masked.replaceAll(secret, HIDDEN);
  return masked.toWellFormed();
}

/**
 * @param {string} text
 * @param {(value: string) => boolean} isHarmless
 */
function maskNamedValues(text, isHarmless) {
  let masked = '';
  let copied = 0;
  for (const { 0: whole, 1: name, 2: quote, 3: sign, index } of text.matchAll(NAME)) {
    if (index < copied || !SECRET_NAME.test(name.replace(/(?:\]|%5D)$/, ''))) continue;
    const start = index + whole.length;
    // In prose, such as "Invalid token: expired", only something that looks like a key is hidden.
    const unquoted = sign === '=' ? FORM_VALUE : quote ? JSON_NUMBER : BARE_TOKEN;
    const value = matchAt(QUOTED_VALUE, text, start) ?? matchAt(unquoted, text, start);
    if (!value || isHarmless(value)) continue;
    const mark = /^\\?["']/.exec(value)?.[0] ?? '';
    masked += text.slice(copied, start) + mark + HIDDEN + mark;
    copied = start + value.length;
  }
  return masked + text.slice(copied);
}

/**
 * @param {RegExp} sticky
 * @param {string} text
 * @param {number} index
 */
function matchAt(sticky, text, index) {
  sticky.lastIndex = index;
  return sticky.exec(text)?.[0];
}

/**
 * @param {[string, string]} header
 * @returns {[string, string]}
 */
export function maskHeader([name, value]) {
  return [name, SECRET_NAME.test(name) || /-key$/.test(name) ? HIDDEN : mask(value)];
}
