// Clicking and hovering.

import { flatParent, isTag } from '../../dom.js';
import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { resolveTarget } from '../../see/targets.js';
import { coordinates, hitTest, placement } from '../aim/geometry.js';
import { keepsMoving } from '../aim/obstacles.js';
import { aimAt, aimAtEnabled } from '../aim/ready.js';
import { findSpot, reaches } from '../aim/spot.js';
import { anywhere, mouseFor } from '../devices.js';
import { isInput } from '../elements.js';
import { fire, listen } from '../events.js';
import { isHoverPartial } from '../mouse/hover-rewrite.js';
import { whenReady } from '../steps.js';
import { ASKS_FOR_FILE, catchFileChooser } from './file-chooser.js';

/** @typedef {import('../../call.js').Call} Call */

/** Times that a press is aimed anew after the page moved its target out from under the pointer. */
const MOST_AIMS = 4;
const MOVED_AWAY = 'moved away while the button was down, so it was not clicked';
const PARTIAL_HOVER =
  'this host cannot apply CSS :hover from style sheets of another origin; `--session NAME` can';

/**
 * @param {Call} call
 * @param {Element} element
 * @param {'click' | 'dblclick' | 'rightclick'} kind
 * @returns {Promise<PreparedAction>}
 */
export async function prepareClick(call, element, kind) {
  const point = await aimAtEnabled(call, element);
  const perform = async () => {
    const chooser = await catchFileChooser(element, () => clickAt(call, element, point, kind));
    if (chooser) return [[ASKS_FOR_FILE]];
    return isDropdown(element) ? [['choose from this list with `select-option`']] : [];
  };
  return { target: element, perform };
}

/**
 * @param {Call} call
 * @param {ActionOf<'hover'>} action
 * @returns {Promise<PreparedAction>}
 */
export async function prepareHover(call, { target }) {
  const element = resolveTarget(target);
  const point = await aimAt(call, element);
  const perform = async () => {
    approach(element, point);
    await mouseFor(call, 'looks').move(point);
    return isHoverPartial() ? [[PARTIAL_HOVER]] : [];
  };
  return { target: element, perform };
}

/**
 * A real pointer crosses the page before it arrives, and some tooltips show only for a page that
 * has seen one move. Any place on the way might react, so the move is on the page as a whole.
 * @param {Element} element
 * @param {Point} point
 */
function approach(element, point) {
  const init = { ...coordinates(element, point), pointerType: 'mouse', pointerId: 1 };
  fire(element.ownerDocument.documentElement, 'pointermove', init);
}

/**
 * @param {Call} call
 * @param {Element} element
 * @param {Point} aimed
 * @param {'click' | 'dblclick' | 'rightclick'} [kind]
 */
export async function clickAt(call, element, aimed, kind = 'click') {
  const mouse = mouseFor(call);
  const button = kind === 'rightclick' ? 'right' : 'left';
  const parent = flatParent(element);
  const stop = keepPickersShut(element);
  try {
    const point = await clickOnce(call, mouse, element, { point: aimed, button, count: 1 });
    if (kind !== 'dblclick') return;
    // The first click often has the element drawn anew; whatever took its place stands for it.
    /** @type {Guard} */
    const guard = hit => reaches(element.isConnected ? element : (parent ?? element), hit);
    const second = /** @type {Press} */ ({ point: followed(element, point), button, count: 2 });
    const before = placement(element);
    if (!(await mouse.down(second, guard))) {
      throw interrupted(element, 'took the first click, but was gone or covered for the second');
    }
    await releaseOn(mouse, element, { press: second, before });
  } finally {
    stop();
  }
}

/**
 * @param {Call} call
 * @param {Mouse} mouse
 * @param {Element} element
 * @param {Press} aimed
 * @returns {Promise<Point>} Where the button was released.
 */
