// CSS `:hover` for a mouse made of DOM events. Only DevTools can force it, at the price of a
// restyle, so the style sheets are read first to see for which elements it would matter.

import { rootOf } from '../elements.js';

/**
 * @typedef {import('../../call.js').Call} Call
 * @typedef {{ subject: string, reveals: boolean }} HoverRule `subject` is what must be hovered.
 */

/** Properties by which a rule can bring another element within reach of the pointer. */
const REVEALING =
  /^(display|visibility|opacity|transform|translate|scale|clip|pointer-events|left|right|top|bottom|(max-)?(height|width)|grid-template|--)/;

/** @type {WeakMap<CSSStyleSheet, { size: number, rules: HoverRule[] }>} */
const readSheets = new WeakMap();
/** @type {Element[]} */
let forced = [];
/** @type {Element[]} */
let heldOut = [];

/**
 * How the bridge gets hold of the elements that it is being asked about.
 * @param {number} index
 */
export function hovered(index) {
  return heldOut[index];
}

/**
 * @param {Call} call
 * @param {Element[]} chain What the pointer is over.
 * @param {'looks' | 'reach'} purpose Whether every hover style counts, or only what reveals.
 */
export async function showHover(call, chain, purpose) {
  if (!call.abilities.devtools) return;
  const wanted = styledOnHover(chain, purpose);
  const kept = forced.filter(element => chain.includes(element));
  if (kept.length === forced.length && wanted.every(element => kept.includes(element))) return;
  const next = [...new Set([...kept, ...wanted])];
  heldOut = [...new Set([...forced, ...next])].filter(element => element.isConnected);
  forced = next;
  await call.ask({ hover: heldOut.map(element => next.includes(element)) });
}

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
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
    const rules = sheets.flatMap(rulesOf);
    const counted = rules.filter(rule => rule.reveals || purpose === 'looks');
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

/**
 * @param {CSSStyleSheet} sheet
 * @returns {HoverRule[]}
 */
function rulesOf(sheet) {
  let list;
  try {
    list = sheet.cssRules;
  } catch {
    // A sheet from another origin cannot be read, and may style anything.
    return [{ subject: '*', reveals: false }];
  }
  let known = readSheets.get(sheet);
  if (known?.size !== list.length) {
    known = { size: list.length, rules: [] };
    collect(list, '', known.rules);
    readSheets.set(sheet, known);
  }
  return known.rules;
}

/**
 * @param {CSSRuleList} list
 * @param {string} parent The selector that `&` stands for.
 * @param {HoverRule[]} found
 */
function collect(list, parent, found) {
  for (let at = 0; at < list.length; at++) {
    const rule = /** @type {Partial<CSSStyleRule & CSSImportRule>} */ (list[at]);
    const own = rule.selectorText;
    const selector = parent ? (own?.replaceAll('&', `:is(${parent})`) ?? parent) : (own ?? '');
    if (selector.includes(':hover') && rule.style?.length) {
      const moves = [...rule.style].some(property => REVEALING.test(property));
      for (const { subject, stylesOthers } of hoverSubjects(selector)) {
        found.push({ subject, reveals: moves && stylesOthers });
      }
    }
    if (rule.styleSheet) found.push(...rulesOf(rule.styleSheet));
    else if (rule.cssRules?.length) collect(rule.cssRules, selector, found);
  }
}

/**
 * @param {string} selector
 * @returns {{ subject: string, stylesOthers: boolean }[]} For each `:hover`, the compound before it.
 */
function hoverSubjects(selector) {
  // Escapes and attribute values are blanked, so that their brackets and spaces do not count.
  const plain = selector.replace(/\\.|"(?:\\.|[^"\\])*"/g, text => '_'.repeat(text.length));
  return [...plain.matchAll(/:hover(?![\w-])/g)].map(({ index }) => {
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
