// Records that stand side by side, as the plans of a price table do: a control belongs to the one
// that heads its column.

import { flatParent, isTag } from '../../dom.js';
import { oncePerPass } from '../pass.js';
import { CELL_ROLES } from '../roles.js';
import { setOf } from '../strings.js';
import { readNodes } from './row-text.js';

/** How deep a control may lie in its cell. */
const MOST_LEVELS = 4;
const MOST_COLUMNS = 40;
const MOST_HEAD_ROWS = 3;
/** What is laid out as a row or a grid of cells, outside tables. */
const BOXES = setOf('div section form footer main');

/** @typedef {import('./sameness.js').Listed} Listed */

/**
 * Holds no element, so that it keeps none alive.
 * @typedef {Listed & { levels: number }} ColumnRecord
 */

/**
 * @param {Element} element
 * @param {boolean} hasRow Whether a row tells its record. Then only a real heading can add to that.
 * @returns {ColumnRecord | null} Null unless a cell beside its own holds a control like it.
 */
export function columnOf(element, hasRow) {
  /** @type {Element | null} */
  let cell = element;
  for (let levels = 0; cell && levels < MOST_LEVELS; levels++, cell = flatParent(cell)) {
    const mayBeCell = isCell(cell) || (!hasRow && BOXES.has(cell.parentElement?.localName ?? ''));
    if (!mayBeCell || !hasTwinBeside(cell, element)) continue;
    const heads = headsOver(cell, hasRow);
    if (heads?.own.caption || (heads && isCell(cell))) return { levels, ...heads };
  }
  return null;
}

/**
 * @param {Element} cell
 * @returns {Listed | null} What heads its column now, even if no other column is left.
 */
export function columnAgain(cell) {
  return headsOver(cell, false);
}

/** @param {Element} element */
function isCell(element) {
  const tag = element.localName;
  return tag === 'td' || tag === 'th' || CELL_ROLES.has(element.getAttribute('role') ?? '');
}

/** @type {(cell: Element, element: Element) => boolean} */
function hasTwinBeside(cell, element) {
  const isTwin = (/** @type {Element | null} */ other) =>
    other?.localName === cell.localName &&
    (cell === element
      ? other.textContent === element.textContent
      : other.getElementsByTagName(element.localName).length > 0);
  return isTwin(cell.previousElementSibling) || isTwin(cell.nextElementSibling);
}

/**
 * @param {Element} cell
 * @param {boolean} onlyMarked Whether the heads must be marked up as such.
 * @returns {Listed | null}
 */
function headsOver(cell, onlyMarked) {
  const row = cell.parentElement;
  const layout = row && layoutOf(row);
  const column = layout?.columns.get(cell);
  if (!layout || column === undefined) return null;
  const { readings, isMarked } = layout.heads;
  if (!readings[column] || (onlyMarked && !isMarked)) return null;
  const others = [-2, -1, 1, 2].flatMap(step => readings[column + step] ?? []);
  return { own: readings[column], others };
}

/** The column of each child of a table's row, of a box in a stack of like ones, or of a CSS grid. */
const layoutOf = oncePerPass((/** @type {Element} */ parent) => {
  const table = parent.matches('tr, [role=row]')
    ? parent.closest('table, [role=table], [role=grid], [role=treegrid]')
    : null;
  if (table) return { columns: columnsIn(parent, Infinity), heads: headsOfTable(table) };
  const { display, gridTemplateColumns } = getComputedStyle(parent);
  const width = gridTemplateColumns.match(/px/g)?.length ?? 0;
  if (display.endsWith('grid') && width > 1 && parent.childElementCount > width) {
    return { columns: columnsIn(parent, width), heads: headsIn([parent], width) };
  }
  const isRow = /(flex|grid|table-row)$/.test(display) && parent.childElementCount <= MOST_COLUMNS;
  const first = isRow && parent.parentElement && firstRowsIn(parent.parentElement);
  const head = first && first.get(kindOfRow(parent));
  if (!head || head === parent || head.querySelector('a, button, input, select')) return null;
  return { columns: columnsIn(parent, Infinity), heads: headsIn([head], Infinity) };
});

/** @param {Element} row */
function kindOfRow(row) {
  return `${row.localName} ${row.classList[0]} ${row.childElementCount}`;
}

const firstRowsIn = oncePerPass((/** @type {Element} */ stack) => {
  const rows = [...stack.querySelectorAll(':scope > :nth-child(-n + 3)')];
  return new Map(rows.reverse().map(row => [kindOfRow(row), row]));
});

const headsOfTable = oncePerPass((/** @type {Element} */ table) => {
  const marked = isTag(table, 'table') ? [...(table.tHead?.rows ?? [])] : [];
  const first = table.querySelector('tr, [role=row]') ?? table;
  return headsIn(marked.length ? marked.slice(-MOST_HEAD_ROWS) : [first], Infinity);
});

/**
 * @param {Element[]} rows
 * @param {number} width After this many columns a grid's second row starts.
 */
function headsIn(rows, width) {
  /** @type {Element[][]} */
  const heads = [];
  for (const row of rows) {
    for (const [cell, column] of columnsIn(row, Infinity)) {
      const end = Math.min(column + spanOf(cell), width, MOST_COLUMNS);
      for (let each = column; each < end; each++) (heads[each] ??= []).push(cell);
    }
  }
  const isMarked = heads.at(-1)?.[0].matches('thead *, th, [role=columnheader]') ?? false;
  return { readings: heads.map(readNodes), isMarked };
}

/**
 * @param {Element} parent
 * @param {number} width
 * @returns {Map<Element, number>}
 */
function columnsIn(parent, width) {
  const columns = new Map();
  let column = 0;
  for (let cell = parent.firstElementChild; cell; cell = cell.nextElementSibling) {
    columns.set(cell, column % width);
    column += spanOf(cell);
  }
  return columns;
}

/** @param {Element} cell */
function spanOf(cell) {
  return /** @type {HTMLTableCellElement} */ (cell).colSpan ?? 1;
}
