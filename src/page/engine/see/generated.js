// Text that style sheets put before and after elements.

import { PSEUDO, reachOf } from './sheets.js';

const NO_TEXT = /^(|""|" "|none|normal|initial|unset)$/;
/** A function such as `url(…)`, a string, or the slash before the alternative text. */
const TOKENS = /[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"(?:\\.|[^"\\])*"|\//g;

const subjectsIn = reachOf(
  (style, selector) => !NO_TEXT.test(style.content) && selector().search(PSEUDO) >= 0,
);

/**
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 * @returns {string}
 */
export function generatedText(element, pseudo) {
  if (hasGeneratedText(element) === false) return '';
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible')
    return '';
  let text = '';
  let isApart = style.display !== 'inline';
  for (const [token] of content.matchAll(TOKENS)) {
    if (token === '/') [text, isApart] = ['', true];
    else if (token.startsWith('"')) text += unescaped(token.slice(1, -1));
  }
  return text && isApart ? ` ${text} ` : text;
}

/**
 * @param {Element} element
 * @returns {boolean | undefined} Whether a rule may give it some. Undefined where the rules cannot
 *   be read, or may come from a shadow root.
 */
export function hasGeneratedText(element) {
  const page = element.ownerDocument;
  const subjects = subjectsIn(page);
  if (subjects?.has(element)) return true;
  const isPlain = !element.shadowRoot && !element.assignedSlot && element.getRootNode() === page;
  return isPlain && subjects ? false : undefined;
}

/** @param {string} text The inside of a CSS string. */
function unescaped(text) {
  return text.replace(
    /\\([\da-f]{1,6}) ?|\\(.)/g,
    (_, code, literal) => literal ?? String.fromCodePoint(parseInt(code, 16)),
  );
}
