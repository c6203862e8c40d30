// Where a link leads.

/**
 * @param {Element} link
 * @returns {string | undefined}
 */
export function addressOf(link) {
  const href = link.getAttribute('href') ?? link.getAttribute('xlink:href');
  return href === null ? undefined : (URL.parse(href, link.baseURI)?.href ?? href);
}
