// Messages that came and went while an action was followed, such as a short-lived toast.

import { flatClosest, isElement } from '../dom.js';
import { roleOf } from './roles.js';
import { clip, squeeze } from './strings.js';
import { visibleText } from './text.js';

/** Reading text costs a layout, so a page that churns is read only so often. */
const MOST_READS = 60;
const MOST_MESSAGE_ELEMENTS = 30;
const MOST_TOLD = 3;
/** Anything briefer was a step in drawing, unless it was announced. */
const SHORTEST_SHOWING_MS = 40;

/**
 * @typedef {object} Sighting
 * @property {string} role
 * @property {boolean} announced
 * @property {number} since
 * @property {number} [until]
 * @property {Element} [container] What showed it, if that holds several things.
 */

export class PassingMessages {
  /** @type {Map<string, Sighting>} */
  #seen = new Map();
  /** @type {Map<Node, Sighting>} */
  #showing = new Map();
  #readsLeft = MOST_READS;

  /** @param {MutationRecord[]} records */
  note(records) {
    const now = performance.now();
    const recent = records.slice(0, MOST_READS);
    const touched = new Set(recent.flatMap(messageNodes));
    const changed = new Set(recent.flatMap(({ target }) => [target, holderOf(target)]));
    for (const [node, sighting] of this.#showing) {
      if (changed.has(node)) touched.add(node);
      if (node.isConnected && !touched.has(node)) continue;
      sighting.until = now;
      this.#showing.delete(node);
    }
    for (const node of touched) {
      if (this.#readsLeft <= 0) return;
      const element = holderOf(node);
      if (!element?.isConnected || element.querySelectorAll('*').length > MOST_MESSAGE_ELEMENTS)
        continue;
      // The options of a list that was opened to choose from are no message, nor is a form.
      if (element.closest(CHOICES) ?? element.querySelector(`${CHOICES}, input`)) continue;
      this.#readsLeft--;
      const whole = squeeze(visibleText(element));
      const text = node === element ? whole : textAround(node);
      if (!/\p{L}/u.test(text) || !whole.includes(text)) continue;
      const region =
        flatClosest(element, each => each.matches(LIVE)) ??
        (node === element ? element.querySelector(LIVE) : null);
      const role = (region && roleOf(region)) || 'text';
      const sighting = this.#seen.get(text) ?? { role, announced: region !== null, since: now };
      const container = node === element && !isOneMessage(element) ? element : undefined;
      this.#seen.set(text, Object.assign(sighting, { until: undefined, container }));
      this.#showing.set(node, sighting);
    }
  }

  /**
   * @param {() => Line[]} lines All that the page showed before the action, and all that it shows now.
   * @returns {Line[]} What was seen in between and is in neither.
   */
  missingFrom(lines) {
    const lasting = [...this.#seen].filter(
      ([, { announced, since, until }]) =>
        until !== undefined && (announced || until - since >= SHORTEST_SHOWING_MS),
    );
    if (!lasting.length) return [];
    const words = new Set(
      lines().flatMap(({ name = '', value = '' }) => wordsOf(`${name} ${value}`)),
    );
    return [...new Map(lasting.map(([text, seen]) => [whatWent(text, seen), seen]))]
      .filter(([text]) => !wordsOf(text).every(word => words.has(word)))
      .sort(([, a], [, b]) => Number(a.announced) - Number(b.announced))
      .slice(-MOST_TOLD)
      .map(([text, { role }]) => ({ role, value: clip(text, 300) }));
  }
}

const CHOICES = '[role=listbox], [role=menu]';
const LIVE = '[role=alert], [role=status], [role=log], [aria-live]:not([aria-live=off]), output';
const EMPHASIS = 'b, strong, i, em, u, code, kbd, mark, small, sub, sup, time, br, svg, img';

/** @param {string} text */
function wordsOf(text) {
  return text.match(/\p{L}+/gu) ?? [];
}

/**
 * @param {MutationRecord} record
 * @returns {Node[]} Where a message may have appeared. What is typed into an editor is none.
 */
function messageNodes({ type, target, addedNodes }) {
  const holder = holderOf(target);
  if (!holder || /** @type {HTMLElement} */ (holder).isContentEditable) return [];
  const added = [...addedNodes].filter(isElement);
  if (added.length) return added.slice(0, MOST_TOLD);
  if (type === 'attributes' || isOneMessage(holder)) return [holder];
  // Bare text among other things, such as a placeholder for what is loading.
  return type === 'characterData' ? [target] : [...addedNodes].slice(0, MOST_TOLD);
}

/** @param {Node} node */
function holderOf(node) {
  return isElement(node) ? node : node.parentElement;
}

/** @param {Element} element */
function isOneMessage(element) {
  return element.matches(LIVE) || !element.querySelector(`:scope > :not(${EMPHASIS})`);
}

/** @param {Node} node Frameworks write one sentence as several text nodes. */
function textAround(node) {
  return squeeze(/** @type {Text} */ (node).wholeText ?? '');
}

/**
 * @param {string} text
 * @param {Sighting} sighting
 * @returns {string} Without the words at its ends that a container has kept.
 */
function whatWent(text, { container, announced }) {
  if (announced || !container?.isConnected) return text;
  const [words, kept] = [text.split(' '), squeeze(visibleText(container)).split(' ')];
  while (words.length && words[0] === kept[0]) [words, kept].forEach(each => each.shift());
  while (words.length && words.at(-1) === kept.at(-1)) [words, kept].forEach(each => each.pop());
  return words.join(' ');
}
