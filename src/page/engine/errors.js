// Failures that the caller can do something about.

export class PageError extends Error {
  /**
   * @param {ErrorCode} code
   * @param {MessagePart[]} parts The cause. Page text goes in `{ quote }` or a line, never a string.
   * @param {string} next What to do about it.
   */
  constructor(code, parts, next) {
    super(code);
    this.code = code;
    this.parts = parts;
    this.next = next;
  }
}

/** A state that may pass. The bridge calls again until its deadline, then reports this. */
export class NotReady extends PageError {}
