// Which elements a kind of style rule reaches. Asking for computed styles is the dearest step of a
// walk, so for rare ones the sheets are read first, to learn where it is worth asking.

import { oncePerPass } from './pass.js';

export const PSEUDO = /::?(before|after)\b/gi;

/** Up to this many elements are tested one by one, which spares a search of the whole page. */
const FEW_ELEMENTS = 32;

/** @typedef {(style: CSSStyleDeclaration, selector: () => string) => boolean} RuleFilter */

/** The elements that some rules reach, or whose pseudo-elements they do, outside shadow roots. */
export class Reach {
  #page;
  #selector;
  #tested = 0;
  /** @type {Set<Element> | undefined} */
  #all;

  /**
   * @param {Document} page
   * @param {string[]} selectors
   */
  constructor(page, selectors) {
    this.#page = page;
    this.#selector = `:is(${selectors.join()})`;
    if (!selectors.length) this.#all = new Set();
  }

  /** @param {Element} element */
  has(element) {
    if (this.#all) return this.#all.has(element);
    if (++this.#tested === FEW_ELEMENTS)
      this.#all = new Set(this.#page.querySelectorAll(this.#selector));
    return element.matches(this.#selector) && element.getRootNode() === this.#page;
  }
}

/**
 * @param {RuleFilter} isWanted
 * @param {string} [inline] A selector for `style` attributes that may do the same.
 * @returns {(page: Document) => Reach | null} Null where the rules cannot be read.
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
      return new Reach(page, sheets.flatMap(selectorsOf).concat(inline ?? []));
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
