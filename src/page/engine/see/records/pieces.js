// The pieces of a record's text, and which of them can say what record it is.

import { squeeze } from '../strings.js';

/** In a short list a status may be the first thing that sets a row apart, yet it names no record. */
const STATUS =
  /^(open|closed|new|done|to ?do|pending|(in)?active|draft|sent|(un)?(paid|read|saved)|on|off|on ?line|offline|ready|idle|running|queued|failed|passed|complete|in progress|completed|shipped|approved|rejected|(en|dis)abled)$/i;

/**
 * @param {string} text
 * @returns {string[]}
 */
export function piecesOf(text) {
  return text
    .split(/[\n()[\]·•|—▲▼↑↓]|[:,] | [-–] /)
    .map(squeeze)
    .filter(Boolean);
}

/** @param {string} piece */
export function isKey(piece) {
  return isTelling(piece) && !STATUS.test(piece);
}

/** @param {string} text A word or a long number, unlike a count, a price or a row number. */
export function isTelling(text) {
  return /\p{L}|(?<![\d.,$€£])\d{3,}(?![\d.,])/u.test(text);
}
