// Text that changes on its own, such as a clock or a countdown, and so is no news after an action.

import { flatClosest, flatContains, isElement } from '../dom.js';
import { withoutNumbers } from './strings.js';

/** A page that changes all the time has shown what ticks long before this many records. */
const MOST_RECORDS = 5000;
const MOST_TICKERS = 200;
/** Something that has been still for longer has stopped ticking. */
const LONGEST_TICK_MS = 2500;

/**
 * @typedef {object} Ticks
 * @property {string} text What the element showed last.
 * @property {number} last When.
 * @property {number[]} steps For the latest changes of its numbers, 1 for up and -1 for down.
 */

/** @typedef {{ element: Element, steps: number[] }} Ticker */

/** @type {WeakMap<Element, Ticks>} */
const ticks = new WeakMap();
/** @type {WeakRef<Element>[]} */
const ticking = [];
let recordsLeft = 0;

const observer = new MutationObserver(records => {
  for (const [target, [first]] of Map.groupBy(
    records.slice(0, MOST_TICKERS),
    each => each.target,
  )) {
    const element = isElement(target) ? target : target.parentElement;
    if (!element || element.childElementCount > 5 || element.querySelector(':scope > * > * > *'))
      continue;
    noteChange(element, first.oldValue ?? first.removedNodes[0]?.textContent);
  }
  recordsLeft -= records.length;
  if (recordsLeft <= 0) observer.disconnect();
});

/**
 * @param {Element} element
 * @param {string | null | undefined} replaced The text that the mutation took away.
 */
function noteChange(element, replaced) {
  const [text, now, seen] = [element.textContent, performance.now(), ticks.get(element)];
  const before = seen?.text ?? replaced ?? '';
  if (before === text) return;
  const isStep = withoutNumbers(before) === withoutNumbers(text);
  const recent = seen && now - seen.last < LONGEST_TICK_MS ? seen.steps.slice(-8) : [];
  ticks.set(element, {
    text,
    last: now,
    steps: isStep ? [...recent, direction(before, text)] : [],
  });
  if (!seen && ticking.push(new WeakRef(element)) > MOST_TICKERS) ticking.shift();
}

/** Watches from now until the next action, in which nothing is taken for a tick. */
export function watchTickers() {
  recordsLeft = MOST_RECORDS;
  observer.observe(document, { subtree: true, childList: true, characterDataOldValue: true });
}

/** @returns {Ticker[]} What has been changing by itself. */
export function stopWatchingTickers() {
  observer.disconnect();
  const now = performance.now();
  return ticking.flatMap(reference => {
    const element = reference.deref();
    const seen = element?.isConnected && ticks.get(element);
    const isLive =
      seen && seen.steps.length > 1 && (recordsLeft <= 0 || now - seen.last < LONGEST_TICK_MS);
    return isLive ? { element, steps: seen.steps } : [];
  });
}

/**
 * @param {import('./items.js').Item} item
 * @param {Line} was
 * @param {Ticker[]} tickers
 * @returns {boolean} Whether the line differs only as it would have without the action.
 */
export function isTick({ element, name, value, tail, states }, was, tickers) {
  const [before, now] = [`${was.name ?? ''} ${was.value ?? ''}`, `${name} ${value || tail}`];
  if (before === now || withoutNumbers(before) !== withoutNumbers(now)) return false;
  if ((was.states?.join() ?? '') !== (states?.join() ?? '') || element.matches('input, textarea'))
    return false;
  if (isClockStep(before, now)) return true;
  // Only numbers that a ticker shows may differ, and only in its way: a reset is news.
  const block =
    flatClosest(element, each => getComputedStyle(each).display !== 'inline') ?? element;
  const way = direction(before, now);
  const near = tickers.filter(
    each =>
      each.steps.includes(way) &&
      (flatContains(block, each.element) || flatContains(each.element, block)),
  );
  const ticked = new Set(near.flatMap(each => numbersIn(each.element.textContent)));
  const old = numbersIn(before);
  return numbersIn(now).every((number, index) => number === old[index] || ticked.has(number));
}

/**
 * @param {string} before
 * @param {string} now
 * @returns {number} 1 if the first number that differs has gone up, else -1.
 */
function direction(before, now) {
  return Math.sign(now.localeCompare(before, 'en', { numeric: true }));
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
