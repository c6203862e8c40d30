// Choosing the point at which a person would click an element, or finding what is in the way.

import { flatClosest, flatContains, flatParent, isTag } from '../../dom.js';
import { labelsOf } from '../../see/labels.js';
import { squeeze } from '../../see/strings.js';
import { isEditorInput, isStyledInput, isVisible } from '../../see/visibility.js';
import {
  FORM_CONTROLS,
  ancestry,
  controlAround,
  holdsText,
  isControl,
  isInput,
} from '../elements.js';
import { windowOf } from '../events.js';
import { drawnBoxes, hitTest, onScreen } from './geometry.js';
import { isPinned } from './scrollers.js';

/** @typedef {import('./geometry.js').Box} Box */

/** Fractions of a box's width and height, the middle first. */
const SPOTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((down, _, all) =>
  all.map(across => ({ across, down })),
);
const MOST_BOXES = 8;
/** How far above a control its own decoration, such as a placeholder or a drawn box, may start. */
const WRAPPER_DEPTH = 3;
const SMALLEST_SEEN_PX = 4;
const LARGEST_TOGGLE_PX = 80;
const CLEAR = 'rgba(0, 0, 0, 0)';

/**
 * @param {Element} element
 * @returns {Element[]} What a person sees of it: itself, or the label of a restyled control.
 */
export function surfacesOf(element) {
  const face = faceOf(element);
  if (face) return [face].filter(isVisible);
  if (!element.matches(FORM_CONTROLS)) return [element].filter(isVisible);
  const surfaces = isVisible(element) ? [element] : [];
  if (!isDrawnByOthers(element) && !isStyledInput(element)) return surfaces;
  if (!surfaces.length && !isStyledInput(element)) return [];
  const labels = labelsOf(element);
  const wrapper = element.checkVisibility() && isDrawnByOthers(element) && wrapperOf(element);
  const standIns = labels.length || !wrapper ? labels : [wrapper];
  return [...surfaces, ...standIns.filter(isVisible)];
}

/**
 * @param {Element} element
 * @param {Element} hit
 * @returns {boolean} Whether a click that lands on `hit` is a click on `element`.
 */
export function reaches(element, hit) {
  if (ancestry(hit).includes(element)) return true;
  const control = controlAround(hit);
  if (isTag(control, 'label') && control.control === element) return true;
  const face = faceOf(element);
  if (face && flatContains(face, hit) && !(control && flatContains(face, control))) return true;
  // Icons and captions often let the pointer through to the control that they are part of.
  if (control && flatContains(hit, element) && controlAround(element) === control) {
    return true;
  }
  return (element.matches(FORM_CONTROLS) || holdsText(element)) && decorates(hit, element);
}

/**
 * @param {Element} element
 * @returns {{ point: Point | null, cover: Element | null }} `cover` is the first thing that the
 *   pointer met instead, even if another part can be reached.
 */
export function findSpot(element) {
  /** @type {Point | null} */
  let onInnerControl = null;
  /** @type {Element | null} */
  let cover = null;
  for (const surface of surfacesOf(element)) {
    for (const box of drawnBoxes(surface).slice(0, MOST_BOXES)) {
      const shown = onScreen(surface, box);
      for (const point of shown ? pointsIn(shown) : []) {
        const hit = hitTest(point)?.element;
        if (!hit) continue;
        if (!reaches(element, hit)) cover ??= hit;
        else if (isOtherControl(hit, surface)) onInnerControl ??= point;
        else return { point, cover };
      }
    }
  }
  // An element that is all one control stands for it, but not where a cover leaves only that.
  return { point: cover ? null : onInnerControl, cover };
}

/**
 * @param {Element} element
 * @param {Element} cover
 * @returns {Element[]} The cover and those of its ancestors that the element is not in.
 */
export function layersOver(element, cover) {
  const shared = ancestry(element);
  return ancestry(cover).filter(link => !shared.includes(link));
}

