// The style rules that depend on `:hover`, and the elements that they depend on.

import { rootOf } from '../elements.js';

/**
 * @typedef {object} HoverRule
 * @property {string} subject What must be hovered.
 * @property {boolean} reveals
 * @property {CSSStyleRule[] | null} sources Where `:hover` is written: in the rule, or in those
 *   that it is nested in. Null for a sheet that cannot be read.
 */

/** Properties by which a rule can bring another element within reach of the pointer. */
const REVEALING =
  /^(display|visibility|opacity|transform|translate|scale|clip|pointer-events|left|right|top|bottom|(max-)?(height|width)|grid-template|--)/;

/** @type {WeakMap<CSSStyleSheet, { size: number, rules: HoverRule[] }>} */
const readSheets = new WeakMap();

/**
 * @param {Element[]} chain
 * @param {'looks' | 'reach'} purpose
 * @returns {Element[]} Those of `chain` whose `:hover` some rule depends on.
 */
export function styledOnHover(chain, purpose) {
  /** @type {Map<Node, string>} */
  const selectors = new Map();
  /** @param {Document | ShadowRoot} root */
  const subjectsIn = root => {
    const counted = rulesIn(root).filter(rule => rule.reveals || purpose === 'looks');
    // `:is()` forgives a part that it cannot parse.
    return `:is(${[...new Set(counted.map(rule => rule.subject))].join()})`;
  };
  /** @param {Document | ShadowRoot} root */
  const selectorFor = root =>
    selectors.get(root) ?? selectors.set(root, subjectsIn(root)).get(root);
  return chain.filter(
    link =>
      link.matches(String(selectorFor(rootOf(link)))) ||
      (link.shadowRoot !== null && /\*|:host/.test(String(selectorFor(link.shadowRoot)))),
  );
}

/** @param {Document | ShadowRoot} root */
export function rulesIn(root) {
  return [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(rulesOf);
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {HoverRule[]}
 */
export function rulesOf(sheet) {
  let list;
  try {
    list = sheet.cssRules;
  } catch {
    // A sheet from another origin cannot be read, and may style anything.
    return [{ subject: '*', reveals: false, sources: null }];
  }
  let known = readSheets.get(sheet);
  if (known?.size !== list.length) {
    known = { size: list.length, rules: [] };
    collect(list, { selector: '', sources: [] }, known.rules);
    readSheets.set(sheet, known);
  }
  return known.rules;
}

/**
 * @param {CSSRuleList} list
 * @param {{ selector: string, sources: CSSStyleRule[] }} parent What `&` stands for.
 * @param {HoverRule[]} found
 */
function collect(list, parent, found) {
  for (let at = 0; at < list.length; at++) {
    const rule = /** @type {Partial<CSSStyleRule & CSSImportRule>} */ (list[at]);
    const own = rule.selectorText;
    const outer = parent.selector;
    const selector = outer ? (own?.replaceAll('&', `:is(${outer})`) ?? outer) : (own ?? '');
    const sources = own?.includes(':hover')
      ? [...parent.sources, /** @type {CSSStyleRule} */ (rule)]
      : parent.sources;
    if (selector.includes(':hover') && rule.style?.length) {
      const moves = [...rule.style].some(property => REVEALING.test(property));
      for (const { subject, stylesOthers } of hoverSubjects(selector)) {
        found.push({ subject, reveals: moves && stylesOthers, sources });
      }
    }
    if (rule.styleSheet) found.push(...rulesOf(rule.styleSheet));
    else if (rule.cssRules?.length) collect(rule.cssRules, { selector, sources }, found);
  }
}

/**
 * @param {string} selector
 * @returns {{ subject: string, stylesOthers: boolean }[]} For each `:hover`, the compound before it.
 */
function hoverSubjects(selector) {
  // Escapes and attribute values are blanked, so that their brackets and spaces do not count.
  const plain = selector.replace(/\\.|"(?:\\.|[^"\\])*"/g, text => '_'.repeat(text.length));
  return [...plain.matchAll(/(?::not\()?:hover(?![\w-])/g)].map(({ index }) => {
    let start = index;
    for (let depth = 0; start > 0; start--) {
      const character = plain[start - 1];
      if (depth === 0 && /[\s>+~,(]/.test(character)) break;
      if (character === ')') depth++;
      else if (character === '(') depth--;
    }
    const after = plain.slice(index).split(',')[0];
    return {
      subject: selector.slice(start, index) || '*',
      stylesOthers: /\s/.test(after) || plain.includes(':has('),
    };
  });
}
