// What a pane reads as, for telling one record from another: its titles and its data, without what
// changes while the record stays.

import {
  TEXT_NODE,
  firstChildOf,
  flatAncestor,
  flatParent,
  isElement,
  nextSiblingOf,
} from '../../dom.js';
import { oncePerPass } from '../pass.js';
import { setOf, withoutNumbers } from '../strings.js';
import { isKey, piecesOf } from './pieces.js';
import { LONGEST_PIECE, heldValue, holdsWords } from './row-text.js';

const MOST_ELEMENTS = 150;
const MOST_TEXTS = 24;
/** A title is looked for among this many siblings before an element. */
const TITLE_REACH = 20;
/** With more texts than this, a box with a heading is a pane of its own and not a header. */
const MOST_HEADER_TEXTS = 3;

export const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
const TITLE = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
/** Controls, labels, messages, and other records: a list, or a table under a head. */
const NO_DATA_TAGS = setOf(
  'script style svg template pre button select dt th time output nav ul ol thead dialog',
);
const NO_DATA_ROLES =
  /^(button|combobox|status|alert|timer|log|tooltip|progressbar|tablist|menu|list|listbox|tree|grid|feed|(alert)?dialog)$/;
const NOTICE = /status|badge|error|invalid|hint|help|toast|feedback/i;
const PASSING = /…$|\.{3}$|\bago\b|^just now$|^\d+:\d\d/i;
/** The number in "#7", "BUG-7", "user7" or "Invoice 7", unlike that in "7 items" or "Step 7". */
const IDENTIFIER =
  /#\d|\p{L}-?\d|^(?!(count|counter|step|page|score|total|level|round|time|value|clicks)\b)(\p{L}+ ){1,3}(?<!\b(is|of|in|at) )\d+\W?$/iu;

/**
 * @typedef {object} PaneText
 * @property {string[]} texts As written. Working out their data is left until one changes.
 * @property {Node[]} nodes Where each is.
 */

/** @type {(pane: Element) => PaneText} */
export const readPane = oncePerPass(pane => {
  /** @type {PaneText} */
  const read = { texts: [], nodes: [] };
  let elementsLeft = MOST_ELEMENTS;
  /** @type {(text: string, node: Node) => void} */
  const add = (text, node) => {
    const written = text.trim();
    if (!written || written.endsWith(':')) return;
    read.texts.push(written.slice(0, LONGEST_PIECE));
    read.nodes.push(node);
  };
  /** @param {Node} parent */
  const collect = parent => {
    // Frameworks write "Order " and its number as two nodes.
    let text = '';
    let node = firstChildOf(parent);
    for (; node && elementsLeft > 0 && read.texts.length < MOST_TEXTS;) {
      if (node.nodeType === TEXT_NODE) text += node.nodeValue;
      const next = nextSiblingOf(node);
      if (!next || isElement(next)) {
        add(text, node);
        text = '';
      }
      if (isElement(node)) enter(node);
      node = next;
    }
  };
  /** @param {Element} element */
  const enter = element => {
    elementsLeft--;
    if (holdsNoData(element)) return;
    if (/^(input|textarea)$/.test(element.localName))
      return add((holdsWords(element) && heldValue(element)) || '', element);
    if (!element.childElementCount && NOTICE.test(element.getAttribute('class') ?? '')) return;
    if (element.localName === 'label')
      return element.querySelectorAll('input, textarea').forEach(enter);
    if (element.matches(TITLE)) return add(element.textContent, element);
    if (element.shadowRoot) collect(element.shadowRoot);
    collect(element);
  };
  collect(pane);
  return read;
});

/** @param {Element} element */
function holdsNoData(element) {
  const tag = element.localName;
  if (NO_DATA_TAGS.has(tag)) return true;
  // A table with a label in front of each value is about one record.
  if (tag === 'tr') return element.childElementCount > 2 || element.matches('thead + * > *');
  const isMarked =
    element.hasAttributes() &&
    (NO_DATA_ROLES.test(element.getAttribute('role') ?? '') ||
      element.hasAttribute('hidden') ||
      element.hasAttribute('aria-haspopup'));
  return isMarked || pickersIn(element.ownerDocument).has(element);
}

/** The boxes around the fields of drop-downs, which may draw their choice beside that field. */
const pickersIn = oncePerPass((/** @type {Document} */ page) => {
  const boxes = [...page.querySelectorAll('input[role=combobox]')].flatMap(field =>
    [1, 2].map(levels => flatAncestor(field, levels)),
  );
  return new Set(boxes.filter(box => box.querySelectorAll(`input, textarea, ${TITLE}`).length < 2));
});

/**
 * @param {string[]} texts
 * @returns {string[]} Their pieces that may name a record, with counts and amounts blanked out.
 */
export function dataIn(texts) {
  return texts
    .flatMap(piecesOf)
    .filter(piece => /#\d/.test(piece) || (isKey(piece) && !PASSING.test(piece)))
    .map(piece => (IDENTIFIER.test(piece) ? piece : withoutCount(piece)).replace(/^\* ?| ?\*$/, ''))
    .filter(piece => /[\p{L}\d]/u.test(piece));
}

/** @param {string} piece "1 item" and "2 items" come out the same. */
function withoutCount(piece) {
  return /\d/.test(piece) ? withoutNumbers(piece).replace(/s\b/g, '') : piece;
}

/**
 * The heading that an element comes under, among its own siblings.
 * @type {(element: Element) => string[] | null}
 */
export const titleBefore = oncePerPass(element => {
  let sibling = element.previousElementSibling;
  for (let step = 0; sibling && step < TITLE_REACH; step++) {
    const title = titleIn(sibling);
    if (title) return title;
    sibling = sibling.previousElementSibling;
  }
  return null;
});

/** @type {(element: Element) => string[] | null} Its text if it is a heading or a header. */
const titleIn = oncePerPass(element => {
  if (element.matches(TITLE)) return [shortText(element)];
  if (!element.matches('header, hgroup, div') || element.childElementCount > 6) return null;
  const heading = element.querySelector(TITLE);
  const isHeader = heading && readPane(element).texts.length <= MOST_HEADER_TEXTS;
  return isHeader && !holdsNoData(element) ? [shortText(heading)] : null;
});

/** @param {Element} heading */
function shortText(heading) {
  return heading.textContent.trim().slice(0, LONGEST_PIECE);
}

/**
 * The headings that an element comes under, at every level, and the label of a dialog around it.
 * @type {(element: Element) => string[]}
 */
export const titlesOver = oncePerPass(element => {
  if (element.matches(DIALOG)) return [element.ariaLabel ?? ''];
  const parent = flatParent(element);
  const outer = parent ? titlesOver(parent) : [];
  return titleBefore(element)?.concat(outer) ?? outer;
});

/**
 * @param {Document} page
 * @param {string} piece
 * @returns {boolean} Whether it is the whole text of some node, as when a list still has it.
 */
export function hasPiece(page, piece) {
  return wholeText(page).includes(piece) && textsIn(page).has(piece);
}

const wholeText = oncePerPass((/** @type {Document} */ page) => page.documentElement.textContent);

const textsIn = oncePerPass((/** @type {Document} */ page) => {
  const texts = new Set();
  const walker = page.createTreeWalker(page, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.nodeValue ?? '';
    if (text.length <= LONGEST_PIECE) texts.add(text.trim());
  }
  return texts;
});
