// What a row reads as, for telling one record from another.

import { TEXT_NODE, firstChildOf, isElement, nextSiblingOf } from '../../dom.js';
import { oncePerPass } from '../pass.js';
import { isSecretField } from '../secrets.js';

const MOST_ELEMENTS = 150;
const MOST_CHARACTERS = 400;
/** A paragraph is known by its start, which leaves room for what follows it. */
export const LONGEST_PIECE = 120;
const LONG_PIECE = new RegExp(`^(.{${LONGEST_PIECE}}).+`, 'gm');

/**
 * Each text has a line for each of its pieces.
 * @typedef {object} Reading
 * @property {string} text What the row goes by.
 * @property {string} caption Its text outside fields and buttons.
 * @property {string} words What its text fields hold.
 * @property {string} values What all its fields hold, amounts and choices too.
 * @property {boolean} whole It was short enough to be read to its end.
 * @property {boolean} onlyButtons
 */

export const readRow = oncePerPass((/** @type {Element} */ row) => readNodes([row]));

/** The `values` of its reading, found without reading the rest. Those in shadow roots are missed. */
export const valuesIn = oncePerPass((/** @type {Element} */ row) =>
  [...row.querySelectorAll('input, textarea, select')]
    .map(heldValue)
    .reduce((/** @type {string} */ all, value) => (value === null ? all : `${all}\n${value}`), ''),
);

/**
 * Pictures often show a status, and buttons say what can be done and not to what, so they count
 * only where there is nothing else.
 * @param {Node[]} nodes
 * @returns {Reading}
 */
export function readNodes(nodes) {
  const read = { text: '', words: '', values: '', pictures: '', buttons: '' };
  let elementsLeft = MOST_ELEMENTS;
  /** @type {(node: Node, into: 'text' | 'buttons') => void} */
  const take = (node, into) => {
    if (isElement(node)) enter(node, into);
    else if (node.nodeType === TEXT_NODE) read[into] += node.nodeValue;
  };
  /** @type {(parent: Node, into: 'text' | 'buttons') => void} */
  const collect = (parent, into) => {
    for (let node = firstChildOf(parent); node && elementsLeft > 0; node = nextSiblingOf(node))
      take(node, into);
  };
  /** @type {(element: Element, outer: 'text' | 'buttons') => void} */
  const enter = (element, outer) => {
    elementsLeft--;
    const tag = element.localName;
    if (tag === 'script' || tag === 'style' || tag === 'svg') return;
    if (tag === 'input' || tag === 'textarea' || tag === 'select') {
      const value = heldValue(element);
      if (value !== null) read.values += `\n${value}`;
      if (value && holdsWords(element)) read.words += `\n${value}`;
      return;
    }
    if (tag === 'img' && outer === 'text')
      read.pictures += `\n${element.getAttribute('alt') ?? ''}`;
    const into = tag === 'button' ? 'buttons' : outer;
    read[into] += '\n';
    if (element.shadowRoot) collect(element.shadowRoot, into);
    collect(element, into);
    read[into] += '\n';
  };
  for (const node of nodes) take(node, 'text');
  const own = (read.text + read.words).trim() || read.pictures.trim();
  const text = tidy(own || read.buttons.trim());
  const onlyText = !read.words && /\S/.test(read.text);
  return {
    text,
    caption: onlyText ? text : tidy(read.text.trim()),
    words: read.words,
    values: read.values,
    whole: elementsLeft > 0,
    onlyButtons: !own,
  };
}

/** @param {string} text */
function tidy(text) {
  if (text.length <= LONGEST_PIECE && !text.includes('\n')) return text;
  return text
    .slice(0, 10 * MOST_CHARACTERS)
    .replace(/\n\s+/g, '\n')
    .replace(LONG_PIECE, '$1')
    .slice(0, MOST_CHARACTERS);
}

/**
 * @param {Element} element An `input`, `textarea` or `select`.
 * @returns {string | null} Null for a secret, and where the value is not what a person sees.
 */
export function heldValue(element) {
  const { type, value } = /** @type {HTMLInputElement} */ (element);
  const isUnseen = /^(checkbox|radio|button|submit|reset|image|file|hidden)$/.test(type);
  return isUnseen || isSecretField(element) ? null : value.slice(0, LONGEST_PIECE);
}

/** @param {Element} field */
export function holdsWords(field) {
  return /^(text|textarea|email|url|tel)$/.test(/** @type {HTMLInputElement} */ (field).type);
}
