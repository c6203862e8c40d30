// Errors that say what keeps the pointer from an element.

import { NotReady } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { isVisible } from '../../see/visibility.js';
import { ancestry } from '../elements.js';
import { windowOf } from '../events.js';
import { layersOver } from './spot.js';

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
export function coveredBy(element, hit) {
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
export function positionedLayer(layers) {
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
