// What an action did to the page: an outline before, an outline after, and the difference in brief.

import { flatClosest, focusedElement, isElement } from '../dom.js';
import { compare, remember, toChanges } from './compare.js';
import { bareLine, sightingOf } from './lines.js';
import { Outline } from './outline.js';
import { inOnePass } from './pass.js';
import { PassingMessages } from './passing.js';
import { followAction, hasIssuedRef, sight } from './refs.js';
import { clip, squeeze } from './strings.js';
import { isTick, stopWatchingTickers, watchTickers } from './tickers.js';
import { isInView } from './visibility.js';

/** @typedef {import('./compare.js').Difference} Difference */

/**
 * @typedef {object} Changes
 * @property {import('./compare.js').Change[]} lines
 * @property {Partial<Record<import('./compare.js').Mark, number>>} [unlisted] Left out for brevity.
 */

/** On a larger page only the surroundings of the viewport are outlined; mutations tell the rest. */
const LARGE_PAGE = 4000;
const MOST_LINES = 60;
const MOST_OF_A_KIND = { gone: 8, moved: 8, renewed: 10 };
const MOST_FAR_PLACES = 12;
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };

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
  const first = new Outline(
    document.getElementsByTagName('*').length > LARGE_PAGE
      ? box => far.claim(box.element)
      : undefined,
  );
  const items = inOnePass(() => first.of(document.documentElement));
  const before = inOnePass(() => remember(items));
  const passing = new PassingMessages();
  /** @param {MutationRecord[]} records */
  const note = records => {
    passing.note(records);
    far.note(records);
  };
  const observer = new MutationObserver(note);
  for (const root of first.roots) observer.observe(root, EVERYTHING);

  return {
    report: actedOn =>
      inOnePass(() => {
        note(observer.takeRecords());
        const after = new Outline(box => far.has(box.element)).of(document.documentElement);
        const edited = actedOn ?? focusedElement();
        followAction(
          edited,
          after.filter(item => item.operable && hasIssuedRef(item.element)).map(sightingOf),
        );
        const differences = compare(before, after)
          .filter(
            ({ item, was }) =>
              !item || !was || item.element === edited || !isTick(item, was.line, tickers),
          )
          .concat(far.differences());
        const { listed, unlisted } = abridge(differences);
        const known = () => [...before.map(each => each.line), ...after.map(bareLine)];
        const passed = passing
          .missingFrom(known)
          .map(line => ({ mark: /** @type {const} */ ('passed'), line }));
        return { lines: [...toChanges(listed), ...passed], unlisted };
      }),
    followRefs: actedOn =>
      inOnePass(() => {
        const known = items.filter(({ element }) => hasIssuedRef(element) && element.isConnected);
        followAction(
          actedOn ?? focusedElement(),
          known.map(({ element }) => sight(element)),
        );
      }),
    stop() {
      observer.disconnect();
      watchTickers();
    },
  };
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
    for (const difference of groups.get(mark)?.slice(0, MOST_OF_A_KIND[mark]) ?? [])
      kept.add(difference);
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

/** The blocks of a large page that both outlines leave out, and what has happened inside them. */
class FarBlocks {
  /** @type {Set<Element>} */
  #blocks = new Set();
  /** @type {Map<Element, 'added' | 'changed'>} */
  #places = new Map();
  /** @type {string[]} */
  #removed = [];

  /** @param {Element} element */
  claim(element) {
    // A wrapper without height may hold something fixed to the viewport.
    const isFar = !isInView(element, 1) && element.clientHeight > 0;
    if (isFar) this.#blocks.add(element);
    return isFar;
  }

  /** @param {Element} element */
  has(element) {
    return this.#blocks.has(element);
  }

  /** @param {MutationRecord[]} records */
  note(records) {
    for (const { target, addedNodes, removedNodes, attributeName } of this.#blocks.size
      ? records
      : []) {
      if (this.#places.size + this.#removed.length >= MOST_FAR_PLACES) return;
      const holder = flatClosest(target, () => true);
      if (!holder || !flatClosest(holder, each => this.has(each))) continue;
      const added = [...addedNodes].filter(isElement).slice(0, MOST_FAR_PLACES);
      const removed = [...removedNodes].filter(isElement).slice(0, MOST_FAR_PLACES);
      for (const element of added) this.#places.set(element, 'added');
      for (const element of removed) this.#removed.push(element.textContent);
      const isLooks =
        attributeName !== null && !/^(hidden|open|disabled|aria-.*)$/.test(attributeName);
      const shows = isLooks ? isInView(holder) : !added.length && !removed.length;
      if (shows && !this.#places.has(holder)) this.#places.set(holder, 'changed');
    }
  }

  /** @returns {Difference[]} */
  differences() {
    const gone = [...this.#blocks]
      .filter(block => !block.isConnected)
      .map(block => block.textContent);
    const places = [...this.#places].filter(
      ([element]) => element.isConnected && !this.#isInAnother(element),
    );
    return [
      ...[...this.#removed, ...gone].flatMap(goneText),
      ...places.flatMap(([element, mark]) =>
        new Outline().of(element).map(item => ({ mark, item })),
      ),
    ];
  }

  /** @param {Element} element */
  #isInAnother(element) {
    return flatClosest(element, each => each !== element && this.#places.has(each)) !== null;
  }
}

/**
 * @param {string} text
 * @returns {Difference[]}
 */
function goneText(text) {
  const value = clip(squeeze(text.slice(0, 400)), 100);
  const was = { key: value, identity: 0, line: { role: 'text', value }, hadRef: false };
  return value ? [{ mark: 'gone', was }] : [];
}
