// The `passPoint` method: carries a point out of a frame from another origin into this document.

import { ownerFrame } from '../dom.js';
import { PageError } from '../errors.js';
import { hitTest, outOfFrame } from '../input/aim/geometry.js';
import { isStill } from '../input/aim/motion.js';
import { keepsMoving, unreachable } from '../input/aim/obstacles.js';
import { requireNotInert } from '../input/aim/ready.js';
import { ScrollPositions } from '../input/aim/scrollers.js';
import { ancestry } from '../input/elements.js';
import { foreignFrame } from './keys.js';

/**
 * @param {import('../call.js').Call} call
 * @param {{ key: string, point: Point, reveal?: boolean }} args With `reveal`, the point is scrolled
 *   to where a person could point at it, and it is an error if there is no such place.
 * @returns {Promise<Point>}
 */
export async function passPoint(call, { key, point, reveal }) {
  const frame = foreignFrame(key);
  if (!frame) throw new PageError('stale_ref', ['the frame is gone'], 'take a new snapshot');
  if (reveal) await revealPoint(call, frame, point);
  return outermost(frame, point);
}

/**
 * @param {Element} frame
 * @param {Point} point In that frame.
 * @returns {Point}
 */
function outermost(frame, point) {
  const [outer, passed] = [ownerFrame(frame), outOfFrame(frame, point)];
  return outer ? outermost(outer, passed) : passed;
}

/**
 * @param {import('../call.js').Call} call
 * @param {Element} frame
 * @param {Point} point
 */
async function revealPoint(call, frame, point) {
  if (!(await isStill(call, frame))) throw keepsMoving(frame);
  const hit = () => hitTest(outermost(frame, point))?.element ?? null;
  if (hit() === frame) return;
  requireNotInert(frame);
  const positions = new ScrollPositions(frame);
  frame.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  // A frame may be larger than what shows it, so each scroller in turn centres the point itself.
  for (const scroller of ancestry(frame)) {
    if (hit() === frame) break;
    const { x, y } = outermost(frame, point);
    scroller.scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: 'instant' });
  }
  const cover = hit();
  if (cover !== frame) {
    positions.restore();
    throw unreachable(frame, cover);
  }
  if (positions.announce()) await call.frame();
}
