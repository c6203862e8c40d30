// Whether a row or a column that reads differently still shows the same record.

import { withoutNumbers } from '../strings.js';
import { isKey, piecesOf } from './pieces.js';

/**
 * What one record of a list reads as, and those around it.
 * @typedef {{ own: Reading, others: Reading[] }} Listed
 * @typedef {import('./row-text.js').Reading} Reading
 */

/**
 * @param {Listed} before
 * @param {Listed} now
 * @returns {boolean} Whether the rows around it read as they did, so that no data has moved along.
 */
export function isListUnchanged(before, now) {
  return readAlike(before.others, now.others, 'text');
}

/** @type {(before: Reading[], now: Reading[], part: 'text' | 'values') => boolean} */
function readAlike(before, now, part) {
  return before.length === now.length && before.every((each, at) => each[part] === now[at][part]);
}

/**
 * @param {Listed} rows
 * @returns {boolean} Whether only what their fields hold tells them apart, as with "Guest 1" and
 *   "Guest 2", whose numbers stay behind when the data moves.
 */
export function differOnlyInValues({ own, others }) {
  if (!own.values || /\d{3}/.test(own.caption)) return false;
  return others.some(other => withoutNumbers(other.caption) === withoutNumbers(own.caption));
}

/**
 * @param {Listed & { byValues: boolean }} before
 * @param {Listed} now
 */
export function isSameRow(before, now) {
  if (!before.byValues) return isSameRecord(before, now);
  /** @type {(reading: Reading) => Reading} */
  const unfilled = reading => ({ ...reading, text: reading.caption });
  const [old, current] = [before, now].map(({ own, others }) => ({
    own: unfilled(own),
    others: others.map(unfilled),
  }));
  return holdsSameValues(before, now) && isSameRecord(old, current);
}

/**
 * For rows that differ only in their values.
 * @param {Listed} before
 * @param {Listed} now
 */
function holdsSameValues(before, now) {
  if (before.own.values === now.own.values) return true;
  const isCleared = [now.own, ...now.others].every(({ values }) => !values.trim());
  if (isCleared && before.others.length === now.others.length) return true;
  if (!readAlike(before.others, now.others, 'values')) return false;
  // Changed in place: an amount or a choice may be, but not the words that it goes by.
  const key = piecesOf(before.own.words).find(isKey);
  return !key || piecesOf(now.own.words).includes(key);
}

/**
 * A quantity or a status may change. What set the row apart from its neighbours may not.
 * @param {Listed} before
 * @param {Listed} now
 * @returns {boolean}
 */
export function isSameRecord(before, now) {
  if (before.own.text === now.own.text) return true;
  const [old, current] = [before, now].map(({ own, others }) => ({
    own: piecesOf(own.text),
    others: others.map(other => piecesOf(other.text)),
  }));
  if (old.own.every(piece => current.own.includes(piece))) return true;

  // "Apples × 2" may become "Apples × 3", but "Item 5" beside "Item 6" is known by its number.
  const shapes = new Set(old.others.flat().map(withoutNumbers));
  /** @param {string} piece */
  const survives = piece => {
    if (current.own.includes(piece)) return true;
    const shape = withoutNumbers(piece);
    const isCount = shapes.size
      ? /\p{L}/u.test(shape) && !shapes.has(shape)
      : /[×x] ?#|# ?[×x]/.test(shape);
    return isCount && current.own.some(each => withoutNumbers(each) === shape);
  };
  // A bare number or status is free to change as long as the rows around it stay put.
  if (!old.own.some(isKey) && isListUnchanged(before, now)) return true;
  const keys = keysOf(old.own, old.others);
  if (old.others.length && isListUnchanged(before, now)) {
    // Edited in place, a row is known by its first key or by a number such as an order's.
    return survives(keys[0]) || keys.some(key => /\p{L}.*\d{3}|^#\d/u.test(key) && survives(key));
  }
  if (!survives(keys[0])) return false;
  // Its first key may be a row number or a status, which another record can have as well.
  const neighbourKeys = old.others.map(
    own => keysOf(own, [old.own, ...old.others.filter(each => each !== own)])[0],
  );
  const tookOver = neighbourKeys.some(key => current.own.includes(key) && !old.own.includes(key));
  const stayed = neighbourKeys.some(key => current.others.some(own => own.includes(key)));
  return !tookOver && (stayed || !old.others.length || keys.every(survives));
}

/**
 * @param {string[]} own
 * @param {string[][]} others
 * @returns {string[]} The pieces that best tell a row from the others, in reading order.
 */
function keysOf(own, others) {
  const unique = own.filter(piece => !others.some(other => other.includes(piece)));
  return [unique.filter(isKey), unique].find(keys => keys.length) ?? own;
}
