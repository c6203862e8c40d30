// The record that a control belongs to: the text of its row, and of the rows around it.
// Index-keyed and virtualised lists keep their elements and swap the data in them, so only the
// text can tell whether a Delete button still deletes the same thing.

import { firstChildOf, flatParent, isElement, isTag, nextSiblingOf } from '../dom.js';
import { oncePerPass } from './pass.js';
import { isSecretField } from './secrets.js';
import { squeeze, withoutNumbers } from './strings.js';

const MOST_LEVELS = 14;
const MOST_ELEMENTS = 150;
const MOST_CHARACTERS = 400;
/** Rows on each side that a row is compared with. */
const REACH = 2;
/** In a short list a status may be the first thing that sets a row apart, yet it names no record. */
const STATUS =
  /^(open|closed|new|done|to ?do|pending|(in)?active|draft|sent|(un)?(paid|read)|on|off|on ?line|offline|ready|idle|running|queued|failed|passed|complete|in progress|completed|shipped|approved|rejected|(en|dis)abled)$/i;

/**
 * Holds no element, so that it keeps none alive.
 * @typedef {object} RowRecord
 * @property {number} levels How far above the control its row is.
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
    const kind = rowKind(row);
    if (!kind) continue;
    const { text, onlyValues } = readRow(row);
    // The fields of a form are alike too, and what they hold may change freely.
    const twin = kind === 'marked' && !onlyValues ? 'same' : twinBeside(row, element);
    if (!twin || (onlyValues && twin !== 'same')) continue;
    const rest = (name ? text.replace(name, '') : text).trim();
    const record = { levels, bare: !rest, text, others: textsAround(row) };
    if (twin === 'same' && isTelling(rest)) return record;
    doubtful.push(record);
  }
  return doubtful.find(record => !record.bare) ?? doubtful[0] ?? null;
}

/**
 * @param {Element} element
 * @param {RowRecord} earlier
 * @returns {RowRecord} What that same row shows now, even if it no longer looks like one of a list.
 */
export function recordAgain(element, earlier) {
  const row = rowOf(element, earlier);
  return { ...earlier, text: readRow(row).text, others: textsAround(row) };
}

/**
 * @param {Element} element
 * @param {RowRecord} record
 * @returns {Element}
 */
export function rowOf(element, { levels }) {
  let row = element;
  for (let level = 0; level < levels; level++) row = flatParent(row) ?? row;
  return row;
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
  return own === others || own.split(' ', 1)[0] === others.split(' ', 1)[0];
}

const textsAround = oncePerPass((/** @type {Element} */ row) =>
  siblingsLike(row).map(sibling => readRow(sibling).text),
);

/** Buttons say what can be done and not to what, so they count only where there is nothing else. */
const readRow = oncePerPass((/** @type {Element} */ row) => {
  const read = { text: '', buttons: '', values: '' };
  let elementsLeft = MOST_ELEMENTS;
  /**
   * @param {Node} parent
   * @param {'text' | 'buttons'} into
   */
  const collect = (parent, into) => {
    for (let node = firstChildOf(parent); node && elementsLeft > 0; node = nextSiblingOf(node)) {
      if (isElement(node)) enter(node, into);
      else if (node.nodeType === Node.TEXT_NODE) read[into] += node.nodeValue;
    }
  };
  /**
   * @param {Element} element
   * @param {'text' | 'buttons'} outer
   */
  const enter = (element, outer) => {
    elementsLeft--;
    const tag = element.localName;
    if (/^(script|style|select|textarea|svg)$/.test(tag)) return;
    if (tag === 'input') {
      const holdsText = isTag(element, 'input') && /^(text|email|url|tel)$/.test(element.type);
      if (holdsText && !isSecretField(element)) read.values += `\n${element.value}`;
      return;
    }
    const into = tag === 'button' ? 'buttons' : outer;
    read[into] += '\n';
    if (element.shadowRoot) collect(element.shadowRoot, into);
    collect(element, into);
    read[into] += '\n';
  };
  enter(row, 'text');
  const all = (read.text + read.values).trim() || read.buttons.trim();
  const text = all
    .slice(0, 10 * MOST_CHARACTERS)
    .replace(/\n\s+/g, '\n')
    .slice(0, MOST_CHARACTERS);
  return {
    text,
    whole: elementsLeft > 0,
    onlyValues: /\S/.test(read.values) && !/\S/.test(read.text),
  };
});
