// `scroll`: the page, a box in it, or an element into view.

import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { resolveTarget } from '../../see/targets.js';
import { isVisible } from '../../see/visibility.js';
import { coordinates, hitTest } from '../aim/geometry.js';
import { requireVisible } from '../aim/ready.js';
import {
  PAGE_SHARE,
  scrollBox,
  scrollRange,
  scrollToMiddle,
  scrollerAround,
  scrolls,
} from '../aim/scrollers.js';
import { surfacesOf } from '../aim/spot.js';
import { closest, everywhere, within } from '../elements.js';
import { fire } from '../events.js';

/**
 * @typedef {import('../../call.js').Call} Call
 * @typedef {import('../aim/scrollers.js').Axis} Axis
 */

/**
 * @param {Call} call
 * @param {ActionOf<'scroll'>} action
 * @returns {PreparedAction}
 */
export function prepareScroll(call, { target, x, y, pages, top }) {
  const element = target ? resolveTarget(target) : null;
  if (element) requireVisible(element);
  const isVertical = y !== 0 || pages !== 0 || top !== null;
  if (element && !isVertical && !x)
    return { target: element, perform: () => bringIntoView(call, element) };

  const axis = isVertical ? 'y' : 'x';
  const box = element ? scrollerFor(element, axis) : mainScroller(axis);
  const down = y + pages * PAGE_SHARE * (box?.clientHeight ?? innerHeight);
  const perform = async () => {
    if (!box) return turnWheel(element, { deltaX: x, deltaY: down });
    const moved = scrollBox(box, { left: box.scrollLeft + x, top: (top ?? box.scrollTop) + down });
    if (moved) await call.frame();
    return [[moved ? '' : 'did not move: ', ...whereIs(box, axis, box === element)]];
  };
  return { target: element, perform };
}

/**
 * @param {Call} call
 * @param {Element} element
 * @returns {Promise<Notes>}
 */
async function bringIntoView(call, element) {
  if (!scrollToMiddle(surfacesOf(element)[0], 'nearest')) return [['already in view']];
  await call.frame();
  const box = scrollerAround(element, 'y');
  return box ? [whereIs(box, 'y', box === element)] : [];
}

/**
 * @param {Element} element
 * @param {Axis} axis
 * @returns {Element | null} Itself, the box that fills it, or the box that it is in.
 */
function scrollerFor(element, axis) {
  if (scrolls(element, axis)) return element;
  const inner = largest(within(element, '*'), axis);
  return inner && area(inner) > area(element) / 2 ? inner : scrollerAround(element, axis);
}

/**
 * @param {Axis} axis
 * @returns {Element | null} An open dialog's box, else the page, else the pane that stands for it.
 */
function mainScroller(axis) {
  const middle = hitTest({ x: innerWidth / 2, y: innerHeight / 2 })?.element;
  const dialog = middle && closest(middle, 'dialog,[role=dialog],[role=alertdialog]');
  const inDialog = dialog && (largest(within(dialog, '*'), axis) ?? scrollerAround(dialog, axis));
  if (inDialog) return inDialog;
  const page = document.scrollingElement;
  return page && scrolls(page, axis) ? page : largest(everywhere('*'), axis);
}

/**
 * @param {Element[]} elements
 * @param {Axis} axis
 */
function largest(elements, axis) {
  const boxes = elements.filter(element => scrolls(element, axis) && isVisible(element));
  return boxes.sort((a, b) => area(b) - area(a)).at(0) ?? null;
}

/** @param {Element} element */
function area(element) {
  return element.clientWidth * element.clientHeight;
}

/**
 * Maps, canvases and some grids scroll by themselves, at the turn of the wheel.
 * @param {Element | null} element
 * @param {{ deltaX: number, deltaY: number }} turn
 * @returns {Notes}
 */
function turnWheel(element, turn) {
  const { x, y, width, height } =
    element?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const point = { x: x + width / 2, y: y + height / 2 };
  const hit = hitTest(point)?.element;
  const under = hit && (!element || element.contains(hit)) ? hit : element;
  if (under && !fire(under, 'wheel', { ...coordinates(under, point), ...turn })) return [];
  if (!element) return [['did not move: the whole page is in view']];
  throw new PageError(
    'rejected',
    [describe(element), ' does not scroll that way, and nothing around it does'],
    'take a snapshot: all of it may already be shown',
  );
}

/**
 * @param {Element} box
 * @param {Axis} axis
 * @param {boolean} isTarget
 * @returns {MessagePart[]}
 */
function whereIs(box, axis, isTarget) {
  const at = Math.round(axis === 'x' ? box.scrollLeft : box.scrollTop);
  const range = scrollRange(box, axis);
  const place = `at ${axis}=${at} of ${range}${Math.abs(at) >= range ? ', the end' : ''}`;
  if (isTarget) return [place];
  return [box === document.scrollingElement ? 'the page' : describe(box), ` is ${place}`];
}
