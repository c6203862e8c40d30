// Text that style sheets put before and after elements. Asking for a pseudo-element's style is the
// dearest step of a walk, so the sheets are read first to learn where there can be any.

import { oncePerPass } from './pass.js';

const PSEUDO = /::?(before|after)\b/gi;
const NO_TEXT = /^(|""|" "|none|normal|initial|unset)$/;
/** A function such as `url(…)`, a string, or the slash before the alternative text. */
const TOKENS = /[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"(?:\\.|[^"\\])*"|\//g;

/** @type {WeakMap<CSSStyleSheet, { size: number, selectors: string[] }>} */
const readSheets = new WeakMap();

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
  for (const [token] of content.matchAll(TOKENS)) {
    if (token === '/') text = '';
    else if (token.startsWith('"')) text += unescaped(token.slice(1, -1));
  }
  return text && style.display !== 'inline' ? ` ${text} ` : text;
}

/**
 * @param {Element} element
 * @returns {boolean | undefined} Whether a rule may give it some. Undefined where the rules cannot
 *   be read, or may come from a shadow root.
 */
export function hasGeneratedText(element) {
  const page = element.ownerDocument;
  if (subjectsIn(page)?.has(element)) return true;
  const isPlain = !element.shadowRoot && !element.assignedSlot && element.getRootNode() === page;
  return isPlain && subjectsIn(page) ? false : undefined;
}

const subjectsIn = oncePerPass((/** @type {Document} */ page) => {
  try {
    const selectors = [...page.styleSheets, ...page.adoptedStyleSheets].flatMap(selectorsOf);
    return new Set(selectors.length ? page.querySelectorAll(`:is(${selectors.join()})`) : []);
  } catch {
    // A sheet from another origin keeps its rules to itself.
    return null;
  }
});

/**
 * @param {CSSStyleSheet} sheet
 * @returns {string[]}
 */
function selectorsOf(sheet) {
  const size = sheet.cssRules.length;
  const known = readSheets.get(sheet);
  if (known?.size === size) return known.selectors;
  const selectors = selectorsIn(sheet.cssRules, '');
  readSheets.set(sheet, { size, selectors });
  return selectors;
}

/**
 * @param {CSSRuleList} rules
 * @param {string} outer The selector that they are nested in.
 * @returns {string[]} For each rule that gives text, the elements that it goes to.
 */
function selectorsIn(rules, outer) {
  return [...rules].flatMap(each => {
    const rule = /** @type {Partial<CSSStyleRule & CSSImportRule>} */ (each);
    const own = rule.selectorText?.replaceAll('&', `:is(${subjectOf(outer) || '*'})`) ?? outer;
    const inner = rule.styleSheet?.cssRules ?? rule.cssRules;
    const nested = inner?.length ? selectorsIn(inner, own) : [];
    const givesText = own.search(PSEUDO) >= 0 && !NO_TEXT.test(rule.style?.content ?? '');
    return givesText ? [subjectOf(own), ...nested] : nested;
  });
}

/** @param {string} selector */
function subjectOf(selector) {
  return selector.replace(PSEUDO, ':is(*)');
}

/** @param {string} text The inside of a CSS string. */
function unescaped(text) {
  return text.replace(
    /\\([\da-f]{1,6}) ?|\\(.)/g,
    (_, code, literal) => literal ?? String.fromCodePoint(parseInt(code, 16)),
  );
}
