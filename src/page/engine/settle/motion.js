// The transitions and animations that an action started and that change what can be seen.

import { endOf, finishUnseen, isRunning } from '../input/animations.js';

/** Anything longer is a show, or the count-down bar of a toast. */
const LONGEST_MS = 1000;
const DECORATION =
  /color$|^(?:background|border|outline|stroke|fill|textDecoration)|shadow$|filter$|^(?:offset|computedOffset|easing|composite)$/i;
/** What a pressed button or a floating label does. */
const MOVEMENT = /^(?:transform|scale|translate|rotate|maxWidth)$/;
const CONTROL =
  'button, a, input, label, legend, summary, [role="button"], [role="switch"], [role="tab"]';

export class Motion {
  /** @type {Set<Animation>} */
  #known;
  /** @type {Animation[]} */
  #followed = [];
  /** @type {Set<number>} How long each ripple lasts. */
  #ripples = new Set();
  #roots;

  /** @param {(Document | ShadowRoot)[]} roots */
  constructor(roots) {
    this.#roots = roots;
    this.#known = new Set(this.#all());
  }

  #all() {
    return this.#roots.flatMap(root => root.getAnimations());
  }

  /** Takes the animations that have begun since the last look for the action's. */
  adoptNew() {
    for (const animation of this.#all()) {
      if (this.#known.has(animation)) continue;
      this.#known.add(animation);
      if (isRipple(animation)) this.#ripples.add(endOf(animation));
      if (isRipple(animation) || !matters(animation)) continue;
      // A hidden tab leaves a transition at its start, and what it reveals unseen, for ever.
      if (document.hidden) finishUnseen(animation);
      else this.#followed.push(animation);
    }
  }

  /**
   * @param {WorkFacts} work
   * @returns {boolean} Whether it is a timer that only clears up after an animation.
   */
  isTidying({ kind, label, delay }) {
    return kind === 'timer' && (label === 'backstop' || this.#ripples.has(delay));
  }

  /** @returns {'running' | 'ended' | 'none'} `ended` once, when the last one has stopped. */
  check() {
    if (!this.#followed.length) return 'none';
    this.#followed = this.#followed.filter(({ playState }) => playState === 'running');
    return this.#followed.length ? 'running' : 'ended';
  }
}

/** @param {Animation} animation The circle that spreads from a press. */
function isRipple(animation) {
  const { target } = /** @type {KeyframeEffect} */ (animation.effect);
  if (!target || target.textContent || 'transitionProperty' in animation) return false;
  const { borderRadius, pointerEvents } = getComputedStyle(target.firstElementChild ?? target);
  return borderRadius === '50%' && pointerEvents === 'none';
}

/** @param {Animation} animation */
function matters(animation) {
  const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
  const target = effect?.target;
  if (!effect || !target || effect.pseudoElement) return false;
  if (!isRunning(animation) || !(endOf(animation) <= LONGEST_MS)) return false;
  // A turning chevron or the thumb of a switch.
  const control = target.closest(CONTROL);
  if (control && control !== target && !target.textContent?.trim()) return false;
  return effect
    .getKeyframes()
    .flatMap(keyframe => Object.keys(keyframe))
    .some(property => !DECORATION.test(property) && !(control && MOVEMENT.test(property)));
}
