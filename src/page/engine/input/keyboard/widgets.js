// What keys do in the browser's own controls: sliders, number fields, radio groups and lists.

import { isTag } from '../../dom.js';
import { fold } from '../../see/strings.js';
import { isInput, rootOf, setValue } from '../elements.js';
import { fire, fireValueChange } from '../events.js';
import { commitEdits, moveFocus } from '../focus.js';
import { isBare } from './commands.js';

/** @type {Record<string, number>} */
const LIST_STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
/** @type {Record<string, number>} */
const VALUE_STEPS = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };
/** Letters typed into a list within this time of each other spell one name. */
const TYPEAHEAD_MS = 1000;

let typeahead = { text: '', at: 0, list: /** @type {Element | null} */ (null) };

/**
 * @param {Element} target Focused.
 * @param {Stroke} stroke
 * @returns {boolean} False if the key means nothing to that control.
 */
export function operateWidget(target, stroke) {
  const { key } = stroke;
  if (isInput(target, 'range')) return slide(target, key);
  if (!isBare(stroke)) return false;
  if (isInput(target, 'radio')) return moveInGroup(target, key);
  if (isInput(target, 'number')) return spin(target, key);
  return isTag(target, 'select') && moveInList(target, key);
}

/**
 * @param {HTMLInputElement} radio
 * @returns {HTMLInputElement[]}
 */
export function radioGroup(radio) {
  if (!radio.name) return [radio];
  return [...rootOf(radio).querySelectorAll('input')].filter(
    other => other.type === 'radio' && other.name === radio.name && other.form === radio.form,
  );
}

/**
 * @param {HTMLInputElement} radio
 * @param {string} key
 */
function moveInGroup(radio, key) {
  if (!LIST_STEPS[key]) return false;
  const group = radioGroup(radio).filter(
    other => !other.matches(':disabled') && other.checkVisibility({ visibilityProperty: true }),
  );
  const next = group.at((group.indexOf(radio) + LIST_STEPS[key]) % group.length);
  if (next && next !== radio) {
    moveFocus(next, { preventScroll: false });
    next.click();
  }
  return true;
}

/**
 * @param {HTMLInputElement} slider
 * @returns {{ min: number, max: number }}
 */
export function sliderLimits(slider) {
  return { min: Number(slider.min || 0), max: Number(slider.max || 100) };
}

/**
 * @param {HTMLInputElement} slider
 * @param {string} key
 */
function slide(slider, key) {
  const { min, max } = sliderLimits(slider);
  const step = slider.step === 'any' ? (max - min) / 100 : Number(slider.step) || 1;
  const page = Math.max((max - min) / 10, step);
  const now = slider.valueAsNumber;
  const jumps = { Home: min, End: max, PageUp: now + page, PageDown: now - page };
  const wanted = VALUE_STEPS[key] ? now + VALUE_STEPS[key] * step : Reflect.get(jumps, key);
  if (wanted === undefined) return false;
  setValue(slider, String(wanted));
  if (slider.valueAsNumber !== now) fireValueChange(slider);
  return true;
}

/**
 * @param {HTMLInputElement} field
 * @param {string} key
 */
function spin(field, key) {
  if (key !== 'ArrowUp' && key !== 'ArrowDown') return false;
  if (field.readOnly) return true;
  const probe = /** @type {HTMLInputElement} */ (field.cloneNode());
  if (probe.step === 'any') probe.value = String(Number(probe.value) + VALUE_STEPS[key]);
  else probe.stepUp(VALUE_STEPS[key]);
  if (probe.value === field.value) return true;
  // Entered as text, so that the caret and the pending `change` are Chromium's to keep.
  field.select();
  field.ownerDocument.execCommand('insertText', false, probe.value);
  commitEdits(field);
  return true;
}

/**
 * @param {HTMLSelectElement} list
 * @returns {HTMLOptionElement[]}
 */
function choices(list) {
  return [...list.options].filter(option => !option.matches(':disabled') && !option.hidden);
}

/**
 * @param {HTMLSelectElement} list
 * @param {string} key
 */
function moveInList(list, key) {
  const options = choices(list);
  const step = LIST_STEPS[key];
  if (!step && key !== 'Home' && key !== 'End') return false;
  const ordered = step < 0 || key === 'End' ? options.reverse() : options;
  const next = ordered.find(option => !step || (option.index - list.selectedIndex) * step > 0);
  if (next) chooseOptions(list, [next]);
  return true;
}

/**
 * @param {HTMLSelectElement} list
 * @param {string} character
 */
export function typeInList(list, character) {
  const now = performance.now();
  const goesOn = typeahead.list === list && now - typeahead.at < TYPEAHEAD_MS;
  const text = (goesOn ? typeahead.text : '') + character.toLowerCase();
  typeahead = { text, at: now, list };
  // One letter, however often it is pressed, steps through the options that start with it.
  const cycles = [...text].every(letter => letter === text[0]);
  const from = list.selectedIndex + (cycles ? 1 : 0);
  const matches = choices(list).filter(option =>
    fold(option.label).startsWith(cycles ? text[0] : text),
  );
  const next = matches.find(option => option.index >= from) ?? matches[0];
  if (next) chooseOptions(list, [next]);
}

/**
 * @param {HTMLSelectElement} list
 * @param {HTMLOptionElement[]} chosen
 */
export function chooseOptions(list, chosen) {
  const wanted = new Set(chosen);
  if ([...list.options].every(option => option.selected === wanted.has(option))) return;
  if (list.multiple) for (const option of list.options) option.selected = wanted.has(option);
  else list.selectedIndex = chosen[0].index;
  fireValueChange(list);
}

/**
 * Escape empties a search field before it closes anything.
 * @param {Element} target
 * @returns {boolean} False if there was nothing to empty.
 */
export function clearSearch(target) {
  if (!isInput(target, 'search') || !target.value || target.readOnly) return false;
  target.select();
  target.ownerDocument.execCommand('delete');
  fire(target, 'search', { bubbles: true });
  return true;
}
