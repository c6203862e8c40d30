// Hides credentials in what the recorder kept, before it leaves the page.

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
const KNOWN_SHAPES =
  /(?<=\b(?:Bearer|Basic) )[\w.~+/=-]{12,}|(?<![\w-])eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|(?<=:\/\/[^\s/:@]{1,64}:)[^\s/@]+(?=@)/g;

/** @type {Set<string>} A form may be gone by the time its request is looked at. */
const typedSecrets = new Set();

/** @param {ParentNode[]} roots */
export function rememberSecrets(roots) {
  for (const root of roots) {
    for (const field of root.querySelectorAll('input')) {
      if (field.value.length < SHORTEST_SECRET || !isSecretField(field)) continue;
      typedSecrets.add(field.value).add(encodeURIComponent(field.value.toWellFormed()));
    }
  }
}

/**
 * @param {string} text A message, an address or a body, which may be cut anywhere.
 * @returns {string}
 */
export function mask(text) {
  let masked = maskNamedValues(text.replace(KNOWN_SHAPES, HIDDEN));
  const longestFirst = [...typedSecrets].sort((a, b) => b.length - a.length);
  for (const secret of longestFirst) masked = masked.replaceAll(secret, HIDDEN);
  return masked.toWellFormed();
}

/** @param {string} text */
function maskNamedValues(text) {
  let masked = '';
  let copied = 0;
  for (const { 0: whole, 1: name, 2: quote, 3: sign, index } of text.matchAll(NAME)) {
    if (index < copied || !SECRET_NAME.test(name.replace(/(?:\]|%5D)$/, ''))) continue;
    const start = index + whole.length;
    // In prose, such as "Invalid token: expired", only something that looks like a key is hidden.
    const unquoted = sign === '=' ? FORM_VALUE : quote ? JSON_NUMBER : BARE_TOKEN;
    const value = matchAt(QUOTED_VALUE, text, start) ?? matchAt(unquoted, text, start);
    if (!value) continue;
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
