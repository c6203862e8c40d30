// Refs drawn over the page for `screenshot --annotate`, and taken away again.

import { hitTest, onScreen } from '../input/aim/geometry.js';
import { reaches, surfacesOf } from '../input/aim/spot.js';
import { lineOf } from '../see/lines.js';
import { Outline } from '../see/outline.js';
import { inOnePass } from '../see/pass.js';
import { areaOf } from './capture.js';

const MOST_LABELS = 2000;
/** Should the bridge die before it removes the labels. */
const LONGEST_STAY_MS = 20_000;
const OVERLAY = 'all:initial;position:absolute;left:0;top:0;pointer-events:none';
const OUTLINE = 'position:absolute;outline:2px solid #d10f45';
const LABEL =
  'position:absolute;left:-2px;padding:0 2px;background:#d10f45;color:#fff;font:bold 11px/13px monospace';

/** @type {{ ref: import('../numbers.js').RefNumber, area: import('./capture.js').Area }[]} */
let marked = [];
/** @type {HTMLElement | undefined} */
let overlay;

/**
 * A ref gets its number by being sent out, so this comes first and drawing second.
 * @param {import('../call.js').Call} _call
 * @param {{ fullPage: boolean }} args
 */
export function annotatedRefs(_call, { fullPage }) {
  marked = inOnePass(() =>
    new Outline()
      .of(document.documentElement)
      .filter(({ operable, element }) => operable && (isExposed(element) ?? fullPage))
      .slice(0, MOST_LABELS)
      .flatMap(item => {
        const { ref } = lineOf(item);
        return ref ? [{ ref, area: areaOf(surfacesOf(item.element)[0] ?? item.element) }] : [];
      }),
  );
  return marked.map(({ ref }) => ref);
}

/**
 * @param {Element} element
 * @returns {boolean | null} Null if it is outside the viewport, where nobody can tell.
 */
function isExposed(element) {
  const surface = surfacesOf(element)[0] ?? element;
  const box = onScreen(surface, surface.getClientRects()[0] ?? surface.getBoundingClientRect());
  if (!box) return null;
  const hit = hitTest({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });
  return hit !== null && reaches(element, hit.element);
}

export function drawLabels() {
  removeLabels();
  const host = styled(OVERLAY);
  const root = host.attachShadow({ mode: 'closed' });
  for (const { ref, area } of marked.splice(0)) {
    const { x, y, width, height } = area;
    const outline = styled(`${OUTLINE};left:${x}px;top:${y}px;width:${width}px;height:${height}px`);
    const label = styled(`${LABEL};${y - scrollY < 13 ? 'top:0' : 'bottom:100%'}`);
    label.textContent = `e${ref.value}`;
    root.appendChild(outline).append(label);
  }
  // As a popover it is drawn above modal dialogs too.
  host.popover = 'manual';
  document.documentElement.appendChild(host).showPopover();
  overlay = host;
  setTimeout(() => host.remove(), LONGEST_STAY_MS);
}

export function removeLabels() {
  overlay?.remove();
}

/** @param {string} style Set through the object model, which a page's CSP does not restrict. */
function styled(style) {
  const element = document.createElement('div');
  element.style.cssText = style;
  return element;
}
