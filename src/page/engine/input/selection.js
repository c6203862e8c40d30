// The selection and the caret, in fields and in shadow roots.

import { rootOf } from './elements.js';

/**
 * @param {Element} target
 * @returns {Selection}
 */
export function selectionAt(target) {
  // Only a shadow root's own selection object sees the nodes inside it.
  const root = /** @type {Document} */ (rootOf(target));
  return /** @type {Selection} */ (root.getSelection?.() ?? target.ownerDocument.getSelection());
}

/**
 * @param {import('./elements.js').TextControl} control Focused.
 * @param {number} start
 * @param {number} end
 */
export function selectInControl(control, start, end) {
  if (control.selectionStart !== null) return control.setSelectionRange(start, end);
  // Email and number fields have no selection API, but their caret moves like any other.
  const selection = selectionAt(control);
  control.select();
  selection.modify('move', 'backward', 'documentboundary');
  for (let at = 0; at < end; at++) {
    selection.modify(at < start ? 'move' : 'extend', 'forward', 'character');
  }
}
