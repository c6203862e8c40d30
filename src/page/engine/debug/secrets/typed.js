// Finds what has been in a password field, under whatever name it is sent or logged.

import { readingsOf } from './escapes.js';

/** @typedef {import('./escapes.js').Span} Span */

export const SHORTEST_SECRET = 4;
/** The ellipsis of a text that was cut, perhaps in the middle of an escape or a character. */
const CUT = /(?:[%\\&]?(?<=[%\\&])[\w#%]{0,10}|[\ud800-\udbff\ufffd])?…/y;
const BASE64_END = /[a-z\d]?=*/iy;

/** @type {Set<string>} A form may be gone by the time its request is looked at. */
const secrets = new Set();
/** @type {Map<string, number | null>} For base64, how many characters before it hold some bits. */
const spellings = new Map();

/** @param {string} secret */
export function addTypedSecret(secret) {
  if (secrets.has(secret)) return;
  secrets.add(secret);
  /** @type {(spelling: string, lead: number | null) => unknown} */
  const add = (spelling, lead) =>
    spelling.length >= SHORTEST_SECRET && spellings.set(withSpaces(spelling), lead);
  // What looks like an escape in the secret is undone along with the real ones around it.
  for (const { text } of readingsOf(secret)) add(text, null);
  add(secret.trim(), null);
  const utf8 = Array.from(new TextEncoder().encode(secret), byte => String.fromCharCode(byte));
  for (const bytes of /[\u0100-\uffff]/.test(secret) ? [utf8.join('')] : [utf8.join(''), secret]) {
    // Base64 spells three bytes at a time, so what comes before, such as `user:`, shifts it.
    for (const shift of [0, 1, 2]) {
      const end = Math.floor(((shift + bytes.length) * 4) / 3);
      const own = btoa(' '.repeat(shift) + bytes).slice(Math.ceil((shift * 4) / 3), end);
      add(own, Math.sign(shift));
      add(own.replaceAll('+', '-').replaceAll('/', '_'), Math.sign(shift));
    }
  }
}

/** @param {string} text A form spells a space as `+`, so the two count as the same. */
function withSpaces(text) {
  return text.replaceAll('+', ' ');
}

/**
 * @param {string} reading
 * @returns {Span[]} Whole secrets, and the start of one where the text was cut.
 */
export function typedSecretsIn(reading) {
  if (!spellings.size) return [];
  const text = withSpaces(reading);
  /** @type {Span[]} */
  const spans = [];
  for (const [spelling, lead] of spellings) {
    const head = spelling.slice(0, SHORTEST_SECRET);
    for (let start = text.indexOf(head); start >= 0;) {
      let end = start + head.length;
      while (end - start < spelling.length && text[end] === spelling[end - start]) end++;
      const isWhole = end - start === spelling.length;
      CUT.lastIndex = BASE64_END.lastIndex = end;
      if (isWhole && lead !== null && BASE64_END.test(text)) {
        spans.push([Math.max(0, start - lead), BASE64_END.lastIndex]);
      } else if (isWhole) spans.push([start, end]);
      else if (CUT.test(text)) spans.push([start, CUT.lastIndex - 1]);
      start = text.indexOf(head, isWhole ? end : start + 1);
    }
  }
  return spans;
}
