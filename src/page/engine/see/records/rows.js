// The record that a control belongs to: the text of its row, and of the rows around it.
// Index-keyed and virtualised lists keep their elements and swap the data in them, so only the
// text can tell whether a Delete button still deletes the same thing.

import { flatAncestor, flatContains, flatParent, isElement } from '../../dom.js';
import { oncePerPass } from '../pass.js';
import { withoutNumbers } from '../strings.js';
import { isTelling } from './pieces.js';
import { LONGEST_PIECE, readNodes, readRow, valuesIn } from './row-text.js';
import { nodesIn, runOf } from './runs.js';
import { differOnlyInValues } from './sameness.js';

const MOST_LEVELS = 14;
/** How deep a control may lie in its cell of a row that has no element. */
const MOST_CELL_LEVELS = 3;
/** Rows on each side that a row is compared with. */
const REACH = 2;

/**
 * Holds no element, so that it keeps none alive.
 * @typedef {object} RowRecord
 * @property {number} levels How far above the control its row is.
 * @property {import('./runs.js').Run} [run] Given if that element is only one cell of the row.
 * @property {boolean} bare The row shows nothing but the control's own name.
 * @property {boolean} sure The rows beside it have the same control, and it reads as a record.
 * @property {boolean} byValues Only what its fields hold sets it apart.
 * @property {import('./row-text.js').Reading} own
 * @property {import('./row-text.js').Reading[]} others The rows around it.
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
    const own = readRow(row);
    const onlyValues = own.words !== '' && !own.caption;
    // The fields of a form are alike too, and what they hold may change freely.
    const twin = kind === 'marked' && !onlyValues ? 'same' : twinBeside(row, element);
    if (!twin || (onlyValues && twin !== 'same')) continue;
    const rest = withoutName(own.text, name);
    const others = rowsAround(row);
    const byValues = twin === 'same' && differOnlyInValues({ own, others });
    const isRow = twin === 'same' && isTelling(rest);
    // A field and its label may as well be one of a form's.
    const sure = isRow && (!own.values || byValues || withoutName(own.caption, name) !== '');
    const record = { levels, bare: !rest && !byValues, sure, byValues, own, others };
    if (isRow) return record;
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
  if (!run) return null;
  const rows = readRun(cell, run);
  const sure = isTelling(withoutName(rows.own.text, name));
  const byValues = differOnlyInValues(rows);
  return sure || byValues ? { levels, run, bare: false, sure, byValues, ...rows } : null;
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
  const readAt = rows => readNodes(nodesIn(cell, run, rows));
  const others = [-1, -REACH, 1, REACH].map(readAt).filter(other => other.text);
  return { own: readAt(0), others };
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
  const row = flatAncestor(element, earlier.levels);
  if (earlier.run) return { ...earlier, ...readRun(row, earlier.run) };
  return { ...earlier, own: readRow(row), others: rowsAround(row) };
}

/**
 * @param {Element} element
 * @param {RowRecord} record
 * @returns {boolean} False only if the fields of its row, and of those around it, hold what they did.
 */
export function haveValuesChanged(element, { levels, run, own, others }) {
  if (run) return true;
  const row = flatAncestor(element, levels);
  const before = [own, ...others].map(({ values }) => values);
  return [row, ...siblingsLike(row)].map(valuesIn).join('\0') !== before.join('\0');
}

/**
 * @param {Element} element
 * @param {RowRecord} record
 * @param {Element} other
 * @returns {boolean} Whether `other` is in the row of `element`.
 */
export function sharesRow(element, record, other) {
  const row = flatAncestor(element, record.levels);
  const parts = record.run ? nodesIn(row, record.run).filter(isElement) : [row];
  return parts.some(part => flatContains(part, other));
}

/**
 * @param {RowRecord} record
 * @returns {boolean} Whether the control is the row itself.
 */
export function isWholeRow({ levels, run }) {
  return levels === 0 && !run;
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
  // An id may be made up for each row, as React's are.
  const names = ['name', 'aria-label', 'placeholder'].map(name => element.getAttribute(name));
  const label = names.join('') || (/[:«_]r\w+[:»_]/.test(element.id) ? '' : element.id);
  return withoutNumbers(`${element.getAttribute('type')} ${label}`);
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

const rowsAround = oncePerPass((/** @type {Element} */ row) => siblingsLike(row).map(readRow));
