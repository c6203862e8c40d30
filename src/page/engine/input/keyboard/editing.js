// Edits as a keyboard makes them. `execCommand` changes the text, keeps the undo history and fires
// a trusted `input`; the `beforeinput` that editors steer by is ours to fire.

import { editContextOf, holdsText, isEditable, isRichText, isTextControl } from '../elements.js';
import { windowOf } from '../events.js';
import { deliver, letPageReact } from '../focus.js';
import { selectionAt } from '../selection.js';
import { placeBulk } from './bulk.js';

/** @typedef {import('./commands.js').Command} Command */

/**
 * What Copy and Cut took, by type. The person's own clipboard is neither read nor overwritten.
 * @type {[type: string, data: string][]}
 */
let clipboard = [];

/** @type {Record<string, string>} */
const DELETED_UNITS = { character: 'Content', word: 'Word', lineboundary: 'SoftLine' };

/** @type {Record<string, (target: Element) => unknown>} */
const SHORTCUTS = {
  SelectAll: target =>
    holdsText(target)
      ? target.ownerDocument.execCommand('selectAll')
      : windowOf(target).getSelection()?.selectAllChildren(target.ownerDocument.body),
  Undo: target => edit(target, { inputType: 'historyUndo' }, 'undo'),
  Redo: target => edit(target, { inputType: 'historyRedo' }, 'redo'),
  Copy: target => copy(target, 'copy'),
  Cut: async target => {
    if (await copy(target, 'cut')) await edit(target, { inputType: 'deleteByCut' }, 'delete');
  },
  Paste: target => paste(target, clipboard),
};

/**
 * @param {Element} target Focused.
 * @param {Command} command
 * @param {boolean} extend Whether Shift is held.
 * @returns {Promise<boolean>} False if the command means nothing there.
 */
export async function runCommand(target, { name, motion }, extend) {
  const selection = selectionAt(target);
  if (!motion) await SHORTCUTS[name](target);
  else if (name.startsWith('Delete')) await erase(target, motion);
  // The selection may be in a field that was left, and moving it would take the focus back there.
  else if (!holdsText(target)) return false;
  else if (extend && (isEditable(target) || selection.type === 'Range'))
    selection.modify('extend', ...motion);
  else if (isEditable(target)) selection.modify('move', ...motion);
  else return false;
  return true;
}

/**
 * @param {Element} target Focused.
 * @param {string} text
 */
export async function insertText(target, text) {
  if (!(await announceEdit(target, { inputType: 'insertText', data: text }))) return;
  // React builds its `onBeforeInput` on this older event, which has no constructor.
  const legacy = target.ownerDocument.createEvent('TextEvent');
  legacy.initTextEvent('textInput', true, true, windowOf(target), text);
  if (target.dispatchEvent(legacy)) await apply(target, 'insertText', text);
}

/**
 * @param {Element} target Focused, and able to hold several lines.
 * @param {boolean} soft Whether Shift is held.
 */
export function insertLine(target, soft) {
  const isPlain = target.matches('textarea,[contenteditable=plaintext-only i]');
  const command = soft || isPlain ? 'insertLineBreak' : 'insertParagraph';
  return edit(target, { inputType: command }, command);
}

/**
 * @param {Element} target
 * @param {[direction: string, granularity: string]} motion
 */
async function erase(target, [direction, granularity]) {
  const backward = direction === 'backward';
  const selection = selectionAt(target);
  const unit = selection.type === 'Range' ? 'Content' : DELETED_UNITS[granularity];
  const inputType = `delete${unit}${backward ? 'Backward' : 'Forward'}`;
  if (!(await announceEdit(target, { inputType }))) return;
  if (unit !== 'Content') selection.modify('extend', direction, granularity);
  await apply(target, backward ? 'delete' : 'forwardDelete');
}

/**
 * @param {Element} target
 * @param {InputEventInit} init
 * @param {string} command
 */
async function edit(target, init, command) {
  if (await announceEdit(target, init)) await apply(target, command);
}

/**
 * @param {Element} target
 * @param {InputEventInit} init
 * @returns {Promise<boolean>} Whether the edit is to go ahead.
 */
export async function announceEdit(target, init) {
  // `execCommand` edits where the caret is, which may be a field that the focus has left.
  if (!isEditable(target)) return false;
  const selection = selectionAt(target);
  const hasRange = isRichText(target) && selection.rangeCount > 0;
  const targetRanges = hasRange ? [new StaticRange(selection.getRangeAt(0))] : [];
  return deliver(target, 'beforeinput', { ...init, targetRanges });
}

/**
 * @param {Element} target
 * @param {string} command
 * @param {string} [text]
 */
async function apply(target, command, text) {
  const context = editContextOf(target);
  if (context) updateContext(context, command, text ?? '');
  else target.ownerDocument.execCommand(command, false, text);
  await letPageReact();
}

/**
 * An editor on the EditContext API, such as Monaco, has no editable DOM for `execCommand`.
 * @param {EditContext} context
 * @param {string} command
 * @param {string} text
 */
function updateContext(context, command, text) {
  if (!['insertText', 'delete', 'forwardDelete'].includes(command)) return;
  let start = Math.min(context.selectionStart, context.selectionEnd);
  let end = Math.max(context.selectionStart, context.selectionEnd);
  if (start === end && command !== 'insertText') {
    const graphemes = new Intl.Segmenter().segment(context.text);
    const neighbour = graphemes.containing(command === 'delete' ? start - 1 : start);
    if (!neighbour) return;
    [start, end] = [neighbour.index, neighbour.index + neighbour.segment.length];
  }
  const caret = start + text.length;
  context.updateText(start, end, text);
  context.updateSelection(caret, caret);
  const range = { updateRangeStart: start, updateRangeEnd: end };
  const selection = { selectionStart: caret, selectionEnd: caret };
  context.dispatchEvent(new TextUpdateEvent('textupdate', { text, ...range, ...selection }));
}

/**
 * @param {Element} target
 * @param {'copy' | 'cut'} type
 * @returns {Promise<boolean>} Whether the selection was taken, as opposed to data of the page's.
 */
async function copy(target, type) {
  if (target.matches('input[type=password i]')) return false;
  const clipboardData = new DataTransfer();
  if (!(await deliver(target, type, { clipboardData }))) {
    clipboard = clipboardData.types.map(format => [format, clipboardData.getData(format)]);
    return false;
  }
  const text = selectedText(target);
  if (text) clipboard = [['text/plain', text]];
  return text !== '';
}

/** @param {Element} target */
function selectedText(target) {
  if (!isTextControl(target) || target.selectionStart === null) return String(selectionAt(target));
  return target.value.slice(target.selectionStart, target.selectionEnd ?? undefined);
}

/**
 * @param {Element} target Focused.
 * @param {[type: string, data: string][]} content
 */
export async function paste(target, content) {
  const transfer = new DataTransfer();
  for (const [format, data] of content) transfer.setData(format, data);
  const text = transfer.getData('text/plain');
  if (!(await deliver(target, 'paste', { clipboardData: transfer })) || !text) return;
  const carried = isTextControl(target) ? { data: text } : { dataTransfer: transfer };
  if (!(await announceEdit(target, { inputType: 'insertFromPaste', ...carried }))) return;
  await apply(target, 'insertText', placeBulk(target, text));
}

export function hasCopied() {
  return clipboard.length > 0;
}
