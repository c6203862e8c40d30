// Putting text into a field.

import { nextTask } from '../../call.js';
import { NotReady } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { keyboardFor } from '../devices.js';
import { ancestry, holdsText, isEditorProxy, isTextControl } from '../elements.js';
import { fire } from '../events.js';
import { focusHolder, hasFocusWithin } from '../focus.js';
import { isBulk, placeBulk } from '../keyboard/bulk.js';
import { chordFor } from '../keyboard/commands.js';
import { paste } from '../keyboard/editing.js';
import { chordStrokes, textStrokes } from '../keyboard/keys.js';
import { selectInControl, selectionAt } from '../selection.js';
import { whenReady } from '../steps.js';
import { readOnly, rejected, takeFocus } from './field.js';
import { beginAttempt, contentOf, judge } from './text-check.js';

/** @typedef {import('../../call.js').Call} Call */

/** Every key lays the whole text out again, so past this many the middle goes in at once. */
const MOST_KEYS = 200;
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
    throw readOnly(field);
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
  const attempt = beginAttempt(field, text, 'replace');
  await overwrite(call, field, text);
  // Older filters and validators listen only for this, which a person's paste would bring too.
  if (text && isTextControl(field) && !isEditorProxy(field))
    fire(field, 'keyup', { key: 'Unidentified' });
  return judge(call, field, attempt);
}

/**
 * @param {Call} call
 * @param {Element} field Focused.
 * @param {string} text
 */
export async function overwrite(call, field, text) {
  const isEmpty = !contentOf(field);
  if (isTextControl(field) && !isEditorProxy(field)) field.select();
  else await pressCommand(call, field, 'SelectAll');
  if (text) await enter(call, field, [text]);
  else if (!isEmpty) await enter(call, field, chordStrokes(chordFor('DeleteBackward')));
}

/**
 * @param {Call} call
 * @param {Element} field
 * @param {string} text
 * @returns {Promise<Notes>}
 */
export async function appendText(call, field, text) {
  await takeFocus(field);
  const attempt = beginAttempt(field, text, 'append');
  await moveToEnd(call, field);
  if (isTextControl(field) && field.maxLength === 1) {
    await typeAcrossBoxes(call, field, text);
  } else {
    for (const [at, part] of typingParts(text).entries()) await enter(call, field, part, at > 0);
  }
  return judge(call, field, attempt);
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
 * @param {boolean} [begun] Once typing has begun, keys follow the focus to another text field,
 *   but not to a button, which a space would press.
 */
async function enter(call, field, input, begun = false) {
  const [only] = input;
  if (input.length === 1 && typeof only === 'string' && hasFocusWithin(field)) {
    // An editor keeps a model of its own, and pasting is its way to take much at once. A code
    // editor would also indent and close lines that are typed.
    const isPasted = isEditorProxy(field)
      ? only.includes('\n')
      : isBulk(only) && !isTextControl(field);
    if (isPasted) return paste(field, [['text/plain', only]]);
    input = [placeBulk(field, only)];
  }
  /** @type {Guard} */
  const guard = hit => {
    const allowed = ancestry(hit).includes(field) || (begun && holdsText(hit));
    begun = true;
    return allowed;
  };
  if (await keyboardFor(call).send(input, guard)) return;
  throw rejected(
    field,
    'lost the focus before it got all the text',
    'take a new snapshot, and `fill` it',
  );
}
