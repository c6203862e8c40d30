// Frames from another origin. Each has an engine of its own, and the bridge joins them by these keys.

import { DOCUMENT_ID } from '../../shared/identity.js';
import { frameDocument } from '../dom.js';

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const elements = new Map();

/** @param {Element} element */
function isForeignFrame(element) {
  return /^i?frame$/.test(element.localName) && !frameDocument(element);
}

/**
 * @param {Element} element
 * @returns {string | undefined} Its key, if it is a frame that this engine cannot look into.
 */
export function frameKey(element) {
  if (!isForeignFrame(element)) return undefined;
  let key = keys.get(element);
  if (!key) {
    key = `${DOCUMENT_ID}/${elements.size}`;
    keys.set(element, key);
    elements.set(key, new WeakRef(element));
  }
  return key;
}

/**
 * @param {string} key
 * @returns {Element | null} Null once it has been removed, or this engine can look into it.
 */
export function foreignFrame(key) {
  const element = elements.get(key)?.deref();
  return element?.isConnected && isForeignFrame(element) ? element : null;
}
