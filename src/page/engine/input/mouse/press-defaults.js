// What a button going down does when the page lets it: focus, the caret, sliders and list boxes.

import { isTag } from '../../dom.js';
import { ancestry, closest, isInput, isTextControl, rootOf, setValue } from '../elements.js';
import { fire, windowOf } from '../events.js';
import { focusByMouse, keyTarget } from '../focus.js';
import { startTabbingFrom } from '../keyboard/tab-order.js';
import { chooseOptions, sliderLimits } from '../keyboard/widgets.js';
import { selectInControl, selectionAt } from '../selection.js';

/** @typedef {{ move(point: Point): void, release(): void }} Tracker Follows the held pointer. */

const THUMB_PX = 16;

/**
 * @param {Hit} hit
 * @param {Press} press
 * @returns {Tracker | undefined}
 */
export function pressDefault(hit, { button, count }) {
  const { element } = hit;
  const caret = caretAt(hit);
  const keepsSelection = button === 'right' && caret !== null && isSelected(element, caret);
  const isOnText =
    caret?.offsetNode.nodeType === Node.TEXT_NODE && element === caret.offsetNode.parentNode;
  startTabbingFrom(isOnText ? caret.offsetNode : element);
  const tracker = button === 'left' && isInput(element, 'range') && trackSlider(element, hit);
  focusByMouse(element);
  if (tracker) return tracker;
  const list = closest(element, 'select');
  if (isTag(list, 'select') && isTag(element, 'option')) chooseOptions(list, [element]);
  else if (caret && !keepsSelection) placeCaret(element, caret, count === 2);
  return undefined;
}

/** @param {Hit} hit */
function caretAt({ element, x, y }) {
  const shadowRoots = /** @type {ShadowRoot[]} */ (
    [...new Set(ancestry(element).map(rootOf))].filter(root => root.nodeType !== Node.DOCUMENT_NODE)
  );
  return element.ownerDocument.caretPositionFromPoint(x, y, { shadowRoots });
}

/**
 * @param {Element} element
 * @param {CaretPosition} caret
 */
function isSelected(element, { offsetNode, offset }) {
  const selection = selectionAt(element);
  if (selection.type !== 'Range') return false;
  if (!isTextControl(element)) return selection.getRangeAt(0).isPointInRange(offsetNode, offset);
  if (keyTarget() !== element) return false;
  return offset >= (element.selectionStart ?? 0) && offset <= (element.selectionEnd ?? offset);
}

/**
 * @param {Element} element
 * @param {CaretPosition} caret
 * @param {boolean} wholeWord
 */
function placeCaret(element, { offsetNode: node, offset }, wholeWord) {
  if (isTextControl(element)) {
    if (keyTarget() !== element) return;
    // Past the end of its text, a field selects the last word; a number or a block, none.
    const last = element.value.length - (element.type === 'number' ? 0 : 1);
    const word = wholeWord && wordAt(element.value, Math.min(offset, last));
    const [start, end] = word || [offset, offset];
    selectInControl(element, start, end);
  } else if (isSelectable(element) && !isTextControl(node) && node.isConnected) {
    const text = node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? '') : '';
    // Focus handlers have run since the caret was measured, and may have shortened the node.
    const at = Math.min(offset, text.length || node.childNodes.length);
    const [start, end] = (wholeWord && wordAt(text, at)) || [at, at];
    selectionAt(element).setBaseAndExtent(node, start, node, end);
  }
}

/** @param {Element} element */
function isSelectable(element) {
  if (closest(element, 'button,input,select,:any-link,[draggable=true]')) return false;
  // A selection must not take the caret out of a field that kept the focus.
  if (isTextControl(keyTarget())) return false;
  return windowOf(element).getComputedStyle(element).userSelect !== 'none';
}

/**
 * @param {string} text
 * @param {number} offset
 * @returns {number[] | undefined}
 */
function wordAt(text, offset) {
  const words = new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text);
  const word = words.containing(offset);
  return word && [word.index, word.index + word.segment.length];
}

/**
 * @param {HTMLInputElement} slider
 * @param {Point} start
 * @returns {Tracker}
 */
function trackSlider(slider, start) {
  const initial = slider.value;
  const { left, width } = slider.getBoundingClientRect();
  const { min, max } = sliderLimits(slider);
  const perPixel = (max - min) / (width - THUMB_PX);
  /** @param {Point} point */
  const valueAt = ({ x }) => min + (x - left - THUMB_PX / 2) * perPixel;
  /** @param {Point} point */
  const move = point => {
    const before = slider.value;
    setValue(slider, String(valueAt(point)));
    if (slider.value !== before) fire(slider, 'input');
  };
  const isOnThumb = Math.abs(valueAt(start) - slider.valueAsNumber) <= (THUMB_PX / 2) * perPixel;
  if (!isOnThumb) move(start);
  return { move, release: () => slider.value !== initial && fire(slider, 'change') };
}
