// `drag`: one gesture that serves both HTML drag and drop and pages that follow the pointer.

import { describe } from '../../see/describe.js';
import { resolveTarget } from '../../see/targets.js';
import { PageError } from '../../errors.js';
import { onScreen } from '../aim/geometry.js';
import { isStill } from '../aim/motion.js';
import { aimAt, aimAtEnabled, requireVisible } from '../aim/ready.js';
import { scrollToMiddle } from '../aim/scrollers.js';
import { findSpot } from '../aim/spot.js';
import { anywhere, mouseFor } from '../devices.js';
import { listening, windowOf } from '../events.js';
import { dwell } from './dwell.js';
import { rejected } from './field.js';
import { pressOn } from './point.js';

/** @typedef {import('../../call.js').Call} Call */

/** Past the distance at which browsers and libraries take a press for the start of a drag. */
const LIFT_PX = 12;
const LONGEST_PRESS_MS = 1500;
/** Some lists look at the pointer on a timer of their own, instead of at each move. */
const LONGEST_POLL_MS = 100;
const STEPS = 4;
const MOST_SLIDING_FRAMES = 30;
/** Lists decide between before and after by the middle, so the pointer goes a little past it. */
const OVERSHOOT_PX = 2;

/**
 * @param {Call} call
 * @param {ActionOf<'drag'>} action
 * @returns {Promise<PreparedAction>}
 */
export async function prepareDrag(call, { from, to }) {
  const [source, destination] = [resolveTarget(from), resolveTarget(to)];
  if (source === destination)
    throw rejected(source, 'is both ends of the drag', 'name two elements');
  requireVisible(source);
  await aimAt(call, destination);
  const point = await aimAtEnabled(call, source);
  const perform = async () => {
    const place = () => [source.parentNode, source.nextSibling];
    const before = place();
    /** @type {Map<string, Event>} */
    const seen = new Map();
    const isNative = () => seen.get('dragstart')?.defaultPrevented === false;
    const frames = [...new Set([source, destination].map(windowOf))];
    await listening(
      frames,
      ['dragstart', 'drop'],
      event => seen.set(event.type, event),
      () => carry(call, { source, destination, isNative }, point),
    );
    const stayed = place().every((node, at) => node === before[at]);
    if (isNative() && !seen.has('drop') && stayed) {
      const parts = [describe(destination), ' did not accept the drop'];
      throw new PageError(
        'rejected',
        parts,
        'drag to the list or zone itself, or to an item in it',
      );
    }
    return [];
  };
  return { target: source, perform };
}

/**
 * @param {Call} call
 * @param {{ source: Element, destination: Element, isNative: () => boolean }} drag
 * @param {Point} aimed
 */
async function carry(call, { source, destination, isNative }, aimed) {
  const mouse = mouseFor(call);
  // Measured before the lift, since a list then closes the gap and a ghost follows the pointer.
  let end = findSpot(destination).point;
  let since = performance.now();
  const { press } = await listening(
    [windowOf(source)],
    ['pointerdown'],
    () => (since = performance.now()),
    () => pressOn(call, mouse, source, { point: aimed, button: 'left', count: 1 }),
  );
  let at = press.point;
  /** @param {Point} point */
  const moveTo = async point => {
    await mouse.move((at = point));
    await call.frame();
  };
  try {
    // A list that wants a long press takes an earlier move for a swipe.
    await dwell(call, source, { since, longestMs: LONGEST_PRESS_MS });
    const toward = end ?? { x: at.x, y: at.y + LIFT_PX };
    const share = Math.min(1, LIFT_PX / Math.hypot(toward.x - at.x, toward.y - at.y));
    for (const part of [share / 2, share]) await moveTo(between(press.point, toward, part));
    end ??= await scrollTo(call, destination);
    const start = at;
    const goal = source.matches('input,[role=slider]') ? end : justPast(start, end);
    // In HTML drag and drop every item on the way would react, and then be deaf while it slides.
    const steps = isNative() ? 1 : STEPS;
    for (let step = 1; step <= steps; step++) await moveTo(between(start, goal, step / steps));
    // A list ignores the pointer while its items slide, so it is asked once more when they rest.
    for (let frame = 0; frame < MOST_SLIDING_FRAMES; frame++) {
      if (await isStill(call, destination)) break;
      await call.frame();
    }
    await moveTo(goal);
    await dwell(call, source, { since, longestMs: LONGEST_POLL_MS });
  } finally {
    await mouse.up({ ...press, point: at }, anywhere);
  }
}

/**
 * @param {Call} call
 * @param {Element} destination
 * @returns {Promise<Point>} Its middle, with no check for a cover: that would be the ghost.
 */
async function scrollTo(call, destination) {
  scrollToMiddle(destination, 'center');
  await call.frame();
  const box = onScreen(destination, destination.getBoundingClientRect());
  if (!box) throw rejected(destination, 'went out of view during the drag', 'take a new snapshot');
  return { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
}

/** @type {(from: Point, to: Point, part: number) => Point} */
function between(from, to, part) {
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

/** @type {(from: Point, to: Point) => Point} */
function justPast(from, to) {
  return between(
    from,
    to,
    1 + OVERSHOOT_PX / (Math.hypot(to.x - from.x, to.y - from.y) || Infinity),
  );
}
