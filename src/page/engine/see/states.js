// What state an element is in, and what value it holds.

import { flatClosest, flatParent, isTag } from '../dom.js';
import { oncePerPass } from './pass.js';
import { CHECKABLE_ROLES, CONTROL_ROLES, FIELD_ROLES, roleOf } from './roles.js';
import { MASK, isSecretField } from './secrets.js';
import { squeeze } from './strings.js';
import { visibleText } from './text.js';

/** Input types that their role does not tell, and that take text of a special form. */
const NOTABLE_TYPES = /^(date|time|datetime-local|month|week|color|file)$/;

/**
 * @param {Element} element
 * @returns {boolean} Whether it, or the control that it is part of, is disabled.
 */
export function isDisabled(element) {
  const control = flatClosest(element, each => CONTROL_ROLES.has(roleOf(each))) ?? element;
  return (control.matches(':disabled') && !isTag(control, 'fieldset')) || isAriaDisabled(control);
}

/** @type {(element: Element) => boolean} */
const isAriaDisabled = oncePerPass(element => {
  const marked = flatClosest(element, each => each.hasAttribute('aria-disabled'));
  return marked?.getAttribute('aria-disabled') === 'true';
});

/**
 * @param {Element} element
 * @returns {boolean | 'mixed'}
 */
export function checkedState(element) {
  if (isTag(element, 'input') && (element.type === 'checkbox' || element.type === 'radio')) {
    return element.indeterminate && element.type === 'checkbox' ? 'mixed' : element.checked;
  }
  const state = element.getAttribute('aria-checked');
  return state === 'mixed' ? state : state === 'true';
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string[]}
 */
export function statesOf(element, role) {
  if (role === 'heading') return [`level=${headingLevel(element)}`];
  const states = [];
  const tag = element.localName;
  if (tag === 'input' && NOTABLE_TYPES.test(/** @type {HTMLInputElement} */ (element).type)) {
    states.push(`type=${/** @type {HTMLInputElement} */ (element).type}`);
  }
  const checked =
    (CHECKABLE_ROLES.has(role) || role === 'option' || role === 'treeitem') &&
    checkedState(element);
  if (checked) states.push(checked === 'mixed' ? 'checked=mixed' : 'checked');
  if (tag === 'summary')
    states.push(
      flatClosest(element, each => each.localName === 'details')?.hasAttribute('open')
        ? 'expanded'
        : 'collapsed',
    );
  if (tag === 'option' && /** @type {HTMLOptionElement} */ (element).selected)
    states.push('selected');
  if (tag === 'dialog' && element.matches(':modal')) states.push('modal');
  if (element.hasAttributes()) addAriaStates(element, states);
  const parent = flatParent(element);
  const inherits = CONTROL_ROLES.has(role) && !element.hasAttribute('aria-disabled') && parent;
  const ariaDisabled = inherits ? isAriaDisabled(parent) : element.ariaDisabled === 'true';
  if (ariaDisabled || (tag !== 'a' && element.matches(':disabled'))) states.push('disabled');
  if (FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role)) addFieldStates(element, states);
  return states;
}

/** Attribute, then the state that each of its values stands for. */
const ARIA_STATES = new Map(
  Object.entries({
    'aria-expanded': { true: 'expanded', false: 'collapsed' },
    'aria-pressed': { true: 'pressed', mixed: 'pressed=mixed' },
    'aria-selected': { true: 'selected' },
    'aria-current': {
      true: 'current',
      page: 'current',
      step: 'current',
      date: 'current',
      location: 'current',
    },
    'aria-sort': { ascending: 'ascending', descending: 'descending' },
    'aria-modal': { true: 'modal' },
    'aria-busy': { true: 'busy' },
  }).map(([attribute, states]) => [attribute, new Map(Object.entries(states))]),
);

/**
 * @param {Element} element
 * @param {string[]} states
 */
function addAriaStates(element, states) {
  for (const attribute of element.getAttributeNames()) {
    const state = ARIA_STATES.get(attribute)?.get(element.getAttribute(attribute) ?? '');
    if (state && !states.includes(state)) states.push(state);
  }
}

/**
 * @param {Element} element
 * @param {string[]} states
 */
function addFieldStates(element, states) {
  if (element.hasAttribute('readonly') || element.ariaReadOnly === 'true') states.push('readonly');
  if (element.hasAttribute('required') || element.ariaRequired === 'true') states.push('required');
  const flagged = element.ariaInvalid && element.ariaInvalid !== 'false';
  if (flagged || validationMessage(element)) states.push('invalid');
}

/**
 * @param {Element} element
 * @returns {string} The browser's complaint. An empty field has none until it was used or sent.
 */
export function validationMessage(element) {
  const { validity, willValidate, validationMessage } = /** @type {HTMLInputElement} */ (element);
  if (!willValidate || validity.valid) return '';
  const untouched =
    validity.valueMissing && !validity.customError && !element.matches(':user-invalid');
  return untouched ? '' : validationMessage;
}

/**
 * @param {Element} element
 * @returns {number}
 */
export function headingLevel(element) {
  return parseInt(element.ariaLevel ?? '') || Number(/^h(\d)$/.exec(element.localName)?.[1] ?? 2);
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string} Its value as a person reads it, even if that is a secret.
 */
export function valueOf(element, role) {
  if (isTag(element, 'input')) {
    if (element.type === 'file')
      return [...(element.files ?? [])].map(file => file.name).join(', ');
    return FIELD_ROLES.has(role) ? element.value : '';
  }
  if (isTag(element, 'textarea')) return element.value;
  if (isTag(element, 'select')) {
    return [...element.selectedOptions].map(option => squeeze(option.label)).join(', ');
  }
  if (isTag(element, 'progress'))
    return element.position < 0 ? '' : `${Math.round(element.position * 100)}%`;
  if (isTag(element, 'meter')) return String(element.value);
  if (/^(slider|spinbutton|progressbar|meter|separator)$/.test(role)) {
    return element.ariaValueText ?? element.ariaValueNow ?? '';
  }
  return role === 'textbox' || role === 'searchbox' ? visibleText(element) : '';
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string} Its value, masked if that is a secret.
 */
export function shownValue(element, role) {
  const isSecret = isSecretField(element);
  const value = valueOf(element, role);
  return isSecret && value ? MASK : value;
}
