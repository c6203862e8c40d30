// Finds the element that makes a page scroll sideways.

import { describe } from '../see/describe.js';

/** Rounding makes for differences of less than this. */
const SLACK_PX = 1;

/** @returns {{ selector: string, element: Line, pageWidth: number, viewportWidth: number } | null} */
export function findOverflow() {
  const { documentElement: root, body } = document;
  // Under phone emulation an overflowing page widens `innerWidth`, but not `clientWidth`.
  const { scrollWidth: pageWidth, clientWidth: viewportWidth } = document.scrollingElement ?? root;
  if (!body || pageWidth <= viewportWidth + SLACK_PX) return null;
  const own = getComputedStyle(root).overflowX;
  if (/hidden|clip/.test(own === 'visible' ? getComputedStyle(body).overflowX : own)) return null;
  const culprit = widest(body, viewportWidth);
  return { selector: selectorOf(culprit), element: describe(culprit), pageWidth, viewportWidth };
}

/**
 * @param {Element} body
 * @param {number} viewportWidth
 * @returns {Element} What sticks out furthest. Of nested elements that end at the same place, the
 *   outermost.
 */
function widest(body, viewportWidth) {
  const isRtl = getComputedStyle(body).direction === 'rtl';
  /** @param {DOMRect} box */
  const reach = box => (isRtl ? viewportWidth - box.left - scrollX : box.right + scrollX);
  let found = { element: body, reach: viewportWidth };
  const range = document.createRange();
  const queue = [body];
  for (const element of queue) {
    const style = getComputedStyle(element);
    if (style.display === 'none' || style.position === 'fixed') continue;
    const box = element.getBoundingClientRect();
    let furthest = box.height > 0 ? reach(box) : 0;
    if (style.overflowX === 'visible' || element === body) {
      for (const child of element.querySelectorAll(':scope > *')) queue.push(child);
      for (const child of element.shadowRoot?.children ?? []) queue.push(child);
      // A long word sticks out of a box that fits.
      for (const text of element.scrollWidth > element.clientWidth ? element.childNodes : []) {
        if (text.nodeType !== Node.TEXT_NODE) continue;
        range.selectNode(text);
        furthest = Math.max(furthest, reach(range.getBoundingClientRect()));
      }
    }
    if (furthest > found.reach + SLACK_PX) found = { element, reach: furthest };
  }
  return found.element;
}

/**
 * @param {Element} element
 * @returns {string} As in `table#prices.wide`, to search the source for.
 */
function selectorOf(element) {
  const id = element.getAttribute('id');
  const classes = [...element.classList].slice(0, 4).map(name => `.${CSS.escape(name)}`);
  return (element.localName + (id ? `#${CSS.escape(id)}` : '') + classes.join('')).slice(0, 120);
}
