// What a row reads as, for telling one record from another.

import { firstChildOf, isElement, isTag, nextSiblingOf } from '../dom.js';
import { oncePerPass } from './pass.js';
import { isSecretField } from './secrets.js';

const MOST_ELEMENTS = 150;
const MOST_CHARACTERS = 400;
/** A paragraph is known by its start, which leaves room for what follows it. */
export const LONGEST_PIECE = 120;
const LONG_PIECE = new RegExp(`^(.{${LONGEST_PIECE}}).+`, 'gm');

export const readRow = oncePerPass((/** @type {Element} */ row) => readNodes([row]));

/**
 * Pictures often show a status, and buttons say what can be done and not to what, so they count
 * only where there is nothing else.
 * @param {Node[]} nodes
 */
export function readNodes(nodes) {
  const read = { text: '', values: '', pictures: '', buttons: '' };
  let elementsLeft = MOST_ELEMENTS;
  /** @type {(node: Node, into: 'text' | 'buttons') => void} */
  const take = (node, into) => {
    if (isElement(node)) enter(node, into);
    else if (node.nodeType === Node.TEXT_NODE) read[into] += node.nodeValue;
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
    if (/^(script|style|select|svg)$/.test(tag)) return;
    if (isTag(element, 'input') || isTag(element, 'textarea')) {
      const holdsText = /^(text|textarea|email|url|tel)$/.test(element.type);
      if (holdsText && !isSecretField(element)) read.values += `\n${element.value}`;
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
  const own = (read.text + read.values).trim() || read.pictures.trim();
  const text = (own || read.buttons.trim())
    .slice(0, 10 * MOST_CHARACTERS)
    .replace(/\n\s+/g, '\n')
    .replace(LONG_PIECE, '$1')
    .slice(0, MOST_CHARACTERS);
  return {
    text,
    whole: elementsLeft > 0,
    onlyValues: /\S/.test(read.values) && !/\S/.test(read.text),
    onlyButtons: !own,
  };
}
