// The checks before an action: visible, enabled, still, in view and not covered.

import { isTag } from '../../dom.js';
import { NotReady } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { isDisabled } from '../../see/states.js';
import { imageOfArea } from '../../see/visibility.js';
import { ancestry, controlAround } from '../elements.js';
import { topModal } from '../top-layer.js';
import { isStill } from './motion.js';
import { coveredBy, keepsMoving, positionedLayer, unreachable } from './obstacles.js';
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
