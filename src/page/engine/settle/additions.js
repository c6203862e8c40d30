// What an action put into the DOM that promises more: files to load and loading indicators.

import { mask } from '../debug/mask.js';
import { isElement, observeAll } from '../dom.js';
import { loadingIndicator } from './placeholders.js';

/** @typedef {import('./wording.js').Wait} Wait */

const LOADED =
  'script[src], link[rel~="stylesheet"], link[rel="modulepreload"], iframe[src]:not([loading="lazy"])';
/** Neither is sure to end: a script that came as markup never loads, and a label may just say so. */
const PATIENCE_MS = 1000;
const MOST_NODES = 200;

export class Additions {
  /** When the DOM last changed, or -Infinity. */
  changedAt = -Infinity;
  /** Whether more has changed than attributes. */
  hasNewContent = false;
  /** @type {Map<Element, number>} */
  #loading = new Map();
  /** @type {Map<Node, number>} */
  #added = new Map();
  #signal;

  /**
   * @param {(Document | ShadowRoot)[]} roots
   * @param {AbortSignal} signal
   */
  constructor(roots, signal) {
    this.#signal = signal;
    const observer = new MutationObserver(records => this.#take(records));
    observeAll(observer, roots);
    signal.addEventListener('abort', () => observer.disconnect());
  }

  /** @param {MutationRecord[]} records */
  #take(records) {
    this.changedAt = performance.now();
    for (const { type, target, addedNodes, attributeName } of records) {
      this.hasNewContent ||= type !== 'attributes';
      if (type === 'characterData' || attributeName === 'aria-busy') this.#note(target);
      for (const node of addedNodes) this.#note(node);
    }
  }

  /** @param {Node} node */
  #note(node) {
    if (this.#added.size >= MOST_NODES || this.#added.has(node)) return;
    this.#added.set(node, this.changedAt);
    if (!isElement(node)) return;
    for (const file of node.matches(LOADED) ? [node] : node.querySelectorAll('iframe[src]')) {
      if (!file.matches(LOADED)) continue;
      this.#loading.set(file, this.changedAt);
      for (const type of ['load', 'error']) {
        file.addEventListener(type, () => this.#loading.delete(file), { signal: this.#signal });
      }
    }
  }

  nodes() {
    return [...this.#added.keys()];
  }

  /** @returns {Wait[]} */
  files() {
    return [...this.#loading]
      .filter(([file, since]) => file.isConnected && performance.now() - since < PATIENCE_MS)
      .map(([file]) => file.getAttribute('src') ?? file.getAttribute('href') ?? '')
      .map(address => ({ what: 'request', detail: mask(`GET ${address}`) }));
  }

  /** @returns {Wait[]} */
  indicators() {
    for (const [node, since] of this.#added) {
      const isFresh = node.isConnected && performance.now() - since < PATIENCE_MS;
      const text = isFresh ? loadingIndicator(node) : null;
      if (text !== null) return [{ what: 'a loading indicator', detail: mask(text) || undefined }];
    }
    return [];
  }
}
