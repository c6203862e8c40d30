// The checks before an action: visible, enabled, still, in view and not covered.

import { isTag } from '../../dom.js';
import { NotReady } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { isDisabled } from '../../see/states.js';
import { imageOfArea, isVisible } from '../../see/visibility.js';
import { ancestry, controlAround } from '../elements.js';
import { windowOf } from '../events.js';
import { topModal } from '../top-layer.js';
import { isStill } from './motion.js';
import { ScrollPositions } from './scrollers.js';
import { findSpot, layersOver, surfacesOf } from './spot.js';

/** @typedef {import('../../call.js').Call} Call */

/**
 * The middle is clear of most sticky bars; the ends are for those that reach past it.
 * @type {ScrollLogicalPosition[]}
 */
const ALIGNMENTS = ['center', 'end', 'start'];

/** @param {Element} element */
export function requireVisible(element) {
  if (surfacesOf(element).length) return;
  throw new NotReady(
    'not_visible',
    [describe(element), ' is not visible'],
    'open or hover whatever shows it, or take a new snapshot',
  );
}

/** @param {Element} element */
export function requireEnabled(element) {
  const owner = controlAround(element);
  const control = isTag(owner, 'label') ? owner.control : null;
  const disabled = [element, control].find(candidate => candidate && isDisabled(candidate));
  if (!disabled) return;
  throw new NotReady(
    'disabled',
    [describe(disabled), ' is disabled'],
    'do what enables it first; a field that was just filled may have to be left (`press Tab`)',
  );
}

/**
 * Neither the pointer nor the focus gets into an inert subtree, or past a modal dialog.
 * @param {Element} element
 */
export function requireNotInert(element) {
  const chain = ancestry(element);
  for (const page of new Set(chain.map(link => link.ownerDocument))) {
    const modal = topModal(page);
    if (modal && !chain.includes(modal)) throw coveredBy(element, modal);
  }
  const inside = chain.findIndex(link => link.matches('dialog:modal')) + 1 || chain.length;
  if (!chain.slice(0, inside).some(link => link.hasAttribute('inert'))) return;
  throw new NotReady(
    'covered',
    [describe(element), ' is in a part of the page that is inert'],
    'close the dialog or panel that is open, and take a new snapshot',
  );
}

/**
 * Scrolls the element to where a person could point at it.
 * @param {Call} call
 * @param {Element} element
 * @returns {Promise<Point>}
 */
export async function aimAt(call, element) {
  const point = await aimInDocument(call, element);
  if (window === window.top) return point;
  // This engine is in a frame from another origin, and cannot see the documents around it.
  const obstacle = await call.ask({ reveal: point });
  if (!obstacle) return point;
  const parts = [describe(element), ` is out of reach: ${obstacle.message}`];
  throw new NotReady(obstacle.code, parts, obstacle.next);
}

/**
 * @param {Call} call
 * @param {Element} element
 * @returns {Promise<Point>}
 */
async function aimInDocument(call, element) {
  requireVisible(element);
  if (!(await isStill(call, element))) throw keepsMoving(element);
  const inPlace = findSpot(element);
  const isUnderBar = inPlace.cover && positionedLayer(layersOver(element, inPlace.cover));
  if (inPlace.point && !isUnderBar) return inPlace.point;

  requireNotInert(element);
  const positions = new ScrollPositions(element);
  const scrolled = scrollClear(element);
  if (!scrolled.point) {
    positions.restore();
    if (inPlace.point) return inPlace.point;
    throw unreachable(element, inPlace.cover ?? scrolled.cover);
  }
  if (!positions.announce()) return scrolled.point;
  // Menus close, bars slide in and lists recycle their rows when they hear of the scroll.
  const label = element.textContent;
  await call.frame();
  const point = element.textContent === label && findSpot(element).point;
  if (!point) throw keepsMoving(element);
  return point;
}

/**
 * Like `aimAt`, for an element that is about to be operated.
 * @param {Call} call
 * @param {Element} element
 * @returns {Promise<Point>}
 */
export function aimAtEnabled(call, element) {
  requireVisible(element);
  requireEnabled(element);
  return aimAt(call, element);
}

/** @param {Element} element */
function scrollClear(element) {
  /** @type {ReturnType<typeof findSpot>} */
  let best = { point: null, cover: null };
  for (const block of ALIGNMENTS) {
    const image = isTag(element, 'area') ? imageOfArea(element) : null;
    const surface = image ?? surfacesOf(element).at(-1) ?? element;
    const boxed = surface.getClientRects().length ? surface : surface.firstElementChild;
    const inline = block === 'center' ? 'nearest' : 'center';
    (boxed ?? surface.parentElement)?.scrollIntoView({ block, inline, behavior: 'instant' });
    best = findSpot(element);
    if (best.point) break;
  }
  return best;
}

/**
 * @param {Element} element
 * @param {Element | null} cover
 */
export function unreachable(element, cover) {
  if (cover && !ancestry(element).includes(cover)) return coveredBy(element, cover);
  if (windowOf(element).getComputedStyle(element).pointerEvents === 'none') {
    return new NotReady(
      'covered',
      [describe(element), ' takes no pointer input (pointer-events: none)'],
      'close the menu or dialog that is open (`press Escape`), or hover the row that it is in',
    );
  }
  if (cover && hasVeil(cover)) {
    return new NotReady(
      'covered',
      [describe(element), ' is covered by a layer that its container draws over it'],
      'wait for that part of the page to finish loading, or do what unlocks it',
    );
  }
  return new NotReady(
    'not_visible',
    [describe(element), ' is clipped or off screen, and scrolling does not bring it into view'],
    'open whatever shows it, or take a new snapshot',
  );
}

/** @param {Element} container The pointer meets it in place of its own `::before` or `::after`. */
function hasVeil(container) {
  return ['::before', '::after'].some(part => {
    const { content, position, pointerEvents } = windowOf(container).getComputedStyle(
      container,
      part,
    );
    return content !== 'none' && /absolute|fixed/.test(position) && pointerEvents !== 'none';
  });
}

/**
 * @param {Element} element
 * @param {Element} hit
 */
function coveredBy(element, hit) {
  const layers = layersOver(element, hit);
  const overlay = 'dialog,[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[popover]';
  const inside = [...(layers.at(-1)?.querySelectorAll(overlay) ?? [])];
  const named = layers.find(link => link.matches(overlay)) ?? inside.find(isVisible);
  return new NotReady(
    'covered',
    [describe(element), ' is covered by ', describe(named ?? positionedLayer(layers) ?? hit)],
    'close or dismiss that first; a snapshot shows its controls',
  );
}

/** @param {Element[]} layers */
function positionedLayer(layers) {
  return layers.findLast(link =>
    /fixed|sticky/.test(windowOf(link).getComputedStyle(link).position),
  );
}

/** @param {Element} element */
export function keepsMoving(element) {
  return new NotReady(
    'not_visible',
    [describe(element), ' keeps moving'],
    'wait for the page to come to rest, or raise --timeout',
  );
}
