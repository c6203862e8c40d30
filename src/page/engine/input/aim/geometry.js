// Points and boxes across frames, and what lies under a point.

import { frameDocument, isTag, ownerFrame } from '../../dom.js';
import { imageOfArea } from '../../see/visibility.js';
import { windowOf } from '../events.js';

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */

/**
 * @param {Point} point
 * @returns {Hit | null} What real input at this point would reach.
 */
export function hitTest({ x, y }) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const page = frameDocument(element);
    const local = page && intoFrame(element, { x, y });
    const inner = local ? page.elementFromPoint(local.x, local.y) : insideShadow(element, { x, y });
    if (!inner) return { element, x, y };
    if (local) ({ x, y } = local);
    element = inner;
  }
  return null;
}

/**
 * @param {Element} host
 * @param {Point} point
 * @returns {Element | null}
 */
function insideShadow(host, { x, y }) {
  const root = host.shadowRoot;
  if (!root) return null;
  const inner = root.elementFromPoint(x, y);
  if (inner?.getRootNode() === root) return inner;
  // Slotted text answers with its parent, the host, while its events go to the slot.
  for (const child of host.childNodes) {
    const slot = child.nodeType === Node.TEXT_NODE && /** @type {Text} */ (child).assignedSlot;
    if (slot && contentBoxes(child).some(box => boxContains(box, { x, y }))) return slot;
  }
  return null;
}

/**
 * @param {Box} box
 * @param {Point} point
 */
function boxContains({ left, top, right, bottom }, { x, y }) {
  return x >= left && x <= right && y >= top && y <= bottom;
}

/**
 * @param {Node} node
 * @returns {DOMRect[]}
 */
function contentBoxes(node) {
  const range = new (windowOf(node).Range)();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

/**
 * @param {Element} element
 * @returns {Box[]} Where it is drawn in its own frame. One without an area is its content.
 */
export function drawnBoxes(element) {
  /** @param {DOMRect} box */
  const hasArea = box => box.width > 0 && box.height > 0;
  if (isTag(element, 'area')) return areaBoxes(element);
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length) return own;
  const inner = [...(element.shadowRoot?.children ?? [])].flatMap(drawnBoxes);
  return inner.length ? inner : contentBoxes(element).filter(hasArea);
}

/**
 * @param {HTMLAreaElement} area
 * @returns {Box[]} Around its shape, on the image that it maps.
 */
function areaBoxes(area) {
  const image = imageOfArea(area)?.getBoundingClientRect();
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number);
  if (!image || !numbers) return image ? [image] : [];
  const [x, y, radius] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const xs = corners.filter((_, at) => at % 2 === 0).map(each => each + image.left);
  const ys = corners.filter((_, at) => at % 2 === 1).map(each => each + image.top);
  return [
    {
      left: Math.min(...xs),
      top: Math.min(...ys),
      right: Math.max(...xs),
      bottom: Math.max(...ys),
    },
  ];
}

/**
 * @param {Element} element
 * @param {Box} box In the element's frame.
 * @returns {Box | null} The part that every viewport on the way out shows, in the outermost.
 */
export function onScreen(element, box) {
  const { innerWidth, innerHeight } = windowOf(element);
  const from = { x: Math.max(box.left, 0), y: Math.max(box.top, 0) };
  const to = { x: Math.min(box.right, innerWidth), y: Math.min(box.bottom, innerHeight) };
  if (to.x <= from.x || to.y <= from.y) return null;
  const frame = ownerFrame(element);
  const [start, end] = frame ? [outOfFrame(frame, from), outOfFrame(frame, to)] : [from, to];
  const shown = { left: start.x, top: start.y, right: end.x, bottom: end.y };
  return frame ? onScreen(frame, shown) : shown;
}

/**
 * @param {Element} element
 * @param {Point} point
 * @returns {Point} The same place in the viewport of the element's frame.
 */
export function localPoint(element, point) {
  const frame = ownerFrame(element);
  return frame ? intoFrame(frame, localPoint(frame, point)) : point;
}

/**
 * @param {Element} element
 * @returns {string} Changes whenever the element moves on screen or changes size.
 */
export function placement(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const frame = ownerFrame(element);
  return `${x},${y},${width},${height};${frame ? placement(frame) : ''}`;
}

/**
 * @param {Element} frame
 * @returns {Point & { scale: number }} Where its viewport starts in its parent's.
 */
function viewportOrigin(frame) {
  const box = frame.getBoundingClientRect();
  const style = windowOf(frame).getComputedStyle(frame);
  const scale = box.width / /** @type {HTMLElement} */ (frame).offsetWidth || 1;
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/**
 * @param {Element} frame
 * @param {Point} point
 * @returns {Point}
 */
function intoFrame(frame, point) {
  const { x, y, scale } = viewportOrigin(frame);
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

/**
 * @param {Element} frame
 * @param {Point} point
 * @returns {Point}
 */
export function outOfFrame(frame, point) {
  const { x, y, scale } = viewportOrigin(frame);
  return { x: x + point.x * scale, y: y + point.y * scale };
}

/**
 * @param {Element} target
 * @param {Point} point
 * @returns {MouseEventInit} How a mouse event on `target` spells that point.
 */
export function coordinates(target, point) {
  const { x, y } = localPoint(target, point);
  return { clientX: x, clientY: y, screenX: screenX + point.x, screenY: screenY + point.y };
}
