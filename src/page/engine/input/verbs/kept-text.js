// Whether fields still hold their new text once the page has come to rest. A controlled field
// may take an edit back long after it seemed to accept it.

import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { FIELD_ROLES } from '../../see/roles.js';
import { isEditorProxy, isTextControl } from '../elements.js';

/** @typedef {import('../../see/changes.js').Changes} Changes */

export class KeptText {
  /** @type {{ field: HTMLInputElement | HTMLTextAreaElement, before: string }[]} */
  #edits = [];

  /**
   * @param {Element} field
   * @param {() => Promise<Notes>} edit
   * @returns {Promise<Notes>}
   */
  async track(field, edit) {
    if (!isTextControl(field) || isEditorProxy(field)) return edit();
    const before = field.value;
    const notes = await edit();
    if (field.value !== before) this.#edits.push({ field, before });
    return notes;
  }

  /** @param {() => Changes} changes */
  confirm = changes => {
    const undone = this.#edits.find(
      ({ field, before }) => field.isConnected && field.value === before,
    );
    // A page that shows something new has used the text, or says why not.
    if (!undone || changes().lines.some(({ line }) => !FIELD_ROLES.has(line.role ?? ''))) return;
    throw new PageError(
      'rejected',
      ['the page then put the old value back in ', describe(undone.field)],
      'check its format, and see `errors` and `network` before repeating it',
    );
  };
}
