// CSS `:hover` without DevTools. The rules are widened in place, so that they keep their order and
// weight, to match the hovered elements by their position. The DOM is not touched.

import { rootOf } from '../elements.js';
import { windowOf } from '../events.js';
import { rulesIn, rulesOf } from './hover-rules.js';

/** Not in an escaped class name, nor after a pseudo-element, where nothing else may stand. */
const HOVER = /(?<!\\|::[\w-]+(?:\([^)]*\))?):hover(?![\w-])/g;
const HOST_HOVER = /(?<=:host\([^\s>]*):hover(?![\w-])/g;

/** @type {(() => void)[]} */
let undo = [];
let isPartial = false;

/** @param {Element[]} hovered */
export function rewriteHoverRules(hovered) {
  if (!hovered.length) return;
  const roots = new Set(
    hovered.flatMap(element => [rootOf(element), element.shadowRoot ?? []].flat()),
  );
  for (const root of roots) rewriteIn(root, hovered);
  // A new sibling would otherwise take over an element's position, and with it the hover.
  const observer = new MutationObserver(() => {
    restoreHoverRules();
    rewriteHoverRules(hovered.filter(element => element.isConnected));
  });
  for (const element of hovered) {
    for (let outer = element.parentNode; outer; outer = outer.parentNode) {
      observer.observe(outer, { childList: true });
    }
  }
  undo.push(() => observer.disconnect());
}

export function restoreHoverRules() {
  for (const restore of undo) restore();
  undo = [];
  isPartial = false;
}

/** @returns {boolean} Whether some rule that may apply under the pointer is out of reach. */
export function isHoverPartial() {
  return isPartial;
}

/**
 * @param {Document | ShadowRoot} root
 * @param {Element[]} hovered
 */
function rewriteIn(root, hovered) {
  const isShadow = root.nodeType !== Node.DOCUMENT_NODE;
  const hasHost = hovered.some(element => element.shadowRoot === root);
  const inside = hovered.filter(element => rootOf(element) === root);
  const widened = `:is(:hover, :where(${inside.map(pathTo).join()}))`;
  if (isShadow) unshareSheets(root);
  const relevant = rulesIn(root).filter(
    ({ subject }) => hasHost || inside.some(element => element.matches(`:is(${subject})`)),
  );
  isPartial ||= relevant.some(({ sources }) => !sources);
  for (const rule of new Set(relevant.flatMap(({ sources }) => sources ?? []))) {
    const original = rule.selectorText;
    const withHost = hasHost ? original.replace(HOST_HOVER, ':is(*, :hover)') : original;
    rule.selectorText = withHost.replace(HOVER, widened);
    undo.push(() => (rule.selectorText = original));
  }
}

/**
 * All instances of a component adopt the same sheets, and only this one is hovered.
 * @param {Document | ShadowRoot} root
 */
function unshareSheets(root) {
  for (const [at, shared] of [...root.adoptedStyleSheets].entries()) {
    if (!rulesOf(shared).length) continue;
    const own = new (windowOf(root).CSSStyleSheet)();
    own.replaceSync([...shared.cssRules].map(rule => rule.cssText).join(''));
    root.adoptedStyleSheets[at] = own;
    undo.push(() => {
      root.adoptedStyleSheets = root.adoptedStyleSheets.map(each => (each === own ? shared : each));
    });
  }
}

/**
 * @param {Element} element
 * @returns {string} A selector for it alone, within its document or shadow root.
 */
function pathTo(element) {
  if (element === element.ownerDocument.documentElement) return ':root';
  const { parentElement, parentNode } = element;
  const position = [...(parentNode?.children ?? [])].indexOf(element) + 1;
  return `${parentElement ? pathTo(parentElement) : ':host'} > :nth-child(${position})`;
}
