// What the user has allowed on this page, where only the engine can enforce it.

import { frameDocument } from './dom.js';
import { PageError } from './errors.js';

/**
 * @typedef {object} Permits
 * @property {boolean} bodies The bodies of the page's requests may be shown.
 * @property {boolean} otherSites Real input may pass into frames that this engine cannot see.
 */

/** @type {Permits} As of the bridge's last call. */
export const permits = { bodies: false, otherSites: false };

/**
 * Real input goes wherever the pointer or the focus is, and from here the site of a frame is unknown.
 * @param {Element | undefined} element What the input is about to reach.
 */
export function keepInputOnSite(element) {
  if (permits.otherSites || !element || frameDocument(element)) return;
  if (!/^(iframe|frame|object|embed|fencedframe)$/.test(element.localName)) return;
  throw new PageError(
    'permission_denied',
    ['the input would go into a frame of another site'],
    'name an element inside that frame, so that its own permission can be checked',
  );
}
