// Submitting a form as Enter does.

import { isInput, isTextControl, rootOf } from './elements.js';

const DATE_TYPES = ['date', 'time', 'datetime-local', 'month', 'week'];

/**
 * @param {HTMLFormElement} form
 * @returns {(HTMLInputElement | HTMLButtonElement)[]} Its `elements` may be a field of that name.
 */
function controlsOf(form) {
  const controls = rootOf(form).querySelectorAll('input,button');
  return [.../** @type {NodeListOf<HTMLInputElement>} */ (controls)].filter(
    control => control.form === form,
  );
}

/**
 * @param {HTMLFormElement} form
 * @returns {HTMLElement | undefined}
 */
export function defaultButton(form) {
  return controlsOf(form).find(control => control.type === 'submit' || control.type === 'image');
}

/**
 * Submits through the default button, if the form has one, so that its handlers run too.
 * @param {HTMLFormElement} form
 */
export function submitForm(form) {
  const button = defaultButton(form);
  if (button) button.click();
  else HTMLFormElement.prototype.requestSubmit.call(form);
}

/**
 * Without a button, Enter submits a form only from its one and only text field.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
export function submitImplicitly(field) {
  const { form } = field;
  if (!form) return;
  const fields = controlsOf(form).filter(
    control => isTextControl(control) || isInput(control, ...DATE_TYPES),
  );
  if (defaultButton(form) || (fields.length === 1 && fields[0] === field)) submitForm(form);
}
