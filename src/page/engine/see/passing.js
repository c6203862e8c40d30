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

/** @typedef {{ role: string, announced: boolean, since: number, until?: number }} Sighting */

export class PassingMessages {
  /** @type {Map<string, Sighting>} */
  #seen = new Map();
  /** @type {Map<Element, Sighting>} */
  #showing = new Map();
  #readsLeft = MOST_READS;

  /** @param {MutationRecord[]} records */
  note(records) {
    const now = performance.now();
    const touched = new Set(records.slice(0, MOST_READS).flatMap(messageElements));
    for (const [element, sighting] of this.#showing) {
      if (element.isConnected && !touched.has(element)) continue;
      sighting.until = now;
      this.#showing.delete(element);
    }
    for (const element of touched) {
      if (this.#readsLeft <= 0) return;
      if (!element.isConnected || element.querySelectorAll('*').length > MOST_MESSAGE_ELEMENTS)
        continue;
      // The options of a list that was opened to choose from are no message, nor is a form.
      if (element.closest(CHOICES) ?? element.querySelector(`${CHOICES}, input`)) continue;
      this.#readsLeft--;
      const text = squeeze(visibleText(element));
      if (!/\p{L}/u.test(text)) continue;
      const region =
        flatClosest(element, each => each.matches(LIVE)) ?? element.querySelector(LIVE);
      const role = (region && roleOf(region)) || 'text';
      const sighting = this.#seen.get(text) ?? { role, announced: region !== null, since: now };
      this.#seen.set(text, Object.assign(sighting, { until: undefined }));
      this.#showing.set(element, sighting);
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
    return lasting
      .filter(([text]) => !wordsOf(text).every(word => words.has(word)))
      .sort(([, a], [, b]) => Number(a.announced) - Number(b.announced))
      .slice(-MOST_TOLD)
      .map(([text, { role }]) => ({ role, value: clip(text, 300) }));
  }
}

const CHOICES = '[role=listbox], [role=menu]';
const LIVE = '[role=alert], [role=status], [role=log], [aria-live]:not([aria-live=off]), output';

/** @param {string} text */
function wordsOf(text) {
  return text.match(/\p{L}+/gu) ?? [];
}

/**
 * @param {MutationRecord} record
 * @returns {Element[]} Where a message may have appeared. What is typed into an editor is none.
 */
function messageElements({ target, addedNodes }) {
  const holder = isElement(target) ? target : target.parentElement;
  if (/** @type {HTMLElement | null} */ (holder)?.isContentEditable) return [];
  const added = [...addedNodes].filter(isElement);
  return added.length ? added.slice(0, MOST_TOLD) : holder ? [holder] : [];
}
