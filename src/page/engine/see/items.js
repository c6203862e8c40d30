// The nodes of an outline, and the rules that fold a subtree of them into as few lines as will do.

import { CELL_ROLES } from './roles.js';
import { holds, isSeparator, isWholeWords } from './strings.js';

/** A cell or a clickable card with more than this in it is laid out as lines of its own. */
const MOST_FOLDED_ITEMS = 8;
const MOST_FOLDED_CHARACTERS = 300;

export class Item {
  name = '';
  value = '';
  /** The text that follows a link in its sentence. */
  tail = '';
  /** @type {string[] | undefined} */
  states;
  /** @type {Item[]} */
  children = [];
  /** It gets a ref. */
  operable = false;
  /** It has the role of a control in its own right. */
  isControl = false;
  /** It says more about its parent, and is no part of the page's content. */
  detail = false;
  depth = 0;
  /** @type {Item | null} */
  parent = null;

  /**
   * @param {string} role
   * @param {import('./walk.js').Box} box
   */
  constructor(role, { element, muted }) {
    this.role = role;
    this.element = element;
    this.muted = muted;
  }
}

/**
 * @param {import('./walk.js').Box} box
 * @param {string} text
 */
export function textItem(box, text) {
  const item = new Item('text', box);
  item.value = text;
  return item;
}

/**
 * @param {Item[]} items
 * @param {string} said
 * @returns {Item[]} The items, without the text that `said` has told already.
 */
export function withoutEcho(items, said) {
  if (!said) return items;
  return items.flatMap(item => {
    if (item.tail && holds(said, item.tail)) item.tail = '';
    if (item.operable || item.detail) return item;
    const text = item.name || item.value;
    // Of "1.2. Install" in a link named "Install", only the number is new.
    const rest = item.role === 'text' ? besides(text, said) : '';
    if (rest && !/\p{L}/u.test(rest)) item.value = rest;
    if (text && !holds(said, text)) return item;
    return withoutEcho(item.children, said);
  });
}

/**
 * @param {string} text
 * @param {string} part
 * @returns {string} What stands before or after that part, unless it would cut a number in two.
 */
function besides(text, part) {
  const at = text.indexOf(part);
  if (at < 0 || !isWholeWords(text, at, at + part.length)) return '';
  const [before, after] = [text.slice(0, at), text.slice(at + part.length)];
  return (/\d/.test(part) && /\d[.,:]$/.test(before)) || /^[.,:]\d/.test(after)
    ? ''
    : (before + after).trim();
}

/**
 * @param {Item[]} items
 * @returns {Item[]} Only those that get a ref, and frames, from any depth.
 */
export function operableIn(items) {
  return items.flatMap(item => {
    item.tail = '';
    return item.operable || item.role === 'iframe' ? item : operableIn(item.children);
  });
}

/**
 * @param {Item[]} items
 * @returns {string} What they read as, leaving out controls other than links.
 */
export function textIn(items) {
  const parts = items.map(item => {
    if (item.detail || item.role === 'iframe') return '';
    if (!item.operable) return `${item.name} ${item.value} ${textIn(item.children)}`;
    return /^(link|clickable)$/.test(item.role) ? `${item.name} ${item.tail}` : '';
  });
  return parts.join(' ').replace(/ +/g, ' ').trim();
}

/**
 * @param {Item[]} items
 * @param {number} most
 * @returns {boolean} Whether there are at most that many, at all depths together.
 */
export function areFew(items, most) {
  let left = most;
  /** @type {(level: Item[]) => boolean} */
  const fits = level =>
    level.every(
      item => item.detail || (left-- > 0 && (item.role === 'combobox' || fits(item.children))),
    );
  return fits(items);
}

/**
 * @param {Item[]} items
 * @returns {boolean} Whether they can be told in one line.
 */
export function areBrief(items) {
  return areFew(items, MOST_FOLDED_ITEMS) && textIn(items).length <= MOST_FOLDED_CHARACTERS;
}

/**
 * @param {Item[]} items
 * @returns {boolean} Whether they hold any text outside controls.
 */
export function haveOwnText(items) {
  return items.some(
    item =>
      item.tail ||
      (!item.operable && !item.detail && (item.name || item.value || haveOwnText(item.children))),
  );
}

/**
 * Gives `item` these children, taking a first line of text as its own value.
 * @param {Item} item
 * @param {Item[]} children
 * @returns {Item}
 */
export function adopt(item, children) {
  const folds = children[0]?.role === 'text' && !item.value;
  if (folds) item.value = children[0].value;
  item.children = folds ? children.slice(1) : children;
  return item;
}

/**
 * An item of a list needs no line of its own: the rest of it goes under its first line.
 * @param {Item} item
 * @param {Item[]} inside
 * @returns {Item[]}
 */
export function foldListItem(item, inside) {
  const children =
    inside.length > 1
      ? inside.filter(each => each.role !== 'text' || !isSeparator(each.value))
      : inside;
  const [first] = children;
  if (!first) return [];
  if (first.role === 'text') return [adopt(item, children)];
  // "Milk" tells more about its checkbox and its Delete button than the checkbox does.
  const caption = first.operable && first.role !== 'link' && children.find(each => !each.operable);
  if (caption && caption.role === 'text')
    return [adopt(item, [caption, ...children.filter(each => each !== caption)])];
  first.children = first.children.concat(children.slice(1));
  return [first];
}

/**
 * A row is one line with its cells between bars, and its controls under it.
 * @param {Item} row
 * @param {Item[]} cells
 * @returns {Item[]}
 */
export function foldRow(row, cells) {
  const contents = cells.map(cell =>
    CELL_ROLES.has(cell.role) && !cell.operable ? cell.children : [cell],
  );
  const all = contents.flat();
  if (!all.length) return [];
  // Tables that lay out a page, and rows of nothing but controls, have no cells to line up.
  const isData = contents.every(
    items =>
      areFew(items, MOST_FOLDED_ITEMS * 4) &&
      !items.some(item => item.role === 'row' || item.role === 'heading'),
  );
  if (!isData || !haveOwnText(all)) {
    row.children = all;
    return row.operable || (isData && all.length > 1) ? [row] : all;
  }
  const texts = contents.map(items =>
    CELL_ROLES.has(items[0]?.role) ? items[0].name : textIn(items),
  );
  while (texts.at(-1) === '') texts.pop();
  row.value = texts.join(' | ').trim();
  row.children = operableIn(all);
  return [row];
}

/**
 * @param {Item[]} items
 * @returns {Item[]} The tree in reading order, each with its depth and parent.
 */
export function flatten(items) {
  /** @type {Item[]} */
  const flat = [];
  /**
   * @param {Item[]} level
   * @param {Item | null} parent
   */
  const add = (level, parent) => {
    for (const item of level) {
      item.parent = parent;
      item.depth = parent ? parent.depth + 1 : 0;
      flat.push(item);
      add(item.children, item);
    }
  };
  add(items, null);
  return flat;
}
