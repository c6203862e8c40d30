// The record that a control belongs to: the text of its row, and of the rows around it.
// Index-keyed and virtualised lists keep their elements and swap the data in them, so only the
// text can tell whether a Delete button still deletes the same thing.

import { flatContains, flatParent, isElement } from '../dom.js';
import { oncePerPass } from './pass.js';
import { LONGEST_PIECE, readNodes, readRow } from './row-text.js';
import { nodesIn, runOf } from './runs.js';
import { squeeze, withoutNumbers } from './strings.js';

const MOST_LEVELS = 14;
/** How deep a control may lie in its cell of a row that has no element. */
const MOST_CELL_LEVELS = 3;
/** Rows on each side that a row is compared with. */
const REACH = 2;
/** In a short list a status may be the first thing that sets a row apart, yet it names no record. */
const STATUS =
  /^(open|closed|new|done|to ?do|pending|(in)?active|draft|sent|(un)?(paid|read)|on|off|on ?line|offline|ready|idle|running|queued|failed|passed|complete|in progress|completed|shipped|approved|rejected|(en|dis)abled)$/i;

/**
 * Holds no element, so that it keeps none alive.
 * @typedef {object} RowRecord
 * @property {number} levels How far above the control its row is.
 * @property {import('./runs.js').Run} [run] Given if that element is only one cell of the row.
 * @property {boolean} bare The row shows nothing but the control's own name.
 * @property {string} text A line for each piece of the row's text.
 * @property {string[]} others The same for the rows around it.
 */

/**
 * @param {Element} element
 * @param {string} name
 * @returns {RowRecord | null} Null for an element that is in no list.
 */
export function recordOf(element, name) {
  /** @type {RowRecord[]} Rows that will do if there is no clearer one further out. */
  const doubtful = [];
  /** @type {Element | null} */
  let row = element;
  for (let levels = 0; row && levels < MOST_LEVELS; levels++, row = flatParent(row)) {
    const flat = levels < MOST_CELL_LEVELS && flatRecord(row, levels, name);
    if (flat) return flat;
    const kind = rowKind(row);
    if (!kind) continue;
    const { text, onlyValues } = readRow(row);
    // The fields of a form are alike too, and what they hold may change freely.
    const twin = kind === 'marked' && !onlyValues ? 'same' : twinBeside(row, element);
    if (!twin || (onlyValues && twin !== 'same')) continue;
    const rest = withoutName(text, name);
    const record = { levels, bare: !rest, text, others: textsAround(row) };
    if (twin === 'same' && isTelling(rest)) return record;
    doubtful.push(record);
  }
  return doubtful.find(record => !record.bare) ?? doubtful[0] ?? null;
}

/**
 * @param {Element} cell
 * @param {number} levels
 * @param {string} name
 * @returns {RowRecord | null} Null unless it holds only controls, and its row is the cells beside it.
 */
function flatRecord(cell, levels, name) {
  if (/^(td|th)$/.test(cell.localName) || cell.childElementCount > MOST_CELL_LEVELS) return null;
  if (!cell.previousElementSibling && !cell.nextElementSibling) return null;
  const { text, onlyButtons, whole } = readRow(cell);
  if (!whole || (!onlyButtons && withoutName(text, name))) return null;
  const run = runOf(cell, cellKind);
  const record = run && { levels, run, bare: false, ...readRun(cell, run) };
  return record && isTelling(withoutName(record.text, name)) ? record : null;
}

/** @param {Element} cell */
function cellKind(cell) {
  const label =
    labelOf(cell).trim() || cell.getAttribute('aria-label') || withoutNumbers(cell.innerHTML);
  return [cell.classList[0], cell.childElementCount, label].join();
}

/**
 * @param {Element} cell
 * @param {import('./runs.js').Run} run
 */
function readRun(cell, run) {
  /** @param {number} rows */
  const textAt = rows => readNodes(nodesIn(cell, run, rows)).text;
  return { text: textAt(0), others: [-1, -REACH, 1, REACH].map(textAt).filter(Boolean) };
}

/** @type {(text: string, name: string) => string} */
function withoutName(text, name) {
  return (name ? text.replace(name.slice(0, LONGEST_PIECE), '') : text).trim();
}

/**
 * @param {Element} element
 * @param {RowRecord} earlier
 * @returns {RowRecord} What that same row shows now, even if it no longer looks like one of a list.
 */
export function recordAgain(element, earlier) {
  const row = rowOf(element, earlier);
  if (earlier.run) return { ...earlier, ...readRun(row, earlier.run) };
  return { ...earlier, text: readRow(row).text, others: textsAround(row) };
}

/**
 * @param {Element} element
 * @param {RowRecord} record
 * @param {Element} other
 * @returns {boolean} Whether `other` is in the row of `element`.
 */
export function sharesRow(element, record, other) {
  const row = rowOf(element, record);
  const parts = record.run ? nodesIn(row, record.run).filter(isElement) : [row];
  return parts.some(part => flatContains(part, other));
}

