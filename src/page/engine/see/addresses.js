// Where the page is, and where a link leads.

import { mask } from '../debug/mask.js';

/** A form that is sent by GET puts its password into the address. */
export function pageHeader() {
  return { title: document.title, url: mask(location.href) };
}

/**
 * @param {Element} link
 * @returns {string | undefined}
 */
export function addressOf(link) {
  const href = link.getAttribute('href') ?? link.getAttribute('xlink:href');
  return href === null ? undefined : (URL.parse(href, link.baseURI)?.href ?? href);
}
