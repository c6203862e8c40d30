// Fields whose value must stay out of every reply.

import { isTag } from '../dom.js';

/** @type {WeakSet<Element>} A "show password" button changes a field's type, but not its secret. */
const known = new WeakSet();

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
    /password|cc-csc/i.test(element.getAttribute('autocomplete') ?? '') ||
    /passw(or)?d$/i.test(element.name) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
  if (secret) known.add(element);
  return secret;
}

/** @param {Element} element A field that the caller filled with a secret. */
export function markSecret(element) {
  known.add(element);
}