/**
 * @param {Element} element
 * @param {RowRecord} record
 */
function rowOf(element, { levels }) {
  let row = element;
  for (let level = 0; level < levels; level++) row = flatParent(row) ?? row;
  return row;
}

/**
 * @param {RowRecord} record
 * @returns {boolean} Whether the control is the row itself.
 */
export function isWholeRow({ levels, run }) {
  return levels === 0 && !run;
}

/**
 * @param {RowRecord} before
 * @param {RowRecord} now
 * @returns {boolean} Whether the rows around it read as they did, so that no data has moved along.
 */
export function isListUnchanged(before, now) {
  return before.others.join('\0') === now.others.join('\0');
}

/**
 * A quantity or a status may change. What set the row apart from its neighbours may not.
 * @param {RowRecord} before
 * @param {RowRecord} now
 * @returns {boolean}
 */
export function isSameRecord(before, now) {
  if (before.text === now.text) return true;
  const [old, current] = [before, now].map(({ text, others }) => ({
    own: piecesOf(text),
    others: others.map(piecesOf),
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
 * @param {string} text
 * @returns {string[]}
 */
export function piecesOf(text) {
  return text
    .split(/[\n()[\]·•|—]|[:,] | [-–] /)
    .map(squeeze)
    .filter(Boolean);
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

/** @param {string} piece */
function isKey(piece) {
  return isTelling(piece) && !STATUS.test(piece);
}

/** @param {string} text A word or a long number, unlike a count, a price or a row number. */
function isTelling(text) {
  return /\p{L}|(?<![\d.,$€£])\d{3,}(?![\d.,])/u.test(text);
}

/** `marked` says in its markup that it is a row; `alike` is built like the element beside it. */
const rowKind = oncePerPass((/** @type {Element} */ element) => {
  const tag = element.localName;
  if (tag === 'li' || tag === 'tr') return 'marked';
  if (/^(row|listitem|option|treeitem)$/.test(element.getAttribute('role') ?? '')) return 'marked';
  if (/^(td|th|body|html)$/.test(tag) || !siblingsLike(element).length) return null;
  return readRow(element).whole ? 'alike' : null;
});

/**
 * @param {Element} row
 * @param {Element} element
 * @returns {'same' | 'other' | null} Whether a row beside it has a control of the same kind, and
 *   whether that has the same label. Two plain wrappers with different controls are no list.
 */
function twinBeside(row, element) {
  if (element.getRootNode() !== row.getRootNode()) return 'same';
  const siblings = siblingsLike(row).filter(sibling => readRow(sibling).whole);
  const twins =
    row === element
      ? siblings
      : siblings.flatMap(sibling => controlsIn(sibling).get(element.localName) ?? []);
  if (twins.some(twin => labelOf(twin) === labelOf(element))) return 'same';
  const isList = row === element || siblings.length > 1 || row.hasAttribute('class');
  return twins.length && isList ? 'other' : null;
}

const controlsIn = oncePerPass((/** @type {Element} */ row) =>
  Map.groupBy(row.querySelectorAll('*'), each => each.localName),
);

const labelOf = oncePerPass((/** @type {Element} */ element) => {
  if (element.localName !== 'input') return withoutNumbers(element.textContent);
  const names = ['type', 'name', 'id', 'aria-label', 'placeholder'];
  return withoutNumbers(names.map(name => element.getAttribute(name)).join());
});

const siblingsLike = oncePerPass((/** @type {Element} */ row) => {
  const alike = [];
  for (const side of /** @type {const} */ (['previousElementSibling', 'nextElementSibling'])) {
    let sibling = row[side];
    for (let step = 0; sibling && step < REACH; step++, sibling = sibling[side]) {
      if (isBuiltAlike(row, sibling)) alike.push(sibling);
    }
  }
  return alike;
});

/**
 * @param {Element} row
 * @param {Element} other
 * @returns {boolean}
 */
export function isBuiltAlike(row, other) {
  const tag = row.localName;
  if (tag !== other.localName) return false;
  if (tag === 'li' || tag === 'tr') return true;
  const [own, others] = [row.getAttribute('class') ?? '', other.getAttribute('class') ?? ''];
  if (!own !== !others) return row.childElementCount === other.childElementCount;
  // Further classes often stand for a state, such as `odd` or `selected`.
  return own === others || kindOfClass(own) === kindOfClass(others);
}

/** @param {string} classes Such as `odd row` or `post-12`. */
function kindOfClass(classes) {
  const rest = classes.replace(/(^| )(is-)?(odd|even|selected|active|first|last)(?= |$)/g, '');
  return withoutNumbers(rest.trim().split(' ', 1)[0]);
}

const textsAround = oncePerPass((/** @type {Element} */ row) =>
  siblingsLike(row).map(sibling => readRow(sibling).text),
);