/**
 * @param {Box} box
 * @returns {Point[]} Whole pixels where they fit, because mouse events round their coordinates.
 */
function pointsIn({ left, top, right, bottom }) {
  /** @type {(from: number, to: number, part: number) => number} */
  const between = (from, to, part) => {
    const exact = from + (to - from) * part;
    return Math.floor(exact) > from ? Math.floor(exact) : exact;
  };
  return SPOTS.map(({ across, down }) => ({
    x: between(left, right, across),
    y: between(top, bottom, down),
  }));
}

/**
 * A card's Delete button, or a link in a label, is inside the target but is not the target.
 * @param {Element} hit
 * @param {Element} surface
 */
function isOtherControl(hit, surface) {
  const control = flatClosest(hit, link => link === surface || isControl(link));
  if (!control || control === surface || !flatContains(surface, control)) return false;
  if (isTag(surface, 'label')) return surface.control !== control;
  const ownControls = [...(surface.shadowRoot?.querySelectorAll('*') ?? [])].filter(isControl);
  if (ownControls.length === 1 && ownControls[0] === control) return false;
  return squeeze(control.textContent) !== squeeze(surface.textContent);
}

/**
 * @param {Element} field
 * @returns {Element | null} What is drawn in its place, if it only takes the keys: the thumb of a
 *   slider around an input that is cut away, or an editor around the box of its selection.
 */
function faceOf(field) {
  const parent = flatParent(field);
  if (isEditorInput(field)) return parent;
  if (!parent || !isInput(field, 'range')) return null;
  return parent.clientWidth <= 1 && isDrawnByOthers(parent) && parent.checkVisibility()
    ? flatParent(parent)
    : null;
}

/** @param {Element} control */
function isDrawnByOthers(control) {
  const { width, height } = control.getBoundingClientRect();
  const { clip, clipPath } = windowOf(control).getComputedStyle(control);
  return (
    Math.min(width, height) < SMALLEST_SEEN_PX ||
    !control.checkVisibility({ opacityProperty: true, visibilityProperty: true }) ||
    clip !== 'auto' ||
    clipPath !== 'none'
  );
}

/**
 * @param {Element} control
 * @param {number} [depth]
 * @returns {Element | null} The ancestor `depth` up, or a nearer one, that holds no other field.
 */
export function wrapperOf(control, depth = 1) {
  let wrapper = null;
  let parent = flatParent(control);
  for (let level = 0; parent && level < depth; level++, parent = flatParent(parent)) {
    const others = [...parent.querySelectorAll(FORM_CONTROLS)].some(other => other !== control);
    if (others || parent.matches('body,form,dialog')) break;
    wrapper = parent;
  }
  return wrapper;
}

/**
 * @param {Element} hit
 * @param {Element} control
 * @returns {boolean} Whether `hit` is part of how the control is drawn, rather than a cover.
 */
function decorates(hit, control) {
  const wrapper = wrapperOf(control, holdsText(control) ? WRAPPER_DEPTH : 1);
  if (!wrapper || !flatContains(wrapper, hit)) return false;
  if (isPinned(hit) && !isPinned(control)) return false;
  const other = flatClosest(hit, isControl);
  if (other && !flatContains(other, control)) return false;
  if (isStyledInput(control)) {
    const { width, height } = hit.getBoundingClientRect();
    const isOwnWrapper = hit === wrapper && isDrawnByOthers(control);
    return (
      !labelsOf(control).length && (isOwnWrapper || Math.max(width, height) <= LARGEST_TOGGLE_PX)
    );
  }
  if (isDrawnByOthers(control)) return true;
  // Bare text laid over a field is its placeholder; anything else is there to keep people out.
  const view = windowOf(hit);
  const layers = layersOver(control, hit);
  return (
    layers.length > 0 &&
    hit.textContent.trim() !== '' &&
    layers.every(link => view.getComputedStyle(link).backgroundColor === CLEAR)
  );
}
