// Raised and lowered text, spelled so that it does not run into the number or word before it.

import { squeeze } from './strings.js';

/** @typedef {{ open: string, close: string, spell: (text: string) => string }} Spelling */

const PLAIN = '0123456789+-−=()';
const STYLES = {
  super: { sign: '^', characters: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾' },
  sub: { sign: '_', characters: '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎' },
};

/**
 * @param {import('./walk.js').Box} box
 * @param {string} before The text that it follows.
 * @returns {Spelling | null} Null if it reads rightly as it is.
 */
export function spellingOf({ element, tag, style, visible, faded }, before) {
  let position = tag === 'sup' ? 'super' : tag;
  // A style costs time to read, and matters most after a digit.
  if (tag === 'span' && /\d/.test(before.slice(-1))) position = style.verticalAlign;
  if ((position !== 'super' && position !== 'sub') || !visible || faded) return null;
  const { sign, characters } = STYLES[position];
  const text = squeeze(element.textContent);
  if (/^[\d+−=()-]+$/.test(text)) {
    /** @param {string} character */
    const moved = character => characters[PLAIN.indexOf(character)] ?? character;
    return { open: '', close: '', spell: data => data.replace(/\S/g, moved) };
  }
  const isOrdinal = /^(st|nd|rd|th)$/.test(text) && /\d$/.test(before);
  // Marks such as `[1]`, `*` and `®` stand apart by themselves.
  if (isOrdinal || /^\[|^[^\p{L}\p{N}]*$/u.test(text)) return null;
  return { open: `${sign}(`, close: ')', spell: data => data };
}
