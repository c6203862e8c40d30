// What an action did to the page: an outline before, an outline after, and the difference in brief.

import { focusedElement, observeAll } from '../dom.js';
import { compare, remember, toChanges } from './compare.js';
import { FarBlocks, isLargePage } from './far-blocks.js';
import { followAction } from './following.js';
import { bareLine } from './lines.js';
import { Outline } from './outline.js';
import { inOnePass } from './pass.js';
import { PassingMessages } from './passing.js';
import { hasIssuedRef } from './refs.js';
import { keepOutline, takeOutline } from './standing.js';
import { isTick, stopWatchingTickers, watchTickers } from './tickers.js';
import { isInView } from './visibility.js';

/** @typedef {import('./compare.js').Difference} Difference */

/**
 * @typedef {object} Changes
 * @property {import('./compare.js').Change[]} lines
 * @property {Partial<Record<import('./compare.js').Mark, number>>} [unlisted] Left out for brevity.
 */

const MOST_LINES = 60;
const MOST_OF_A_KIND = { gone: 8, moved: 8, renewed: 10 };

/**
 * @typedef {object} Watch
 * @property {(actedOn: Element | null) => Changes} report
 * @property {(actedOn: Element | null) => void} followRefs What `report` does for refs, without
 *   outlining the page: for an action that more will follow.
 * @property {() => void} stop
 */

/** @returns {Watch} */
export function watchChanges() {
  const tickers = stopWatchingTickers();
  const far = new FarBlocks();
  const { items, roots } = inOnePass(() => takeOutline() ?? outlineNear(far));
  const before = inOnePass(() => remember(items));
  const passing = new PassingMessages();
  /** @param {MutationRecord[]} records */
  const note = records => {
    passing.note(records);
    far.note(records);
  };
  const observer = new MutationObserver(note);
  observeAll(observer, roots);

  /** @param {Element | null} actedOn */
  function report(actedOn) {
    note(observer.takeRecords());
    const outline = new Outline(box => far.has(box.element));
    const after = outline.of(document.documentElement);
    if (far.isEmpty) keepOutline({ items: after, roots: outline.roots });
    const used = actedOn ?? focusedElement();
    followAction(used, withRefs(after.filter(item => item.operable)));
    const near = compare(before, after).filter(
      ({ item, was }) => !item || !was || item.element === used || !isTick(item, was.line, tickers),
    );
    const { listed, unlisted } = abridge([...near, ...far.differences(near.length === 0)]);
    const lines = toChanges(listed);
    const known = () => [...before.map(each => each.line), ...after.map(bareLine)];
    for (const line of passing.missingFrom(known)) lines.push({ mark: 'passed', line });
    return { lines, unlisted };
  }

  return {
    report: actedOn => inOnePass(() => report(actedOn)),
    followRefs: actedOn =>
      inOnePass(() => followAction(actedOn ?? focusedElement(), withRefs(items))),
    stop() {
      observer.disconnect();
      watchTickers();
    },
  };
}

/** @param {FarBlocks} far Gains the blocks that are left out. */
function outlineNear(far) {
  const isLarge = isLargePage();
  const outline = new Outline(box => isLarge && far.claim(box.element));
  return { items: outline.of(document.documentElement), roots: outline.roots };
}

/** @param {import('./items.js').Item[]} items */
function withRefs(items) {
  return items.map(item => item.element).filter(each => hasIssuedRef(each) && each.isConnected);
}

/**
 * @param {Difference[]} differences
 * @returns {{ listed: Difference[], unlisted: Changes['unlisted'] }} The most telling, in order.
 */
function abridge(differences) {
  const groups = Map.groupBy(differences, ({ mark }) => (mark === 'added' ? 'changed' : mark));
  const news = groups.get('changed') ?? [];
  const ranked = news.length > MOST_LINES ? rank(news) : news;
  const kept = new Set(ranked.slice(0, MOST_LINES));
  for (const mark of /** @type {const} */ (['gone', 'moved', 'renewed'])) {
    const first = groups.get(mark)?.slice(0, MOST_OF_A_KIND[mark]);
    first?.forEach(difference => kept.add(difference));
  }
  /** @type {Changes['unlisted']} */
  const unlisted = {};
  for (const difference of differences) {
    if (!kept.has(difference)) unlisted[difference.mark] = (unlisted[difference.mark] ?? 0) + 1;
  }
  return { listed: differences.filter(difference => kept.has(difference)), unlisted };
}

/**
 * @param {Difference[]} differences
 * @returns {Difference[]} Alerts and dialogs first, then what is in view.
 */
function rank(differences) {
  const ranks = Map.groupBy(differences, ({ item }) => {
    for (let outer = item ?? null; outer; outer = outer.parent) {
      if (/^(alert|status|error)$/.test(outer.role)) return 0;
      if (/dialog$/.test(outer.role)) return 1;
    }
    return item && isInView(item.element) ? 2 : 3;
  });
  return /** @type {const} */ ([0, 1, 2, 3]).flatMap(each => ranks.get(each) ?? []);
}