async function clickOnce(call, mouse, element, aimed) {
  const { click } = mouse;
  // A right press brings its menu by itself, and so could not be repeated unseen.
  if (!click || aimed.button === 'right')
    return releaseOn(mouse, element, await pressOn(call, mouse, element, aimed));

  let isReleased = false;
  /** @type {Mouse['down']} */
  const down = async (press, guard) => {
    let before = placement(element);
    let isRefused = false;
    const hasLeft = () =>
      placement(element) !== before && followed(element, press.point) !== press.point;
    const { pressed, released } = await click(press, {
      down(hit) {
        before = placement(element);
        isRefused = !guard(hit);
        return !isRefused;
      },
      up: hit => !isRefused && (reaches(element, hit) || !hasLeft()),
    });
    isReleased = released ?? !hasLeft();
    return pressed;
  };
  const { press } = await pressOn(call, { down }, element, aimed);
  return isReleased ? press.point : releaseAgain(click, element, press);
}

/**
 * The press moved the element, and the page was kept from seeing a release beside it. Only after
 * another press does the browser make a click of the next one, so the page is not shown that either.
 * @param {NonNullable<Mouse['click']>} click
 * @param {Element} element
 * @param {Press} press
 * @returns {Promise<Point>}
 */
async function releaseAgain(click, element, press) {
  const point = followed(element, press.point);
  let isPressedOn = false;
  /** @type {Guard} */
  const down = hit => {
    isPressedOn = reaches(element, hit);
    return false;
  };
  /** @type {Guard} */
  const up = hit => isPressedOn && reaches(element, hit);
  if ((await click({ ...press, point }, { down, up })).released) return point;
  throw interrupted(element, MOVED_AWAY);
}

/**
 * @param {Call} call
 * @param {Pick<Mouse, 'down'>} mouse
 * @param {Element} element
 * @param {Press} press
 * @returns {Promise<{ press: Press, before: string }>} With where the element was at the time.
 */
export async function pressOn(call, mouse, element, press) {
  for (let aims = 1; ; aims++) {
    let before = placement(element);
    /** @type {Guard} */
    const guard = hit => {
      before = placement(element);
      return reaches(element, hit);
    };
    if (await mouse.down(press, guard)) return { press, before };
    if (aims === MOST_AIMS) throw keepsMoving(element);
    if (!element.isConnected) throw interrupted(element, 'was removed before it could be pressed');
    press = { ...press, point: await whenReady(call, () => aimAtEnabled(call, element)) };
  }
}

/**
 * The press itself may shift the page, as when a field that it leaves shows an error. The pointer
 * then follows its element. What the page puts on top of it, such as a menu, gets the release.
 * @param {Mouse} mouse
 * @param {Element} element
 * @param {{ press: Press, before: string }} pressed
 * @returns {Promise<Point>}
 */
async function releaseOn(mouse, element, { press, before }) {
  const point = placement(element) === before ? press.point : followed(element, press.point);
  const aimed = placement(element);
  /** @type {Guard} */
  const guard = hit =>
    reaches(element, hit) || placement(element) === aimed || !element.checkVisibility();
  if (await mouse.up({ ...press, point }, element.isConnected ? guard : anywhere)) return point;
  throw interrupted(element, MOVED_AWAY);
}

/**
 * @param {Element} element
 * @param {Point} point
 * @returns {Point} The same point, unless the element has left it and can be reached elsewhere.
 */
function followed(element, point) {
  const hit = hitTest(point);
  if (!element.isConnected || (hit && reaches(element, hit.element))) return point;
  return findSpot(element).point ?? point;
}

/**
 * @param {Element} element
 * @param {string} what
 */
function interrupted(element, what) {
  return new PageError('covered', [describe(element), ` ${what}`], 'take a new snapshot');
}

/**
 * The browser's own list and colour pickers are windows that would swallow the next input.
 * @param {Element} element
 * @returns {() => void}
 */
function keepPickersShut(element) {
  if (!isDropdown(element) && !isInput(element, 'color')) return () => {};
  return listen([element], [isDropdown(element) ? 'mousedown' : 'click'], event => {
    if (!event.isTrusted && isDropdown(element)) return;
    event.preventDefault();
    /** @type {HTMLElement} */ (element).focus();
  });
}

/** @param {Element} element */
function isDropdown(element) {
  return isTag(element, 'select') && !element.multiple && element.size < 2;
}
