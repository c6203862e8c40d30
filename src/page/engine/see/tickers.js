// Text that changes on its own, such as a clock or a countdown, and so is no news after an action.

import { flatContains, isElement } from '../dom.js';
import { withoutNumbers } from './strings.js';

/** A page that changes all the time has shown what ticks long before this many records. */
const MOST_RECORDS = 5000;
const MOST_TICKERS = 200;
/** Something that has been still for longer has stopped ticking. */
const LONGEST_TICK_MS = 2500;

/** @type {WeakMap<Node, { count: number, last: number }>} */
const ticks = new WeakMap();
/** @type {WeakRef<Element>[]} */
let ticking = [];
let recordsLeft = 0;

const observer = new MutationObserver(records => {
  const now = performance.now();
  for (const target of new Set(records.map(record => record.target))) {
    const element = isElement(target) ? target : target.parentElement;
    if (!element) continue;
    const seen = ticks.get(element);
    const count = seen && now - seen.last < LONGEST_TICK_MS ? seen.count + 1 : 1;
    ticks.set(element, { count, last: now });
    if (!seen && ticking.push(new WeakRef(element)) > 2 * MOST_TICKERS)
      ticking = ticking.slice(-MOST_TICKERS);
  }
  recordsLeft -= records.length;
  if (recordsLeft <= 0) observer.disconnect();
});

/** Watches from now until the next action, in which nothing is taken for a tick. */
export function watchTickers() {
  recordsLeft = MOST_RECORDS;
  observer.observe(document, { subtree: true, childList: true, characterData: true });
}

/** @returns {Element[]} What has been changing by itself. */
export function stopWatchingTickers() {
  observer.disconnect();
  const now = performance.now();
  return ticking.flatMap(reference => {
    const element = reference.deref();
    const seen = element?.isConnected && ticks.get(element);
    const isLive =
      seen && seen.count > 1 && (recordsLeft <= 0 || now - seen.last < LONGEST_TICK_MS);
    return isLive ? element : [];
  });
}

/**
 * @param {import('./items.js').Item} item
 * @param {Line} was
 * @param {Element[]} tickers
 * @returns {boolean} Whether the line differs only as it would have without the action.
 */
export function isTick({ element, name, value, tail, states }, was, tickers) {
  const [before, now] = [`${was.name ?? ''} ${was.value ?? ''}`, `${name} ${value || tail}`];
  if (before === now || withoutNumbers(before) !== withoutNumbers(now)) return false;
  if ((was.states?.join() ?? '') !== (states?.join() ?? '') || 'value' in element) return false;
  if (isClockStep(before, now)) return true;
  // Of the numbers in the line, only those that the tickers show may differ.
  const near = tickers.filter(ticker => flatContains(element.parentElement ?? element, ticker));
  const ticked = new Set(
    near.flatMap(ticker => (ticker.childElementCount > 3 ? [] : numbersIn(ticker.textContent))),
  );
  const old = numbersIn(before);
  return numbersIn(now).every((number, index) => number === old[index] || ticked.has(number));
}

/** @param {string} text */
function numbersIn(text) {
  return [...(text.match(/\d+/g) ?? [])];
}

/**
 * @param {string} before
 * @param {string} now
 * @returns {boolean} Whether a time with seconds moved on a little, and nothing else differs.
 */
function isClockStep(before, now) {
  const time = /(\d+):(\d\d):(\d\d)(\.\d+)?/;
  const [from, to] = [before, now].map(text =>
    time
      .exec(text)
      ?.slice(1, 4)
      .reduce((sum, part) => sum * 60 + Number(part), 0),
  );
  if (from === undefined || to === undefined) return false;
  return Math.abs(to - from) <= 3 && before.replace(time, '') === now.replace(time, '');
}
