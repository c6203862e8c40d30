// Submitting a form, and saying which fields stood in the way.

import { isTag } from '../../dom.js';
import { NotReady, PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { isSecretField } from '../../see/secrets.js';
import { resolveTarget } from '../../see/targets.js';
import { isVisible } from '../../see/visibility.js';
import { aimAtEnabled, requireEnabled, requireNotInert, requireVisible } from '../aim/ready.js';
import { pressKey } from '../devices.js';
import { closest, everywhere, isTextControl, rootOf, within } from '../elements.js';
import { innerTarget, listening } from '../events.js';
import { commitEdits, focusHolder } from '../focus.js';
import { defaultButton, submitForm } from '../forms.js';
import { whenReady } from '../steps.js';
import { rejected } from './field.js';
import { clickAt } from './point.js';

/** @typedef {import('../../call.js').Call} Call */

const MOST_LISTED = 5;

/**
 * @param {Element} element
 * @returns {HTMLFormElement | null}
 */
function formOf(element) {
  const form = isTag(element, 'form') ? element : Reflect.get(element, 'form');
  return isTag(form, 'form')
    ? form
    : /** @type {HTMLFormElement | null} */ (closest(element, 'form'));
}

/**
 * @param {Call} call
 * @param {ActionOf<'submit'>} action
 * @returns {Promise<PreparedAction>}
 */
export async function prepareSubmit(call, { target }) {
  const named = target && resolveTarget(target);
  const form = named ? (formOf(named) ?? onlyFormIn(named)) : impliedForm();
  const isOwnButton =
    named?.matches(':is(button,input)') && Reflect.get(named, 'type') === 'submit';
  return { target: form, perform: await prepareForm(call, form, isOwnButton ? named : undefined) };
}

/** @param {Element} element */
function onlyFormIn(element) {
  const forms = within(element, 'form');
  if (forms.length === 1) return /** @type {HTMLFormElement} */ (forms[0]);
  throw rejected(element, 'belongs to no form', 'click its button, or use `press Enter`');
}

/** @returns {HTMLFormElement} The one with the focus, or else the only one. */
function impliedForm() {
  const holder = focusHolder();
  const focused = holder && formOf(holder);
  if (focused) return focused;
  const forms = /** @type {HTMLFormElement[]} */ (everywhere('form').filter(isVisible));
  if (forms.length === 1) return forms[0];
  if (!forms.length) {
    throw new NotReady(
      'not_found',
      ['the page shows no form'],
      'click its button, or use `press Enter`',
    );
  }
  const listed = forms.slice(0, MOST_LISTED).flatMap(form => ['\n  ', describe(form)]);
  throw new PageError(
    'ambiguous',
    [`the page shows ${forms.length} forms, and none has the focus:`, ...listed],
    'name one of them, or one of its fields',
  );
}

/**
 * @param {Call} call
 * @param {HTMLFormElement} form
 * @param {Element} [button]
 * @returns {Promise<() => Promise<Notes>>}
 */
async function prepareForm(call, form, button = defaultButton(form)) {
  if (button && isVisible(button)) {
    const point = await aimAtEnabled(call, button);
    return () => unlessInvalid(form, () => clickAt(call, button, point));
  }
  requireVisible(form);
  requireNotInert(form);
  if (button) requireEnabled(button);
  return () =>
    unlessInvalid(form, async () => {
      const holder = focusHolder();
      if (isTextControl(holder)) commitEdits(holder);
      submitForm(form);
    });
}

/**
 * What `--submit` does: Enter where that submits or sends, and otherwise the form's button.
 * @param {Call} call
 * @param {Element} field The last one filled.
 * @returns {Promise<Notes>}
 */
export async function submitFrom(call, field) {
  const form = formOf(field);
  const takesEnter = isTag(field, 'input') && isTextControl(field);
  if (form && !takesEnter) return (await whenReady(call, () => prepareForm(call, form)))();
  const pressEnter = () => pressKey(call, 'Enter');
  if (!form) return pressEnter().then(() => []);
  // Enter does nothing while the button is disabled, as it may be until the text is validated.
  await whenReady(call, () => {
    const button = defaultButton(form);
    if (button) requireEnabled(button);
  });
  return unlessInvalid(form, pressEnter);
}

/**
 * @param {HTMLFormElement} form
 * @param {() => Promise<unknown>} submit
 * @returns {Promise<Notes>}
 */
async function unlessInvalid(form, submit) {
  /** @type {Set<HTMLInputElement>} */
  const invalid = new Set();
  let submitted = false;
  /** @param {Event} event */
  const note = event => {
    if (event.type === 'submit') submitted = true;
    else invalid.add(/** @type {HTMLInputElement} */ (innerTarget(event)));
  };
  await listening([rootOf(form)], ['submit', 'invalid'], note, submit);
  if (submitted) return [];
  if (!invalid.size) return [['the form got no submit event']];
  const complaints = [...invalid]
    .slice(0, MOST_LISTED)
    .flatMap(field => ['\n  ', describe(field), ': ', { quote: complaintOf(field) }]);
  throw new PageError(
    'rejected',
    ['the form was not submitted, because of invalid fields:', ...complaints],
    'correct them and submit again',
  );
}

/** @param {HTMLInputElement} field */
function complaintOf(field) {
  // Chromium's message can repeat the value.
  return isSecretField(field) && field.validity.typeMismatch ? 'invalid' : field.validationMessage;
}
