// Stops real input that is about to reach something other than what it was meant for.

import { innerTarget } from './events.js';

/** Has a guard judge the first event of its types, and each further key. One refusal stops the rest. */
export class Gate {
  isOpen = true;
  hasJudged = false;
  #arrival = Promise.withResolvers();
  arrived = this.#arrival.promise;
  #guard;

  /**
   * @param {string[]} types
   * @param {Guard} guard
   */
  constructor(types, guard) {
    this.types = types;
    this.#guard = guard;
  }

  /** @param {Event} event */
  check = event => {
    if (!event.isTrusted) return;
    this.#arrival.resolve(null);
    if (!this.hasJudged || (this.isOpen && event.type === 'keydown')) {
      this.hasJudged = true;
      this.isOpen = this.#guard(innerTarget(event));
    }
    if (this.isOpen) return;
    // Cancelling this one would also take away the `mouseup` of a release that is let through.
    if (event.type !== 'pointerdown') event.preventDefault();
    event.stopImmediatePropagation();
  };
}
