// Boxes that scroll, and moving them at once whatever their `scroll-behavior`.

import { flatClosest, frameDocument } from '../../dom.js';
import { ancestry } from '../elements.js';
import { fire, windowOf } from '../events.js';

/** @typedef {'x' | 'y'} Axis */

/** How much of a box one page is, as in Chromium. A line across the edge stays readable. */
export const PAGE_SHARE = 0.875;

/**
 * @param {Element} element
 * @param {Axis} axis
 * @returns {number} How far its content can move.
 */
export function scrollRange(element, axis) {
  return axis === 'x'
    ? element.scrollWidth - element.clientWidth
    : element.scrollHeight - element.clientHeight;
}

/**
 * @param {Element} element
 * @param {Axis} axis
 * @returns {boolean} Whether a person could scroll it.
 */
export function scrolls(element, axis) {
  if (scrollRange(element, axis) <= 0) return false;
  const { scrollingElement, documentElement, body } = element.ownerDocument;
  /** @param {Element} box */
  const overflow = box => windowOf(box).getComputedStyle(box).getPropertyValue(`overflow-${axis}`);
  // The viewport takes its overflow from the root, or else from the body.
  const viewportSource = body && overflow(documentElement) === 'visible' ? body : documentElement;
  if (element === scrollingElement) return !/hidden|clip/.test(overflow(viewportSource));
  return element !== viewportSource && /auto|scroll/.test(overflow(element));
}

/**
 * @param {Element} element
 * @param {Axis} axis
 * @returns {Element | null} The box that a wheel over `element` would move.
 */
export function scrollerAround(element, axis) {
  const start = frameDocument(element)?.scrollingElement ?? element;
  return ancestry(start).find(link => scrolls(link, axis)) ?? null;
}

/**
 * @param {Element} element
 * @returns {boolean} Whether scrolling the page leaves it where it is.
 */
export function isPinned(element) {
  const view = windowOf(element);
  return flatClosest(element, link => view.getComputedStyle(link).position === 'fixed') !== null;
}

/**
 * @param {Element} box
 * @param {{ left?: number, top?: number }} place
 * @returns {boolean} Whether it moved.
 */
export function scrollBox(box, place) {
  const positions = new ScrollPositions(box);
  box.scrollTo({ ...place, behavior: 'instant' });
  return positions.announce();
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} inline
 * @returns {boolean} Whether anything moved.
 */
export function scrollToMiddle(element, inline) {
  const positions = new ScrollPositions(element);
  element.scrollIntoView({ block: 'center', inline, behavior: 'instant' });
  return positions.announce();
}

/** Where an element's ancestors are scrolled to, so that a move can be noticed or taken back. */
export class ScrollPositions {
  #positions;

  /** @param {Element} element */
  constructor(element) {
    this.#positions = ancestry(element).map(box => ({
      box,
      left: box.scrollLeft,
      top: box.scrollTop,
    }));
  }

  #moved() {
    return this.#positions.filter(
      ({ box, left, top }) => box.scrollLeft !== left || box.scrollTop !== top,
    );
  }

  restore() {
    for (const { box, left, top } of this.#moved())
      box.scrollTo({ left, top, behavior: 'instant' });
  }

  /**
   * Scroll events come with the next frame. A hidden tab has none, so there we fire them.
   * @returns {boolean} Whether anything has scrolled.
   */
  announce() {
    const moved = this.#moved();
    for (const { box } of document.hidden ? moved : []) {
      const bubbles = box === box.ownerDocument.scrollingElement;
      for (const type of ['scroll', 'scrollend']) {
        fire(bubbles ? box.ownerDocument : box, type, { bubbles });
      }
    }
    return moved.length > 0;
  }
}
