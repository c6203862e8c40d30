// The `snapshot` method: the page, or a part of it, as flat lines. The bridge fits them to a budget.

import { flatClosest, ownerFrame } from '../dom.js';
import { addressOf, pageHeader } from './addresses.js';
import { compare, remember, toChanges } from './compare.js';
import { lineOf } from './lines.js';
import { Outline } from './outline.js';
import { inOnePass } from './pass.js';
import { keepOutline } from './standing.js';
import { resolveScope } from './targets.js';
import { watchTickers } from './tickers.js';
import { isInView } from './visibility.js';

/** @typedef {import('./items.js').Item} Item */

/** Fewer lines than this fit most budgets, so nobody needs to know which of them are in view. */
const FEW_LINES = 40;
const LAYER_ROLES = /^(dialog|alertdialog|menu|listbox)$/;

/** @type {import('./compare.js').Remembered[] | null} The whole page, as last shown. */
let lastShown = null;

/**
 * @param {import('../call.js').Call} _call
 * @param {{ scope?: Target, full?: boolean, urls?: boolean, diff?: boolean, uncut?: boolean }} args
 */
export function snapshot(_call, { scope, full, urls, diff, uncut }) {
  watchTickers();
  return inOnePass(() => {
    const outline = new Outline();
    const items = outline.of(resolveScope(scope));
    const page = { ...pageHeader(), partial: outline.partial };
    const before = lastShown;
    if (!scope) lastShown = remember(items);
    const isDiff = diff && before && !scope;
    const shown = full || scope || isDiff ? items : withoutBackground(items);
    // Leaving lines out changes the depth of the others.
    if (!scope && shown.length === items.length) keepOutline({ items, roots: outline.roots });
    if (isDiff)
      return { ...page, lines: [], changes: { lines: toChanges(compare(before, items)) } };

    const lines = shown.map(item => {
      /** @type {Line & { url?: string, inView?: true }} */
      const line = lineOf(item);
      if (urls && item.role === 'link') line.url = addressOf(item.element);
      return line;
    });
    if (!uncut && shown.length > FEW_LINES) {
      shown.forEach((item, index) => isInView(item.element) && (lines[index].inView = true));
    }
    return { ...page, lines, behindDialog: items.length - shown.length };
  });
}

/**
 * @param {Item[]} items
 * @returns {Item[]} Without what an open dialog or menu has shut off. Announcements stay.
 */
function withoutBackground(items) {
  const layers = items.filter(
    item => LAYER_ROLES.test(item.role) && !item.muted && isFloating(item.element),
  );
  if (!layers.length) return items;
  const modals = layers.filter(
    ({ element }) => element.matches('dialog:modal') && !ownerFrame(element),
  );
  /** @type {Set<Item | null>} */
  const front = new Set(modals.length ? modals : layers);
  const kept = items.filter(item => {
    if (front.has(item.parent) || /^(alert|status)$/.test(item.role)) front.add(item);
    return front.has(item) || (!modals.length && !item.muted);
  });
  const keptSet = new Set(kept);
  for (const item of kept)
    item.depth = item.parent && keptSet.has(item.parent) ? item.parent.depth + 1 : 0;
  return kept;
}

/** @param {Element} element */
function isFloating(element) {
  return (
    flatClosest(element, each => /fixed|absolute/.test(getComputedStyle(each).position)) !== null
  );
}
