// Whether a person can see an element, and whether something shuts them out of it.

import { flatClosest, flatParent, isTag, ownerFrame } from '../dom.js';
import { labelsOf } from './labels.js';
import { oncePerPass } from './pass.js';

export const CLIPPED_AWAY =
  /rect\(([01]px,? ?){4}\)|inset\((50|100)%\)|inset\([^)]*100%|circle\(0(px|%)/;

/**
 * Transparent elements count, since many controls are drawn only under the pointer.
 * @param {Element} element
 * @returns {boolean} Whether it takes up room on the page, in view or not.
 */
export function isVisible(element) {
  if (isTag(element, 'option') || isTag(element, 'optgroup')) {
    const select = element.closest('select');
    return select !== null && getComputedStyle(element).display !== 'none' && isVisible(select);
  }
  if (isTag(element, 'area')) {
    const image = imageOfArea(element);
    return image !== null && isVisible(image);
  }
  if (!hasExtent(element) || isFoldedAway(element)) return false;
  const frame = ownerFrame(element);
  return frame === null || isVisible(frame);
}

/**
 * @param {Element} element
 * @returns {boolean} Whether it is visible, or is a styled input that its label stands for.
 */
export function isShown(element) {
  return isVisible(element) || (isStyledInput(element) && labelsOf(element).some(isVisible));
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement} Whether it is of a type that pages hide behind its label.
 */
export function isStyledInput(element) {
  return isTag(element, 'input') && /^(checkbox|radio|file)$/.test(element.type);
}

/**
 * @param {Element} element
 * @returns {boolean} Whether the page has set it aside, as it does with all behind a modal dialog.
 */
export function isSetAside(element) {
  if (modalOf(element.ownerDocument) && !flatClosest(element, each => each.matches('dialog:modal')))
    return true;
  return flatClosest(element, isMuted) !== null;
}

/**
 * @param {Element} element
 * @returns {boolean} Whether the page keeps assistive technology away from it.
 */
export function isMuted(element) {
  return element.getAttribute('aria-hidden') === 'true' || element.hasAttribute('inert');
}

/**
 * @param {Element} element
 * @param {number} [margin] In viewport heights.
 * @returns {boolean} Whether its box reaches into the rows of the viewport.
 */
export function isInView(element, margin = 0) {
  const { top, bottom } = element.getBoundingClientRect();
  const { height } = viewportOf(element.ownerDocument);
  if (bottom < -margin * height || top > (1 + margin) * height) return false;
  const frame = ownerFrame(element);
  return frame === null || isInView(frame, margin);
}

/**
 * @param {Element} element
 * @returns {boolean} Whether it is parked to one side, as closed drawers and other slides are.
 */
export function isParked(element) {
  const { left, right, width } = element.getBoundingClientRect();
  return width > 0 && (right <= 0 || left >= viewportOf(element.ownerDocument).width);
}

/**
 * @param {Element} element One that takes up room.
 * @returns {boolean} Whether no scrolling would show it: it is clipped to nothing, turned away, or
 *   lies outside the page, as a closed drawer does.
 */
export function isOutOfSight(element) {
  const view = element.ownerDocument.defaultView ?? window;
  const { top, right, bottom } = element.getBoundingClientRect();
  const isOutside = isParked(element) || bottom <= 0 || top >= view.innerHeight;
  let mayScroll = false;
  for (let /** @type {Element | null} */ link = element; link; link = flatParent(link)) {
    const style = getComputedStyle(link);
    if (CLIPPED_AWAY.test(`${style.clip} ${style.clipPath}`) || isTurnedAway(link, style))
      return true;
    if (link === element.ownerDocument.documentElement) break;
    // A box that scrolls can bring in what it holds, unless it is outside itself.
    if (link !== element && scrollsInView(link, style)) mayScroll = true;
    if (style.position === 'fixed' && isOutside && !mayScroll) return true;
  }
  const isBeforeStart =
    view.getComputedStyle(element).direction === 'ltr' && right + view.scrollX <= 0;
  return !mayScroll && (isBeforeStart || bottom + view.scrollY <= 0);
}

/** @type {(box: Element, style: CSSStyleDeclaration) => boolean} */
function scrollsInView(box, { overflow }) {
  const overflows = box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
  return overflow !== 'visible' && overflows && !isParked(box);
}

/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
function isTurnedAway(element, { backfaceVisibility, transform }) {
  if (backfaceVisibility !== 'hidden') return false;
  // A card is flipped by turning the box that holds its two faces.
  const card = getComputedStyle(flatParent(element) ?? element);
  const outer = card.transformStyle === 'preserve-3d' ? card.transform : 'none';
  return new DOMMatrix(outer).multiply(new DOMMatrix(transform)).m33 < 0;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether it has no room and cuts off what it holds, as a closed accordion does.
 */
export function isFolded(element, style) {
  const { overflow } = style;
  if (overflow === 'visible' || /^(html|body)$/.test(element.localName)) return false;
  if (/^(inline|contents|table-.*)$/.test(style.display) || isEditorInput(element)) return false;
  const [across, down = across] = overflow.split(' ');
  return (
    (down !== 'visible' && element.clientHeight === 0) ||
    (across !== 'visible' && element.clientWidth === 0)
  );
}

/**
 * @param {Element} folded
 * @param {Element} element Inside it.
 * @returns {boolean} Whether `element` is positioned against something further out, and so not cut.
 */
export function escapesFold(folded, element) {
  const { position } = getComputedStyle(element);
  if (position !== 'fixed' && position !== 'absolute') return false;
  const anchor = /** @type {HTMLElement} */ (element).offsetParent;
  return !anchor || !flatClosest(anchor, each => each === folded);
}

const modalOf = oncePerPass((/** @type {Document} */ page) => page.querySelector('dialog:modal'));

const viewportOf = oncePerPass((/** @type {Document} */ owner) => {
  const { innerWidth: width, innerHeight: height } = owner.defaultView ?? window;
  return { width, height };
});

/**
 * @param {Element} element
 * @returns {boolean}
 */
function hasExtent(element) {
  if (element.checkVisibility({ visibilityProperty: true })) {
    const { width, height } = element.getBoundingClientRect();
    if (height > 0 && (width > 0 || isEditorInput(element))) return true;
    if (getComputedStyle(element).overflow !== 'visible') return false;
  } else {
    const { display, visibility } = getComputedStyle(element);
    if (display !== 'contents' || visibility !== 'visible') return false;
  }
  // It has no box of its own to speak of, but what it holds may have.
  const content = element.ownerDocument.createRange();
  content.selectNodeContents(element.shadowRoot ?? element);
  const { width, height } = content.getBoundingClientRect();
  if (width > 0 && height > 0) return true;
  const inner = isTag(element, 'slot')
    ? element.assignedElements({ flatten: true })
    : (element.shadowRoot ?? element).querySelectorAll(':scope > *');
  return [...inner].some(hasExtent);
}

/**
 * An editor on the EditContext API may take its keys through an empty box as wide as the selection.
 * @param {Element} element
 */
export function isEditorInput(element) {
  return Boolean(Reflect.get(element, 'editContext')) && !element.hasChildNodes();
}

/** @param {Element} element */
function isFoldedAway(element) {
  const path = [element];
  for (let outer = flatParent(element); outer; outer = flatParent(outer)) {
    const folded = outer;
    if (isFoldedNow(folded) && !path.some(inner => escapesFold(folded, inner))) return true;
    path.push(outer);
  }
  return false;
}

const isFoldedNow = oncePerPass((/** @type {Element} */ element) =>
  isFolded(element, getComputedStyle(element)),
);

/** @param {HTMLAreaElement} area */
export function imageOfArea(area) {
  const name = area.closest('map')?.name;
  return name ? area.ownerDocument.querySelector(`img[usemap="#${CSS.escape(name)}"]`) : null;
}
