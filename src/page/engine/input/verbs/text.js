// Putting text into a field, and checking that the field took it.

import { nextTask } from '../../call.js';
import { flatParent, isTag } from '../../dom.js';
import { NotReady, PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { isSecretField } from '../../see/secrets.js';
import { clip, squeeze } from '../../see/strings.js';
import { whenReady } from '../aim/ready.js';
import { anywhere, keyboardFor } from '../devices.js';
import {
  ancestry,
  editContextOf,
  holdsText,
  isInput,
  isTextControl,
  selectionAt,
} from '../elements.js';
import { focusHolder, hasFocusWithin } from '../focus.js';
import { isBulk, placeBulk } from '../keyboard/bulk.js';
import { paste } from '../keyboard/editing.js';
import { chordFor } from '../keyboard/commands.js';
import { chordStrokes, textStrokes } from '../keyboard/keys.js';
import { selectInControl } from '../mouse/press-defaults.js';
import { rejected, takeFocus } from './field.js';

/**
 * @typedef {import('../../call.js').Call} Call
 * @typedef {{ text: string, before: string, expected: string, surroundings: string }} Attempt
 */

/** Every key lays the whole text out again, so past this many the middle goes in at once. */
const MOST_KEYS = 200;
/** How far above a hidden field its editor, or its list of tags, may be drawn. */
const SURROUNDING_DEPTH = 3;
const SHOWN_CHARS = 200;
const HANDOVER_MS = 1500;

/** @param {Element} field */
export function requireWritable(field) {
  if (!holdsText(field)) {
    throw rejected(
      field,
      'is not a text field',
      'name a field from a snapshot; for keys use `press`',
    );
  }
  if (isTextControl(field) ? field.readOnly : field.ariaReadOnly === 'true') {
    throw new NotReady(
      'disabled',
      [describe(field), ' is read-only'],
      'click it if it opens a picker',
    );
  }
}

/**
 * @param {Call} call
 * @param {Element} field
 * @param {string} text
 * @returns {Promise<Notes>}
 */
export async function replaceText(call, field, text) {
  await takeFocus(field);
  const attempt = { ...stateOf(field), text, expected: text };
  if (isTextControl(field) && !isEditorProxy(field)) field.select();
  else await pressCommand(call, field, 'SelectAll');
  if (text) await enter(call, field, [text]);
  else if (attempt.before) await enter(call, field, chordStrokes(chordFor('DeleteBackward')));
  return judge(call, field, attempt);
}

/**
 * @param {Call} call
 * @param {Element} field
 * @param {string} text
 * @returns {Promise<Notes>}
 */
export async function appendText(call, field, text) {
  await takeFocus(field);
  const state = stateOf(field);
  await moveToEnd(call, field);
  if (isTextControl(field) && field.maxLength === 1) {
    await typeAcrossBoxes(call, field, text);
  } else {
    for (const [at, part] of typingParts(text).entries()) await enter(call, field, part, at > 0);
  }
  return judge(call, field, { ...state, text, expected: state.before + text });
}

/**
 * A box of a one-time code hands the focus on, often only after a timer or a render.
 * @param {Call} call
 * @param {Element} first
 * @param {string} text
 */
async function typeAcrossBoxes(call, first, text) {
  let box = first;
  const nextBox = () => {
    const holder = focusHolder();
    if (holder && holder !== box && holdsText(holder)) return holder;
    const parts = [describe(box), ' holds one character, and no further box took the rest'];
    throw new NotReady('rejected', parts, 'give one character for each box');
  };
  for (const [at, character] of [...text].entries()) {
    if (at > 0) box = await whenReady(call, nextBox, HANDOVER_MS);
    await enter(call, box, textStrokes(character));
  }
}

/**
 * @param {string} text
 * @returns {(Stroke | string)[][]}
 */
function typingParts(text) {
  if (text.length <= MOST_KEYS) return [textStrokes(text)];
  const graphemes = new Intl.Segmenter().segment(text);
  const from = graphemes.containing(MOST_KEYS / 2)?.index;
  const to = graphemes.containing(text.length - 1)?.index;
  return [textStrokes(text.slice(0, from)), [text.slice(from, to)], textStrokes(text.slice(to))];
}

/**
 * @param {Call} call
 * @param {Element} field
 */
async function moveToEnd(call, field) {
  if (!isTextControl(field)) return pressCommand(call, field, 'MoveToEndOfDocument');
  // An empty mask such as "(___) ___" has put the caret where the first character belongs.
  if (/^\P{L}*___\P{L}*$/u.test(field.value) && !/\d\d/.test(field.value)) return;
  if (field.selectionStart !== null)
    return selectInControl(field, field.value.length, field.value.length);
  field.select();
  selectionAt(field).modify('move', 'forward', 'documentboundary');
}

/**
 * An editor may draw only part of its document, so it is asked by key and not through the DOM.
 * @param {Call} call
 * @param {Element} field
 * @param {string} command
 */
async function pressCommand(call, field, command) {
  await enter(call, field, chordStrokes(chordFor(command)));
  // Editors learn of the new selection from `selectionchange`, which comes in a task.
  await nextTask();
}

/**
 * @param {Call} call
 * @param {Element} field
 * @param {(Stroke | string)[]} input
 * @param {boolean} [begun] Once typing has begun, keys go where the page sends the focus.
 */
async function enter(call, field, input, begun) {
  const [only] = input;
  if (input.length === 1 && typeof only === 'string' && isBulk(only) && hasFocusWithin(field)) {
    // An editor keeps a model of its own, and pasting is its way to take much at once.
    if (!isTextControl(field)) return paste(field, [['text/plain', only]]);
    input = [placeBulk(field, only)];
  }
  const guard = begun ? anywhere : (/** @type {Element} */ hit) => ancestry(hit).includes(field);
  if (await keyboardFor(call).send(input, guard)) return;
  throw rejected(
    field,
    'lost the focus before it got the text',
    'take a new snapshot and try again',
  );
}

/**
 * Older code editors take keys through a text area that is out of sight and holds a scrap at most.
 * @param {Element} field
 */
function isEditorProxy(field) {
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (field);
  const isClipped = field.parentElement?.clientHeight === 0;
  return isTag(field, 'textarea') && (isClipped || offsetWidth < 20 || offsetHeight < 4);
}

/** @param {Element} field */
function contentOf(field) {
  if (isTextControl(field)) return field.value;
  return editContextOf(field)?.text ?? /** @type {HTMLElement} */ (field).innerText;
}

/** @param {Element} field */
function stateOf(field) {
  let around = field;
  for (let level = 0; level < SURROUNDING_DEPTH; level++) {
    const parent = flatParent(around);
    if (parent && !parent.matches('html,body,form,main')) around = parent;
  }
  return { before: contentOf(field), surroundings: around === field ? '' : around.textContent };
}

/** @param {string} text */
function unspaced(text) {
  return squeeze(text).replaceAll(' ', '');
}

/** @param {string} text */
function letters(text) {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
}

/**
 * @param {Call} call
 * @param {Element} field
 * @param {Attempt} attempt
 * @returns {Promise<Notes>}
 */
async function judge(call, field, attempt) {
  // A controlled field takes a rejected edit back in a microtask or the task after.
  await nextTask();
  if (!field.isConnected || holdsExactly(field, attempt)) return [];
  // Some put the old value back at once and draw the new one with the next frame.
  await call.frame();
  if (!field.isConnected || holdsExactly(field, attempt)) return [];

  const { text, before, expected, surroundings } = attempt;
  const now = contentOf(field);
  /** @type {MessagePart[]} */
  const holds = !now
    ? ['is empty']
    : isSecretField(field)
      ? ['holds something else than was given']
      : ['holds ', { quote: clip(now, SHOWN_CHARS) }];
  const holder = focusHolder();
  if (holder && !hasFocusWithin(field) && holdsText(holder) && now !== before) {
    return [['the field ', ...holds, '; the page moved the focus on to ', describe(holder)]];
  }
  const cause = lossIn(field, attempt);
  const isUnchanged = !now || (now === before && letters(now) !== letters(expected));
  const around = stateOf(field).surroundings;
  const showsNearby =
    around !== surroundings && letters(around).includes(letters(text).slice(0, 20));
  const wasSent = text.includes('\n') && !now;
  if (!cause && (!isUnchanged || showsNearby || wasSent)) {
    return isEditorProxy(field) ? [] : [['the field ', ...holds]];
  }
  throw new PageError(
    'rejected',
    [
      describe(field),
      ` did not take ${cause ? `all the text (${cause})` : 'the text'}; it `,
      ...holds,
    ],
    cause ? 'give text that fits the field' : 'check its format, or use `type` to send single keys',
  );
}

/**
 * @param {Element} field
 * @param {Attempt} attempt
 */
function holdsExactly(field, { expected, text, before }) {
  const now = contentOf(field);
  if (isTextControl(field)) return now === expected;
  // Rich text spells the same spaces and line ends in many ways, and may be drawn only in part.
  const shown = unspaced(now);
  if (expected === text && shown === unspaced(text)) return true;
  if (now === before) return false;
  if (isBulk(text))
    return shown.endsWith(unspaced(text.slice(text.trimEnd().lastIndexOf('\n') + 1)));
  return expected !== text && shown.endsWith(unspaced(text));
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
  const isFull = maxLength >= 0 && expected.length > maxLength && value.length >= maxLength - 1;
  const isCut = isFull && letters(value) !== letters(expected);
  return isCut ? `at most ${maxLength} characters fit` : undefined;
}
