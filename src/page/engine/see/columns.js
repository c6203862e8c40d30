// Keeps a table's cells under their columns where some span several columns or rows.

/** @typedef {import('./read.js').Span[]} Cell */

const MOST_COLUMNS_SPANNED = 50;
const LONGEST_REPEATED = 80;
/** @type {Cell} */
export const AS_ABOVE = [{ text: '(as above)' }];

export class Columns {
  /** @type {({ cell: Cell, lastRow: number } | undefined)[]} What reaches down into each column. */
  #hanging = [];
  #rowNumber = 0;
  /** @type {Element | null} */
  #group = null;
  /** @type {Cell[]} */
  #cells = [];

  /** @param {Element} row */
  beginRow(row) {
    // No cell reaches beyond its `thead` or `tbody`.
    const group = row.localName === 'tr' ? row.parentElement : null;
    if (group !== this.#group) this.#hanging = [];
    this.#group = group;
    this.#rowNumber++;
    this.#cells = [];
  }

  /**
   * @param {Element} element
   * @param {Cell} cell
   */
  add(element, cell) {
    const cells = this.#cells;
    for (let above; (above = this.#above());) cells.push(above);
    const { colSpan = spanOf(element.ariaColSpan), rowSpan = spanOf(element.ariaRowSpan) } =
      /** @type {HTMLTableCellElement} */ (element);
    const lastRow = this.#rowNumber + (rowSpan || Infinity) - 1;
    for (let at = 0; at < Math.min(colSpan || 1, MOST_COLUMNS_SPANNED); at++) {
      if (rowSpan !== 1) this.#hanging[cells.length] = { cell: at ? [] : repeated(cell), lastRow };
      cells.push(at ? [] : cell);
    }
  }

  /** @returns {Cell[]} */
  endRow() {
    const cells = this.#cells;
    const last = this.#hanging.findLastIndex(each => each && each.lastRow >= this.#rowNumber);
    while (cells.length <= last) cells.push(this.#above() ?? []);
    return cells;
  }

  /** @returns {Cell | undefined} What an earlier row has put in the next column. */
  #above() {
    const hanging = this.#hanging[this.#cells.length];
    return hanging && hanging.lastRow >= this.#rowNumber ? hanging.cell : undefined;
  }
}

/** @param {string | null} attribute */
function spanOf(attribute) {
  return /^\d+$/.test(attribute ?? '') ? Number(attribute) : 1;
}

/** @param {Cell} cell */
function repeated(cell) {
  const length = cell.reduce((sum, { text }) => sum + text.trim().length, 0);
  return length > LONGEST_REPEATED ? AS_ABOVE : cell;
}
