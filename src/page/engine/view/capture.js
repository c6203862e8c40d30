// The page's share in a screenshot: where to point the camera, and recoding a picture.

import { ancestorsOf, frameDocument, ownerFrame } from '../dom.js';
import { NotReady } from '../errors.js';
import { outOfFrame } from '../input/aim/geometry.js';
import { describe } from '../see/describe.js';
import { resolveTarget } from '../see/targets.js';
import { escapesFold } from '../see/visibility.js';

/** @typedef {{ x: number, y: number, width: number, height: number }} Area In the document. */

const LOSSY_QUALITY = 0.8;

/**
 * @param {import('../call.js').Call} _call
 * @param {{ target: Target | null, fullPage: boolean }} args
 */
export function frameCapture(_call, { target, fullPage }) {
  const area = target ? revealedArea(resolveTarget(target)) : fullPage ? pageArea() : viewArea();
  return { ...area, dpr: devicePixelRatio, beyondViewport: !holds(viewArea(), area) };
}

/**
 * @param {Element} element
 * @returns {Area}
 */
export function areaOf(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  let [from, to] = [
    { x: left, y: top },
    { x: right, y: bottom },
  ];
  for (let frame = ownerFrame(element); frame; frame = ownerFrame(frame)) {
    [from, to] = [outOfFrame(frame, from), outOfFrame(frame, to)];
  }
  return { x: from.x + scrollX, y: from.y + scrollY, width: to.x - from.x, height: to.y - from.y };
}

/**
 * @param {Element} element
 * @returns {Area & { uncut?: number[] }} With its whole width and height, if only a part is drawn.
 */
function revealedArea(element) {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const whole = areaOf(element);
  const drawn = drawnPart(element, whole);
  if (drawn.width >= 1 && drawn.height >= 1)
    return holds(drawn, whole) ? whole : { ...drawn, uncut: [whole.width, whole.height] };
  const cause = whole.width >= 1 && whole.height >= 1 ? ' is clipped away' : ' has no area';
  throw new NotReady('not_visible', [describe(element), cause], 'name its container');
}

/**
 * @param {Element} element
 * @param {Area} area
 * @returns {Area} What the scrollers, clipping boxes and frames around it leave.
 */
function drawnPart(element, area) {
  let [left, top, right, bottom] = [area.x, area.y, area.x + area.width, area.y + area.height];
  let held = element;
  for (const outer of ancestorsOf(element)) {
    const isFrame = Boolean(frameDocument(outer));
    if (!isFrame && escapesFold(outer, held)) continue;
    held = outer;
    const [cutsX, cutsY] = isFrame ? [true, true] : clippedAxes(outer);
    if (!cutsX && !cutsY) continue;
    const { x, y, width, height } = innerArea(outer);
    if (cutsX) [left, right] = [Math.max(left, x), Math.min(right, x + width)];
    if (cutsY) [top, bottom] = [Math.max(top, y), Math.min(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** @param {Element} element */
function clippedAxes(element) {
  const { documentElement: root, body } = element.ownerDocument;
  // Their `overflow` is the viewport's, beyond which a picture can reach.
  const isViewport =
    element === root || (element === body && getComputedStyle(root).overflow === 'visible');
  const { overflowX, overflowY, contain, display } = getComputedStyle(element);
  if (isViewport || /^(inline|contents|table-row.*)$/.test(display)) return [false, false];
  return [overflowX, overflowY].map(
    overflow => overflow !== 'visible' || /paint|content|strict/.test(contain),
  );
}

/**
 * @param {Element} element
 * @returns {Area} Without its borders and scrollbars.
 */
function innerArea(element) {
  const outer = areaOf(element);
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (element);
  if (!offsetWidth || !offsetHeight) return outer;
  const [scaleX, scaleY] = [outer.width / offsetWidth, outer.height / offsetHeight];
  return {
    x: outer.x + element.clientLeft * scaleX,
    y: outer.y + element.clientTop * scaleY,
    width: element.clientWidth * scaleX,
    height: element.clientHeight * scaleY,
  };
}

/** @returns {Area} */
function viewArea() {
  return { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
}

/** @returns {Area} */
function pageArea() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return { x: 0, y: 0, width: scrollWidth, height: scrollHeight };
}

/**
 * @param {Area} outer
 * @param {Area} inner
 */
function holds(outer, inner) {
  const slack = 1;
  return (
    inner.x >= outer.x - slack &&
    inner.y >= outer.y - slack &&
    inner.x + inner.width <= outer.x + outer.width + slack &&
    inner.y + inner.height <= outer.y + outer.height + slack
  );
}

/**
 * Crops and converts a picture from Cursor's own command, which may show the viewport alone even
 * when it was asked for the whole page.
 * @param {import('../call.js').Call} _call
 * @param {{ data: string, area: Area, format: string, longestSide: number | null }} args
 * @returns {Promise<{ data: string, whole: boolean }>} `whole` if the picture held all of the area.
 */
export async function recodeCapture(_call, { data, area, format, longestSide }) {
  const bytes = Uint8Array.from(atob(data), character => character.charCodeAt(0));
  const picture = await createImageBitmap(new Blob([bytes]));
  const isTall = picture.height / picture.width > (1.02 * innerHeight) / innerWidth;
  const shown = isTall ? pageArea() : viewArea();
  const ratio = picture.width / shown.width;
  const [left, top] = [Math.max(area.x - shown.x, 0), Math.max(area.y - shown.y, 0)];
  const width = (Math.min(area.x + area.width - shown.x, shown.width) - left) * ratio;
  const height = (Math.min(area.y + area.height - shown.y, shown.height) - top) * ratio;

  const scale = Math.min(1, (longestSide ?? Infinity) / Math.max(width, height));
  const canvas = document.createElement('canvas');
  [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
  const source = /** @type {const} */ ([left * ratio, top * ratio, width, height]);
  canvas.getContext('2d')?.drawImage(picture, ...source, 0, 0, canvas.width, canvas.height);
  const url = canvas.toDataURL(`image/${format}`, LOSSY_QUALITY);
  return { data: url.slice(url.indexOf(',') + 1), whole: holds(shown, area) };
}
