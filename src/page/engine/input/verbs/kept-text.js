// Whether fields still hold their new text once the page has come to rest. A controlled field
// may take an edit back long after it seemed to accept it.

import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { FIELD_ROLES, roleOf } from '../../see/roles.js';
import { isEditorProxy, isTextControl } from '../elements.js';
import { rejected } from './field.js';
import { isShownAround } from './text-check.js';

/** @typedef {import('../../see/changes.js').Changes} Changes */

export class KeptText {
  /** @type {{ field: HTMLInputElement | HTMLTextAreaElement, before: string, text: string }[]} */
  #edits = [];

  /**
   * @param {Element} field
   * @param {string} text
   * @param {() => Promise<Notes>} edit
   * @returns {Promise<Notes>}
   */
  async track(field, text, edit) {
    if (!isTextControl(field) || isEditorProxy(field)) return edit();
    const before = field.value;
    const notes = await edit();
    if (field.value !== before) this.#edits.push({ field, before, text });
    return notes;
  }

  #undone() {
    return this.#edits.filter(({ field, before, text }) => {
      if (!field.isConnected || field.value !== before) return false;
      // A list shows its choice beside its input.
      return roleOf(field) !== 'combobox' || !isShownAround(field, text);
    });
  }

  /**
   * A list that was searched, and left without a choice, drops the search.
   * @param {Element} last The field that has not been left.
   */
  requireKeptOnLeaving(last) {
    const lost = this.#undone().find(({ field }) => field !== last && roleOf(field) === 'combobox');
    if (!lost) return;
    throw rejected(
      lost.field,
      'dropped its text when it was left; the other fields were filled',
      'choose one of its options with `select-option`',
    );
  }

  /** @param {() => Changes} changes */
  confirm = changes => {
    const undone = this.#undone().at(0);
    // A page that shows something new has used the text, or says why not.
    if (!undone || changes().lines.some(({ line }) => !FIELD_ROLES.has(line.role ?? ''))) return;
    throw new PageError(
      'rejected',
      ['the page then put the old value back in ', describe(undone.field)],
      'check its format, and see `errors` and `network` before repeating it',
    );
  };
}
