// Small operations on the page's text.

/**
 * @param {string} text
 * @returns {string} On one line, with single spaces, and without characters that draw nothing.
 */
export function squeeze(text) {
  if (!/[^\S ]| {2}|[\u00ad\u200b]/.test(text)) return text.trim();
  return text
    .replace(/[\u00ad\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/**
 * @param {string} text
 * @returns {string} The form in which text is compared with what the caller wrote.
 */
export function fold(text) {
  return squeeze(text).toLowerCase().normalize();
}

/**
 * @param {string} text
 * @param {number} length
 * @returns {string}
 */
export function clip(text, length) {
  return text.length <= length ? text : `${text.slice(0, length).trimEnd()}…`.toWellFormed();
}

/**
 * @param {string} text
 * @returns {string} What stays the same while a count or a clock in it moves.
 */
export function withoutNumbers(text) {
  return text.replace(/\d+(?:[.,:]\d+)*/g, '#');
}

/**
 * @param {string} whole
 * @param {string} part
 * @returns {boolean} Whether `whole` holds `part`, whatever their spacing and case.
 */
export function holds(whole, part) {
  const bare = (/** @type {string} */ text) => text.replaceAll(' ', '').toLowerCase();
  return whole.includes(part) || bare(whole).includes(bare(part));
}

/**
 * @param {string} text
 * @returns {boolean} Whether it only stands between other things, as line breaks do in a snapshot.
 */
export function isSeparator(text) {
  return /^[.,;|/·•»›]$/.test(text);
}

/**
 * @param {string} name
 * @returns {string} Without the characters that only an icon font gives a meaning.
 */
export function withoutIcons(name) {
  return squeeze(name.replace(/\p{Co}/gu, ''));
}

/** @param {string} words */
export function setOf(words) {
  return new Set(words.split(' '));
}

/**
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @returns {boolean} Whether that part of `text` cuts no word in two, in scripts that space words.
 */
export function isWholeWords(text, start, end) {
  const inWord = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]{2}$/u;
  return [start, end].every(at => at === 0 || !inWord.test(text.slice(at - 1, at + 1)));
}
