// Fields whose value must stay out of every reply.

import { isTag } from '../dom.js';

/** Says that a secret field is filled, and not with how much. */
export const MASK = '••••';

/** @type {WeakSet<Element>} A "show password" button changes a field's type, but not its secret. */
const known = new WeakSet();
/** @type {HTMLInputElement[]} The latest of them. Such a button may also swap the field for another. */
let latest = [];
const MOST_REMEMBERED = 8;
/** @type {WeakMap<Element, Node | null>} */
const parents = new WeakMap();

/**
 * @param {Element} element
 * @returns {boolean}
 */
export function isSecretField(element) {
  if (known.has(element)) return true;
  if (!isTag(element, 'input') && !isTag(element, 'textarea')) return false;
  if (/^(checkbox|radio|button|submit|reset|image|file)$/.test(element.type)) return false;
  const secret =
    element.type === 'password' ||
    // Lists say `new-password` only to keep the browser's own suggestions away.
    (/password|cc-csc/i.test(element.getAttribute('autocomplete') ?? '') &&
      element.role !== 'combobox') ||
    /passw(or)?d$/i.test(element.name) ||
    latest.some(former => standsInFor(element, former)) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
  if (secret) markSecret(element);
  return secret;
}

/** @param {Element} element A field that holds a secret, or that the caller fills with one. */
export function markSecret(element) {
  if (known.has(element)) return;
  known.add(element);
  if (!isTag(element, 'input')) return;
  latest = [element, ...latest].slice(0, MOST_REMEMBERED);
  parents.set(element, element.parentNode);
}

/**
 * An equal value is not enough: a user name may be the same as its password.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {HTMLInputElement} former
 */
function standsInFor(field, former) {
  if (!former.value || field.value !== former.value || former.checkVisibility()) return false;
  const sharesName = ['id', 'name', 'aria-label', 'placeholder'].some(
    name => former.getAttribute(name) && former.getAttribute(name) === field.getAttribute(name),
  );
  return sharesName || parents.get(former) === field.parentNode;
}
