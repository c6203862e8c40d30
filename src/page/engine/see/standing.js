// The last outline of the whole page, for as long as the page stands as it was then. The next action
// starts from it and so needs one outline, not two.

import { allRoots, knownRoots, observeAll } from '../dom.js';
import { listeningIn } from './clickables.js';
import { isLargePage } from './far-blocks.js';
import { checkedState, validationMessage, valueOf } from './states.js';

/** @typedef {{ items: import('./items.js').Item[], roots: (Document | ShadowRoot)[] }} PageOutline */

/** With more shadow roots and frames, checking them all would cost what it saves. */
const MOST_ROOTS = 50;

/** @type {{ outline: PageOutline, signs: unknown[] } | null} */
let kept = null;
const observer = new MutationObserver(dropOutline);

/** @param {PageOutline} outline Made in the pass that is under way. */
export function keepOutline(outline) {
  dropOutline();
  if (isLargePage()) return;
  const roots = allRoots();
  if (roots.length > MOST_ROOTS) return;
  kept = { outline, signs: roots.flatMap(signsOf) };
  observeAll(observer, roots);
  // Adding it again does nothing.
  for (const root of roots) root.addEventListener('scroll', dropOutline, true);
}

/** @returns {PageOutline | null} Null unless it is known to hold. */
export function takeOutline() {
  const last = observer.takeRecords().length ? null : kept;
  dropOutline();
  if (!last) return null;
  const signs = knownRoots().flatMap(signsOf);
  const holds =
    signs.length === last.signs.length && signs.every((sign, at) => sign === last.signs[at]);
  return holds ? last.outline : null;
}

export function dropOutline() {
  kept = null;
  observer.disconnect();
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {unknown[]} What can change its outline without a mutation.
 */
function signsOf(root) {
  return [
    root,
    root.activeElement,
    root.fullscreenElement,
    ...root.querySelectorAll(':hover, :popover-open, :not(:defined)'),
    ...[...root.querySelectorAll('input, textarea, select')].flatMap(signsOfField),
    ...[...root.styleSheets, ...root.adoptedStyleSheets].flatMap(signsOfSheet),
    // NaN is unequal to itself, and in a hidden tab the time of a running one may stand still.
    ...root.getAnimations().map(each => (each.playState === 'running' ? NaN : each.currentTime)),
    listeningIn(root).join(),
    ...(root.nodeType === Node.DOCUMENT_NODE ? signsOfPage(/** @type {Document} */ (root)) : []),
  ];
}

/** @param {CSSStyleSheet} sheet */
function signsOfSheet(sheet) {
  try {
    return [sheet, sheet.disabled, sheet.cssRules.length];
  } catch {
    // One from another origin keeps its rules to itself.
    return [sheet, sheet.disabled];
  }
}

/** @param {Element} field */
function signsOfField(field) {
  const value = valueOf(field, 'textbox');
  return [value, checkedState(field), validationMessage(field)];
}

/** @param {Document} page */
function signsOfPage(page) {
  const { innerWidth, innerHeight, scrollX, scrollY } = page.defaultView ?? window;
  const { scrollWidth, scrollHeight } = page.documentElement ?? {};
  const isDark = matchMedia('(prefers-color-scheme: dark)').matches;
  const sizes = [innerWidth, innerHeight, scrollX, scrollY, scrollWidth, scrollHeight];
  return [page.URL, page.hasFocus(), isDark, ...sizes];
}
