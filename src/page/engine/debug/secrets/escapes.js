// A text as it reads once the escapes of addresses, JSON and HTML are undone.

/**
 * @typedef {[start: number, end: number]} Span
 * @typedef {{ text: string, locate: (span: Span) => Span }} Reading `locate` leads to the original.
 */

/** Enough for JSON in a string of JSON in an address in an address. */
const DEEPEST = 4;
const ESCAPE =
  /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|\\u[\da-f]{4}|\\["'\\/nrt]|&(?:amp|lt|gt|quot|apos|#\d{1,6}|#x[\da-f]{1,5});/gi;
/** @type {Record<string, string | undefined>} */
const NAMED = { n: '\n', r: '\r', t: '\t', amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/**
 * @param {string} original
 * @returns {Reading[]} The text itself, then with one more layer of escapes undone each time.
 */
export function readingsOf(original) {
  /** @type {Reading[]} */
  const readings = [{ text: original, locate: span => span }];
  while (readings.length <= DEEPEST) {
    const outer = readings[readings.length - 1];
    const text = outer.text.replace(ESCAPE, meaningOf);
    if (text === outer.text) break;
    /** @type {number[] | undefined} */
    let origins;
    readings.push({
      text,
      locate([start, end]) {
        origins ??= originsIn(outer.text);
        return outer.locate([origins[start], origins[end]]);
      },
    });
  }
  return readings;
}

/** @param {string} escape */
function meaningOf(escape) {
  if (escape[0] === '\\') {
    if (escape.length > 2) return String.fromCharCode(parseInt(escape.slice(2), 16));
    return NAMED[escape[1]] ?? escape[1];
  }
  if (escape[1] === '#') return String.fromCodePoint(Number(`0${escape.slice(2, -1)}`));
  if (escape[0] === '&') return NAMED[escape.slice(1, -1)] ?? escape;
  try {
    return decodeURIComponent(escape);
  } catch {
    // Not UTF-8, or cut short.
    return escape;
  }
}

/**
 * @param {string} text
 * @returns {number[]} Where each position of the next reading lies in `text`.
 */
function originsIn(text) {
  const origins = [];
  let at = 0;
  for (const { 0: escape, index } of text.matchAll(ESCAPE)) {
    for (const end = index + meaningOf(escape).length; at < end; at++) origins.push(at);
    at = index + escape.length;
  }
  for (; at <= text.length; at++) origins.push(at);
  return origins;
}
