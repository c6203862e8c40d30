// Fields whose value a person picks rather than types: dates, times, sliders and colours.

import { nextTask } from '../../call.js';
import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { keyboardFor } from '../devices.js';
import { ancestry, isInput, setValue } from '../elements.js';
import { fireValueChange } from '../events.js';
import { chordStrokes } from '../keyboard/keys.js';
import { sliderLimits } from '../keyboard/widgets.js';
import { readOnly, takeFocus } from './field.js';

/** @typedef {import('../../call.js').Call} Call */

/** @type {Record<string, string>} */
const FORMATS = {
  date: 'a date such as 2031-03-09',
  time: 'a time such as 14:30',
  'datetime-local': 'a date and time such as 2031-03-09T14:30',
  month: 'a month such as 2031-03',
  week: 'a week such as 2031-W10',
  color: 'a colour such as #3366cc',
  range: 'a number',
};
/** More keys within one frame can overrun a page that draws at each. */
const KEYS_PER_FRAME = 10;
const MOST_SLIDER_FRAMES = 100;

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement & { checkedForType: true }}
 */
export function isPicker(element) {
  return isInput(element, ...Object.keys(FORMATS));
}

/**
 * Checks the value before anything is touched, so that a bad one leaves the old in place.
 * @param {HTMLInputElement} field
 * @param {string} text
 * @returns {() => Promise<Notes>}
 */
export function preparePick(field, text) {
  if (field.readOnly) throw readOnly(field);
  const value = validValue(field, text.trim());
  return async () => {
    await takeFocus(field);
    if (field.value !== value) {
      setValue(field, value);
      fireValueChange(field);
      await nextTask();
    }
    if (field.value !== value) throw refused(field, [' was set back to ', { quote: field.value }]);
    return value === text ? [] : [['the field holds ', { quote: value }]];
  };
}

/**
 * @param {HTMLInputElement} field
 * @param {string} text
 * @returns {string} As the field would hold it.
 */
function validValue(field, text) {
  const probe = /** @type {HTMLInputElement} */ (field.cloneNode());
  probe.value = field.type === 'color' ? hexColour(text) : text;
  if (field.type === 'range') {
    numberWithin(field, text, sliderLimits(field));
  } else if (field.type === 'color' ? !CSS.supports('color', text) : text && !probe.value) {
    throw refused(field, [` takes ${FORMATS[field.type]}, not `, { quote: text }]);
  }
  return probe.value;
}

/** @param {string} colour */
function hexColour(colour) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext('2d')
  );
  context.fillStyle = colour;
  return context.fillStyle;
}

/**
 * @param {Element} slider
 * @param {string} text
 * @param {{ min: number, max: number }} limits
 */
function numberWithin(slider, text, { min, max }) {
  const number = text.trim() ? Number(text) : NaN;
  if (number >= min && number <= max) return number;
  throw refused(slider, [` takes a number from ${min} to ${max}, not `, { quote: text }]);
}

/**
 * A slider that the page draws itself is moved with the arrow keys.
 * @param {Call} call
 * @param {Element} slider
 * @param {string} text
 * @returns {() => Promise<Notes>}
 */
export function prepareSlide(call, slider, text) {
  const limits = { min: Number(slider.ariaValueMin ?? 0), max: Number(slider.ariaValueMax ?? 100) };
  const wanted = numberWithin(slider, text, limits);
  const now = () => Number(slider.ariaValueNow);
  /** @param {number} count Negative for down. */
  const step = async count => {
    const strokes = chordStrokes({ modifiers: [], key: count > 0 ? 'ArrowUp' : 'ArrowDown' });
    const input = Array(Math.min(Math.abs(count), KEYS_PER_FRAME))
      .fill(strokes)
      .flat();
    await keyboardFor(call).send(input, hit => ancestry(hit).includes(slider));
    await call.frame();
  };
  return async () => {
    await takeFocus(slider);
    const start = now();
    if (start === wanted) return [];
    await step(Math.sign(wanted - start));
    const stride = Math.abs(now() - start);
    if (!stride) throw refused(slider, [' does not move with the arrow keys']);
    for (let frame = 0; frame < MOST_SLIDER_FRAMES; frame++) {
      const distance = wanted - now();
      if (Math.abs(distance) <= stride / 2) break;
      await step(Math.round(distance / stride));
      if (Math.abs(wanted - now()) >= Math.abs(distance)) break;
    }
    return now() === wanted ? [] : [[`the slider stopped at ${now()}`]];
  };
}

/**
 * @param {Element} field
 * @param {MessagePart[]} why
 */
function refused(field, why) {
  return new PageError(
    'rejected',
    [describe(field), ...why],
    'give a value that the field accepts',
  );
}
