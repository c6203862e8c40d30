// The one way in which a caller's pattern is matched against an address.

/**
 * A pattern without `*` is a substring. One with `*` describes the end of the address, with or
 * without its query, so that `/api/*` needs no origin.
 * @param {string} pattern
 * @param {string} url
 */
export function matchesUrl(pattern, url) {
  if (!pattern.includes('*')) return url.includes(pattern);
  const pieces = pattern.split('*');
  const ending = /** @type {string} */ (pieces.pop());
  return [url, url.split(/[?#]/)[0]].some(address => {
    let from = 0;
    for (const piece of pieces) {
      const at = address.indexOf(piece, from);
      if (at < 0) return false;
      from = at + piece.length;
    }
    return address.slice(from).endsWith(ending);
  });
}
