// The visible text of an element, and the way back from a piece of text to its element.

import { allRoots, flatClosest, flatContains, isTag } from '../dom.js';
import { inOnePass, oncePerPass } from './pass.js';
import { fold, isWholeWords, squeeze } from './strings.js';
import { Walk, flowOf, isSetOff } from './walk.js';

/** @typedef {import('./walk.js').Box} Box */

const LONGEST_HOLDER = 2000;

/** Collects text with a line for each block. */
class TextWalk extends Walk {
  /** @type {string[]} */
  pieces = [];
  /** @type {Element[]} The element that each piece is drawn in. */
  owners = [];

  /** @param {Box} box */
  element(box) {
    const flow = flowOf(box);
    let gap = { joined: '', spaced: ' ', block: '\n' }[flow];
    if (box.tag === 'br') gap = '\n';
    else if (box.display === 'table-cell') gap = ' ';
    if (gap || isSetOff(box)) this.#add(gap || ' ', box);
    if (box.visible && !box.faded) this.#add(captionOf(box), box);
    this.children(box);
    this.#add(gap, box);
  }

  /**
   * @param {string} data
   * @param {Box} box
   */
  text(data, box) {
    const isKept = /[\n\t]| {2}/.test(data) && /pre|break/.test(box.style.whiteSpace);
    this.#add(
      isKept ? data.replaceAll('\n', '\r').replaceAll(' ', '\0') : data.replace(/\s+/g, ' '),
      box,
    );
  }

  /**
   * @param {string} piece
   * @param {Box} box
   */
  #add(piece, { element }) {
    if (!piece) return;
    this.pieces.push(piece);
    this.owners.push(element);
  }
}

/**
 * @param {Box} box
 * @returns {string} Text that the browser draws for a control, though it is no text node.
 */
function captionOf({ element, tag }) {
  if (tag !== 'input' && tag !== 'select') return '';
  if (isTag(element, 'select')) return element.selectedOptions[0]?.label ?? '';
  return isTag(element, 'input') && /^(submit|button|reset)$/.test(element.type)
    ? element.value
    : '';
}

/** @param {Element} root */
function walkText(root) {
  return inOnePass(() => new TextWalk().run(root));
}

/**
 * @param {Element} [root]
 * @returns {string} A line for each block. Preformatted text keeps its lines and indentation.
 */
export function visibleText(root = document.documentElement) {
  if (!root) return '';
  // Until here, `\r` and `\0` stand for the line ends and spaces that must not be collapsed.
  const text = walkText(root).pieces.join('');
  const collapsed = text.replace(/[ \n]+/g, gap => (gap.includes('\n') ? '\n' : ' '));
  return collapsed.replace(/\r\n?/g, '\n').replaceAll('\0', ' ').trim();
}

/**
 * @param {string} wanted
 * @returns {boolean} Whether the text is visible anywhere, whatever its case and spacing.
 */
export function showsText(wanted) {
  const needle = fold(wanted);
  // Asked again and again by a wait, so the source is searched before any style is worked out.
  const longest = needle.split(/[^\p{L}\p{N}]+/u).reduce((a, b) => (b.length > a.length ? b : a));
  if (!/^[a-z\d]+$/.test(longest)) return foldedText(document).includes(needle);
  const word = new RegExp([...longest].join('[\u00ad\u200b]?'), 'i');
  const holders = allRoots().flatMap(root => holderOf(root, word, longest) ?? []);
  if (!holders.length) return false;
  const showsIt = (/** @type {Element} */ holder) => fold(visibleText(holder)).includes(needle);
  return holders.some(showsIt) || foldedText(document).includes(needle);
}

/**
 * @param {Document | ShadowRoot} root
 * @param {RegExp} word
 * @param {string} letters
 * @returns {Element | null} A small element whose source has the word, if anything in `root` has.
 */
function holderOf(root, word, letters) {
  const isShadow = root.nodeType === Node.DOCUMENT_FRAGMENT_NODE;
  const top = isShadow ? /** @type {ShadowRoot} */ (root).host : root.firstElementChild;
  if (!top || !word.test((isShadow ? root : top).textContent ?? '')) {
    return root.querySelector(`input[value*="${letters}" i], option[label*="${letters}" i]`);
  }
  /** @param {Element} each */
  const hasWord = each => !/^(script|style)$/.test(each.localName) && word.test(each.textContent);
  for (let holder = top; ;) {
    const inner = [...holder.querySelectorAll(':scope > *')].findLast(hasWord);
    if (!inner || holder.textContent.length < LONGEST_HOLDER) return holder;
    holder = inner;
  }
}

const foldedText = oncePerPass((/** @type {Document} */ page) =>
  fold(visibleText(page.documentElement)),
);

/**
 * @param {string} wanted
 * @returns {{ element: Element, exact: boolean, wholeWords: boolean }[]} For each place where the
 *   text is visible, whatever its case and spacing, the innermost element that holds all of it.
 */
export function findText(wanted) {
  const needle = fold(wanted);
  if (!needle || !document.documentElement) return [];
  const { pieces, owners } = walkText(document.documentElement);
  const { haystack, starts } = joinFolded(pieces);
  const found = [];
  let first = 0;
  for (
    let at = haystack.indexOf(needle);
    at >= 0;
    at = haystack.indexOf(needle, at + needle.length)
  ) {
    const end = at + needle.length;
    while (starts[first + 1] <= at) first++;
    let last = first;
    while (starts[last + 1] < end) last++;
    const element = flatClosest(owners[first], each => flatContains(each, owners[last]));
    if (!element) continue;
    const around = haystack.slice(starts[first], at) + haystack.slice(end, starts[last + 1]);
    const exact = !around.trim() && (first === last || fold(visibleText(element)) === needle);
    found.push({ element, exact, wholeWords: isWholeWords(haystack, at, end) });
  }
  return found;
}

/**
 * @param {string[]} pieces
 * @returns {{ haystack: string, starts: number[] }} `starts` has one more entry, for the end.
 */
function joinFolded(pieces) {
  const starts = [0];
  let afterSpace = true;
  const folded = pieces.map((raw, index) => {
    const spaced = squeeze(`|${raw.replaceAll('\0', ' ')}|`).slice(1, -1);
    const piece = (afterSpace ? spaced.trimStart() : spaced).toLowerCase().normalize();
    if (piece) afterSpace = piece.endsWith(' ');
    starts.push(starts[index] + piece.length);
    return piece;
  });
  return { haystack: folded.join(''), starts };
}
