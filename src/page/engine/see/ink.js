// What takes up room on the page and yet draws nothing that a person could read.

import { flatClosest } from '../dom.js';
import { reachOf } from './sheets.js';
import { squeeze } from './strings.js';
import { CLIPPED_AWAY, isInView, isMuted } from './visibility.js';

const CLEAR = /^transparent$|^rgba\(.*, 0\)$|\/ 0\)$/;
/** @type {[property: string, values: RegExp][]} */
const ERASING = [
  ['font-size', /^0[a-z%]*$/],
  ['color', CLEAR],
  ['-webkit-text-fill-color', CLEAR],
  ['clip-path', CLIPPED_AWAY],
  ['filter', /opacity\(0\)/],
  ['transform', /scale|matrix|var\(/],
  ['scale', /./],
];
const INLINE = ['transparent', ', 0)', ',0)', '#0000', 'size:0', 'size: 0', 'font:0', 'font: 0']
  .concat('clip-path', 'opacity(', 'scale', 'matrix')
  .map(part => `[style*="${part}"]`);

/** The elements of which `isErased` and `isScaledAway` are worth asking, and `isInkless` of all that they hold. */
export const suspectsIn = reachOf(
  (style, selector) =>
    ERASING.some(([property, values]) => values.test(style.getPropertyValue(property))) &&
    !/::(?!slotted|part)|:(before|after)/.test(selector()),
  INLINE.join(),
);

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether its own text has no size or no colour, and is not drawn in another way.
 */
export function isInkless(element, style) {
  if (style.fontSize === '0px') return true;
  if (!CLEAR.test(style.webkitTextFillColor) || 'ownerSVGElement' in element) return false;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return false;
  // An editor may draw its text in a second layer, and a document viewer in a picture.
  if (/** @type {HTMLElement} */ (element).isContentEditable || liesOnPicture(element))
    return false;
  const isPainted = flatClosest(element, each =>
    /text/.test(getComputedStyle(each).backgroundClip),
  );
  return !isPainted && !element.getAnimations().length;
}

/** @param {Element} element */
function liesOnPicture(element) {
  const layer = /** @type {HTMLElement} */ (element).offsetParent;
  if (!layer || getComputedStyle(layer).position !== 'absolute') return false;
  const pictures = ':scope > :is(canvas, img, svg), :scope > * > canvas';
  return Boolean(layer.parentElement?.querySelector(pictures));
}

/**
 * Text for screen readers is clipped too, but in a box of one pixel or with `clip`.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether a clipping path or a filter leaves nothing of it, and is likely to stay.
 */
export function isErased(element, style) {
  const isClipped =
    CLIPPED_AWAY.test(style.clipPath) && style.clip === 'auto' && element.clientHeight > 2;
  return (isClipped || style.filter.includes('opacity(0)')) && isAtRest(element);
}

/**
 * @param {Element} element
 * @returns {boolean} Whether it, or something that it is in, is transparent and likely to stay so.
 */
export function isTransparent(element) {
  /** @param {Element} link */
  const isClear = link => {
    const style = getComputedStyle(link);
    return isFadedOut(link, style) || isErased(link, style);
  };
  return flatClosest(element, isClear) !== null;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether it is transparent and likely to stay so. Sections that fade in when
 *   scrolled to, and anything in the middle of an animation, are not.
 */
export function isFadedOut(element, { opacity }) {
  if (opacity !== '0' || element.getAnimations().some(fadesIn)) return false;
  return !mayAwaitScrolling(element) || hasLegibleTwin(element);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether it is scaled to nothing, as closed menus are, and likely to stay so.
 */
export function isScaledAway(element, { transform, scale }) {
  if (transform === 'none' && scale === 'none') return false;
  const { a, b, c, d } = new DOMMatrix(transform === 'none' ? undefined : transform);
  const isFlat = a * d === b * c || scale.split(' ', 2).includes('0');
  return isFlat && isAtRest(element);
}

/**
 * @param {Element} element
 * @returns {boolean} Whether the element beside it says the same, and is sure to be read.
 */
export function hasLegibleTwin(element) {
  if (element.childElementCount > 1) return false;
  const text = squeeze(element.textContent);
  return [element.previousElementSibling, element.nextElementSibling].some(twin => {
    if (!twin || twin.childElementCount || isMuted(twin) || text.length < 2) return false;
    if (squeeze(twin.textContent) !== text) return false;
    const style = getComputedStyle(twin);
    const isDrawn = twin.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return isDrawn && !isInkless(twin, style) && !isErased(twin, style);
  });
}

/** @param {Element} element */
function isAtRest(element) {
  return !element.getAnimations().length && !mayAwaitScrolling(element);
}

/** @param {Element} element Pages reveal sections as they come into view. */
function mayAwaitScrolling(element) {
  return !isInView(element) && !/fixed|absolute/.test(getComputedStyle(element).position);
}

/** @param {Animation} animation */
function fadesIn({ effect, playState }) {
  const frames = /** @type {KeyframeEffect | null} */ (effect)?.getKeyframes() ?? [];
  return playState === 'running' && frames.slice(1).some(frame => Number(frame.opacity) > 0);
}
