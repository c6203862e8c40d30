// Which elements a kind of style rule reaches. Asking for computed styles is the dearest step of a
// walk, so for rare ones the sheets are read first, to learn where it is worth asking.

import { oncePerPass } from './pass.js';

export const PSEUDO = /::?(before|after)\b/gi;

/** @typedef {(style: CSSStyleDeclaration, selector: () => string) => boolean} RuleFilter */

/**
 * @param {RuleFilter} isWanted
 * @param {string} [inline] A selector for `style` attributes that may do the same.
 * @returns {(page: Document) => Set<Element> | null} The elements that such rules reach, or whose
 *   pseudo-elements they do, outside shadow roots. Null where the rules cannot be read.
 */
export function reachOf(isWanted, inline) {
  /** @type {WeakMap<CSSStyleSheet, { size: number, selectors: string[] }>} */
  const readSheets = new WeakMap();
  /** @param {CSSStyleSheet} sheet */
  const selectorsOf = sheet => {
    const size = sheet.cssRules.length;
    const known = readSheets.get(sheet);
    if (known?.size === size) return known.selectors;
    const selectors = selectorsIn(sheet.cssRules, '', isWanted);
    readSheets.set(sheet, { size, selectors });
    return selectors;
  };
  return oncePerPass((/** @type {Document} */ page) => {
    try {
      const sheets = [...page.styleSheets, ...page.adoptedStyleSheets];
      const selectors = sheets.flatMap(selectorsOf).concat(inline ?? []);
      return new Set(selectors.length ? page.querySelectorAll(`:is(${selectors.join()})`) : []);
    } catch {
      // A sheet from another origin keeps its rules to itself.
      return null;
    }
  });
}

/**
 * @param {CSSRuleList} rules
 * @param {string} outer The selector that they are nested in.
 * @param {RuleFilter} isWanted
 * @returns {string[]} For each wanted rule, the elements that it goes to.
 */
function selectorsIn(rules, outer, isWanted) {
  const selectors = [];
  for (let at = 0, { length } = rules; at < length; at++) {
    const rule = /** @type {Partial<CSSStyleRule & CSSImportRule>} */ (rules[at]);
    // Writing out a selector costs more than all else here, and few are needed.
    const own = () =>
      rule.selectorText?.replaceAll('&', `:is(${subjectOf(outer) || '*'})`) ?? outer;
    const { style } = rule;
    if (style && isWanted(style, own) && own()) selectors.push(subjectOf(own()));
    const inner = rule.styleSheet?.cssRules ?? rule.cssRules;
    if (inner?.length) selectors.push(...selectorsIn(inner, own(), isWanted));
  }
  return selectors;
}

/** @param {string} selector */
function subjectOf(selector) {
  return selector.replace(PSEUDO, ':is(*)');
}
