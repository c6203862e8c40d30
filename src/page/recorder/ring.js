// A list that forgets its oldest items, and counts them.

/** @template Item */
export class Ring {
  /** @type {Item[]} */
  #items = [];
  #added = 0;
  #capacity;

  /** @param {number} capacity */
  constructor(capacity) {
    this.#capacity = capacity;
  }

  /**
   * @param {Item} item
   * @returns {Item | undefined} The item that made room for it.
   */
  add(item) {
    const slot = this.#added++ % this.#capacity;
    const evicted = this.#items[slot];
    this.#items[slot] = item;
    return evicted;
  }

  get dropped() {
    return this.#added - this.#items.length;
  }

  /** @returns {Item[]} Oldest first. */
  list() {
    const oldest = this.#added % this.#capacity;
    return [...this.#items.slice(oldest), ...this.#items.slice(0, oldest)];
  }

  clear() {
    this.#items = [];
    this.#added = 0;
  }
}
