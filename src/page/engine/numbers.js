// Ref numbers. The bridge owns the counter, so that a window never uses a number twice; a document
// draws on the ranges it was granted, and only for refs that are really sent out.

/** @type {{ next: number, end: number }[]} */
const granted = [];
/** @type {Map<number, RefNumber>} */
const issued = new Map();
let shortfall = 0;

export class RefNumber {
  /** Zero until the ref has been sent out. */
  value = 0;

  /** @param {any} subject Whatever the ref stands for. */
  constructor(subject) {
    this.subject = subject;
  }

  toJSON() {
    if (this.value) return this.value;
    const range = granted[0];
    if (!range) {
      shortfall++;
      return 0;
    }
    this.value = range.next++;
    if (range.next === range.end) granted.shift();
    issued.set(this.value, this);
    return this.value;
  }
}

/**
 * @param {number} value
 * @returns {RefNumber | undefined}
 */
export function issuedRef(value) {
  return issued.get(value);
}

/** @returns {number} How many refs went without a number since the last call. */
export function takeShortfall() {
  const count = shortfall;
  shortfall = 0;
  return count;
}

/** @param {{ next: number, end: number }} range */
export function grant(range) {
  granted.push(range);
}
