// Whether a field took the text that it was given: exactly, in a format of its own, or not at all.

import { nextTask } from '../../call.js';
import { flatParent } from '../../dom.js';
import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { isSecretField } from '../../see/secrets.js';
import { clip, squeeze } from '../../see/strings.js';
import { editContextOf, holdsText, isEditorProxy, isInput, isTextControl } from '../elements.js';
import { focusHolder, hasFocusWithin } from '../focus.js';
import { isBulk } from '../keyboard/bulk.js';

/** @typedef {ReturnType<typeof beginAttempt>} Attempt */

/** How far above a field its editor, or its list of tags, may be drawn. */
const SURROUNDING_DEPTH = 3;
/** Enough letters to recognise the text by, where it shows beside the field. */
const TELLING_LETTERS = 20;
const SHOWN_CHARS = 200;

/**
 * @param {Element} field
 * @param {string} text
 * @param {'append' | 'replace'} mode
 */
export function beginAttempt(field, text, mode) {
  const before = contentOf(field);
  const expected = mode === 'append' ? before + text : text;
  return { text, mode, before, expected, surroundings: textAround(field) };
}

/**
 * @param {import('../../call.js').Call} call
 * @param {Element} named
 * @param {Attempt} attempt
 * @returns {Promise<Notes>} Throws if the text was not taken.
 */
export async function judge(call, named, attempt) {
  // A controlled field takes a rejected edit back in a microtask or the task after.
  await nextTask();
  if (holdsExactly(named, attempt)) return [];
  // Some put the old value back at once and draw the new one with the next frame.
  await call.frame();
  const holder = focusHolder();
  const next = holder && !hasFocusWithin(named) && holdsText(holder) ? holder : null;
  // A page that draws its form anew at every key puts a twin in the field's place.
  const field = named.isConnected ? named : (next ?? named);
  if (holdsExactly(field, attempt)) return [];

  const holds = whatItHolds(field);
  if (next && next !== field && contentOf(field) !== attempt.before) {
    return [['the field ', ...holds, '; the page moved the focus on to ', describe(next)]];
  }
  const cause = lossIn(field, attempt);
  if (!cause && (wasReformatted(field, attempt) || wasMovedOut(field, attempt))) {
    return isEditorProxy(field) ? [] : [['the field ', ...holds]];
  }
  const what = cause ? `all the text (${cause})` : 'the text';
  throw new PageError(
    'rejected',
    [describe(field), ` did not take ${what}; it `, ...holds],
    cause ? 'give text that fits the field' : 'check its format, or use `type` to send single keys',
  );
}

/**
 * @param {Element} field
 * @param {Attempt} attempt
 */
function holdsExactly(field, { text, mode, before, expected }) {
  const now = contentOf(field);
  if (isTextControl(field)) return now === expected;
  // Rich text spells the same spaces and line ends in many ways, and may be drawn only in part.
  const shown = unspaced(now);
  if (shown === unspaced(expected)) return true;
  if (now === before || (mode === 'replace' && !isBulk(text))) return false;
  const end = isBulk(text) ? text.slice(text.trimEnd().lastIndexOf('\n') + 1) : text;
  return shown.endsWith(unspaced(end));
}

/**
 * @param {Element} field
 * @param {Attempt} attempt
 */
function wasReformatted(field, { before, expected }) {
  const now = contentOf(field);
  return now.trim() !== '' && (now !== before || letters(now) === letters(expected));
}

/**
 * A field may empty itself into a list of tags or an editor, or send its text at Enter.
 * @param {Element} field
 * @param {Attempt} attempt
 */
function wasMovedOut(field, { text, mode, surroundings }) {
  if (mode === 'append' && text.includes('\n') && !contentOf(field).trim()) return true;
  if (textAround(field) === surroundings) return false;
  return isEditorProxy(field) || isShownAround(field, text);
}

/** @type {(field: Element, text: string) => boolean} */
export function isShownAround(field, text) {
  const sample = letters(text).slice(0, TELLING_LETTERS);
  return sample !== '' && letters(areaAround(field)?.innerText ?? '').includes(sample);
}

/**
 * @param {Element} field
 * @param {Attempt} attempt
 * @returns {string | undefined} Why the browser itself dropped part of the text, if it did.
 */
function lossIn(field, { expected }) {
  if (!isTextControl(field)) return undefined;
  if (isInput(field, 'number')) {
    return Number.isNaN(Number(expected)) ? 'it takes only a number' : undefined;
  }
  const { maxLength, value } = field;
  // A character of two code units is dropped whole, which can leave one place free.
  const isFull = maxLength >= 0 && expected.length > maxLength && value.length >= maxLength - 1;
  const isCut = isFull && (expected.startsWith(value) || letters(value) !== letters(expected));
  return isCut ? `at most ${maxLength} characters fit` : undefined;
}

/**
 * @param {Element} field
 * @returns {MessagePart[]} Completes "the field …".
 */
function whatItHolds(field) {
  const now = contentOf(field);
  if (!now.trim()) return ['is empty'];
  if (isSecretField(field)) return ['holds something other than was given'];
  return ['holds ', { quote: clip(now, SHOWN_CHARS) }];
}

/** @param {Element} field */
export function contentOf(field) {
  if (isTextControl(field)) return field.value;
  return editContextOf(field)?.text ?? /** @type {HTMLElement} */ (field).innerText;
}

/** @param {Element} field */
function textAround(field) {
  return areaAround(field)?.textContent ?? '';
}

/** @param {Element} field */
function areaAround(field) {
  let around = field;
  for (let level = 0; level < SURROUNDING_DEPTH; level++) {
    const parent = flatParent(around);
    if (parent && !parent.matches('html,body,form,main')) around = parent;
  }
  return around === field ? null : /** @type {HTMLElement} */ (around);
}

/** @param {string} text */
function unspaced(text) {
  return squeeze(text).replaceAll(' ', '');
}

/** @param {string} text */
function letters(text) {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
}
