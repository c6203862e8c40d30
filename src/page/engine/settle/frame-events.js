// The events that a browser holds back until its next frame. Waiting for a frame after every action
// would cost more than the action, so this tells when one is owed.

/** A page that changes in every frame would be owed one for ever. */
const MOST_FRAMES = 2;

export class FrameEvents {
  /** @type {HTMLDialogElement[]} Each fires `close` in the frame after it has closed. */
  #openDialogs;
  #observesLayout = false;
  #hasScrolled = false;
  #lastFrameAt = -Infinity;
  #frames = 0;

  /** @param {(Document | ShadowRoot)[]} roots */
  constructor(roots) {
    const dialogs = roots.flatMap(root => [...root.querySelectorAll('dialog')]);
    this.#openDialogs = dialogs.filter(({ open }) => open);
  }

  /** @param {Survey[]} surveys */
  note(surveys) {
    this.#observesLayout ||= surveys.some(({ observesLayout }) => observesLayout);
    this.#hasScrolled ||= surveys.some(({ hasScrolled }) => hasScrolled);
  }

  /**
   * @param {number} changedAt When the DOM last changed. The action counts as a change by itself.
   * @returns {boolean} Whether a frame is owed. The caller then waits for it.
   */
  claim(changedAt) {
    const hasClosedDialog = this.#openDialogs.some(({ open }) => !open);
    const isUnobserved = this.#observesLayout && changedAt >= this.#lastFrameAt;
    const mayRecur = (isUnobserved || this.#hasScrolled) && this.#frames < MOST_FRAMES;
    if (!hasClosedDialog && !mayRecur) return false;
    this.#openDialogs = this.#openDialogs.filter(({ open }) => open);
    this.#hasScrolled = false;
    this.#lastFrameAt = performance.now();
    this.#frames++;
    return true;
  }
}
