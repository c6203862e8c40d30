// Rows that have no element of their own: a CSS grid's cells, or a `<dl>`'s terms and definitions,
// lie side by side in one parent, and only their rhythm says which belong together.

import { TEXT_NODE, firstChildOf, isElement, nextSiblingOf } from '../../dom.js';
import { oncePerPass } from '../pass.js';

const LONGEST_RUN = 12;

/**
 * The siblings that make a row with a cell.
 * @typedef {{ before: number, length: number }} Run
 */

/**
 * @param {Element} cell
 * @param {(cell: Element) => string} kindOf Equal for a cell and its twins in the other rows.
 * @returns {Run | null} Null unless its twins come at a steady distance, with other things between.
 */
export function runOf(cell, kindOf) {
  const { nodes, at } = placeOf(cell);
  /** @param {number} index */
  const isTwin = index => {
    const node = nodes[index];
    return isElement(node) && node.localName === cell.localName && kindOf(node) === kindOf(cell);
  };
  let length = 1;
  while (length <= LONGEST_RUN && !isTwin(at + length) && !isTwin(at - length)) length++;
  if (length === 1 || length > LONGEST_RUN) return null;

  // The rows end where their parent does, or else a footer follows and they start where it does.
  const toEnd = (nodes.length - 1 - at) % length;
  const twin = isTwin(at + length) ? at + length : at - length;
  /** @param {number} before */
  const fits = before =>
    [...Array(length).keys()].every(step => {
      const [own, other] = [at, twin].map(index => nodes[index - before + step]);
      return own && own.nodeName === other?.nodeName;
    });
  const [fromEnd, fromStart] = [length - 1 - toEnd, at % length];
  const preferred = isTwin(fromStart) ? [fromStart, fromEnd] : [fromEnd, fromStart];
  const before = preferred.find(fits);
  return before === undefined ? null : { before, length };
}

/**
 * @param {Element} cell
 * @param {Run} run
 * @param {number} [rows] How many rows further on.
 * @returns {Node[]}
 */
export function nodesIn(cell, { before, length }, rows = 0) {
  const { nodes, at } = placeOf(cell);
  const start = at - before + rows * length;
  return start < 0 ? [] : nodes.slice(start, start + length);
}

/** @param {Element} cell */
function placeOf(cell) {
  const { nodes, places } = contentOf(cell.parentNode ?? cell);
  return { nodes, at: places.get(cell) ?? 0 };
}

const contentOf = oncePerPass((/** @type {Node} */ parent) => {
  /** @type {Node[]} */
  const nodes = [];
  for (let node = firstChildOf(parent); node; node = nextSiblingOf(node)) {
    if (isElement(node) || (node.nodeType === TEXT_NODE && node.nodeValue?.trim()))
      nodes.push(node);
  }
  return { nodes, places: new Map(nodes.map((node, at) => [node, at])) };
});
