// Text of many lines. Chromium lays a field out again for each line that it inserts, which takes
// quadratic time, so all but the last character is put in place directly. That one is entered as
// usual, and its events tell the page of the whole.

import { isTag } from '../../dom.js';
import { editContextOf, isRichText } from '../elements.js';
import { selectionAt } from '../selection.js';

const MOST_INSERTED_LINES = 40;

/** @param {string} text */
export function isBulk(text) {
  return text.split('\n', MOST_INSERTED_LINES + 1).length > MOST_INSERTED_LINES;
}

/**
 * @param {Element} field Focused.
 * @param {string} text To take the place of the selection.
 * @returns {string} What is left to enter.
 */
export function placeBulk(field, text) {
  if (!isBulk(text) || editContextOf(field)) return text;
  if (isTag(field, 'textarea')) {
    const { selectionStart, selectionEnd, maxLength, value } = field;
    const kept = value.length - (selectionEnd - selectionStart);
    const [bulk, last] = splitOffLast(
      maxLength < 0 ? text : text.slice(0, Math.max(maxLength - kept, 1)),
    );
    field.setRangeText(bulk, selectionStart, selectionEnd, 'end');
    return last;
  }
  const selection = selectionAt(field);
  if (!isRichText(field) || !selection.rangeCount) return text;
  const [bulk, last] = splitOffLast(text);
  const lines = field.ownerDocument.createElement('span');
  // Set as `innerText`, line breaks become `<br>` elements.
  lines.innerText = bulk;
  const range = selection.getRangeAt(0);
  range.deleteContents();
  range.insertNode(lines);
  const end = /** @type {ChildNode} */ (lines.lastChild);
  const content = field.ownerDocument.createRange();
  content.selectNodeContents(lines);
  lines.replaceWith(content.extractContents());
  // A caret cannot stand after a final `<br>` unless another holds that line open.
  if (isTag(end, 'br')) end.after(end.cloneNode());
  range.setStartAfter(end);
  selection.collapse(range.startContainer, range.startOffset);
  return last;
}

/**
 * @param {string} text
 * @returns {[string, string]}
 */
function splitOffLast(text) {
  const at = new Intl.Segmenter().segment(text).containing(text.length - 1)?.index;
  return [text.slice(0, at), text.slice(at)];
}
