// The blocks of a large page that are far from the viewport. An action's outlines leave them out,
// so what happens inside them is told from mutations.

import { flatClosest, isElement } from '../dom.js';
import { Outline } from './outline.js';
import { clip, squeeze } from './strings.js';
import { isInView } from './visibility.js';

/** @typedef {import('./compare.js').Difference} Difference */

/** On a larger page only the surroundings of the viewport are outlined; mutations tell the rest. */
const LARGE_PAGE = 4000;
const MOST_PLACES = 12;
const MOST_RESTYLED = 3;
const STATE_ATTRIBUTES = /^(hidden|open|disabled|aria-.*)$/;

export function isLargePage() {
  return document.getElementsByTagName('*').length > LARGE_PAGE;
}

export class FarBlocks {
  /** @type {Set<Element>} */
  #blocks = new Set();
  /** @type {Map<Element, 'added' | 'changed' | 'gone'>} */
  #places = new Map();
  /** @type {Set<Element>} A new class or style may have shown or hidden them, or done neither. */
  #restyled = new Set();

  /** @param {Element} element A block. It is left out from now on if this returns true. */
  claim(element) {
    // A wrapper without height may hold something fixed to the viewport.
    const isFar = !isInView(element, 1) && element.clientHeight > 0;
    if (isFar) this.#blocks.add(element);
    return isFar;
  }

  get isEmpty() {
    return !this.#blocks.size;
  }

  /** @param {Element} element */
  has(element) {
    return this.#blocks.has(element);
  }

  /** @param {MutationRecord[]} records */
  note(records) {
    if (this.isEmpty) return;
    for (const { target, addedNodes, removedNodes, attributeName } of records) {
      if (this.#places.size >= MOST_PLACES) return;
      const holder = flatClosest(target, () => true);
      if (!holder || !flatClosest(holder, each => this.has(each))) continue;
      const [added, removed] = [addedNodes, removedNodes].map(nodes =>
        [...nodes].filter(isElement).slice(0, MOST_PLACES),
      );
      for (const element of removed) this.#places.set(element, 'gone');
      for (const element of added) this.#places.set(element, 'added');
      if (added.length || removed.length || this.#places.has(holder)) continue;
      const isSure =
        !attributeName || STATE_ATTRIBUTES.test(attributeName) || isFixedInView(holder);
      if (isSure) this.#places.set(holder, 'changed');
      else if (this.#restyled.size < MOST_RESTYLED) this.#restyled.add(holder);
    }
  }

  /**
   * @param {boolean} areAll Nothing changed near the viewport, so doubtful changes are told too.
   * @returns {Difference[]}
   */
  differences(areAll) {
    const places = new Map(this.#places);
    for (const block of this.#blocks) if (!block.isConnected) places.set(block, 'gone');
    if (areAll && !places.size) this.#restyled.forEach(element => places.set(element, 'changed'));
    return [...places].flatMap(([element, mark]) => {
      if (flatClosest(element, each => each !== element && places.has(each))) return [];
      if (mark === 'gone' || (mark === 'changed' && !element.checkVisibility()))
        return gone(element);
      return new Outline().of(element).map(item => ({ mark, item }));
    });
  }
}

/** @param {Element} element */
function isFixedInView(element) {
  return element.checkVisibility() && isInView(element);
}

/**
 * @param {Element} element
 * @returns {Difference[]}
 */
function gone(element) {
  const value = clip(squeeze(element.textContent.slice(0, 400)), 100);
  const was = { key: value, identity: 0, line: { role: 'text', value }, hadRef: false };
  return value && !element.matches('script, style') ? [{ mark: 'gone', was }] : [];
}
