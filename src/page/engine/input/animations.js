// The animations that are under way, and ending them in a tab that draws no frames.

import { ancestry, rootOf } from './elements.js';
import { fire } from './events.js';

/** Longer animations are scenery or timers in disguise, such as the bar that counts down a toast. */
const LONGEST_MS = 2500;

/**
 * @param {Element[]} chain
 * @returns {Animation[]} Those that end soon. A button that pulses for ever can still be clicked.
 */
export function runningAnimations(chain) {
  return [...new Set(chain.map(rootOf))]
    .flatMap(root => root.getAnimations?.() ?? [])
    .filter(animation => isRunning(animation) && endOf(animation) <= LONGEST_MS);
}

/** @param {Animation} animation */
export function isRunning({ playState, playbackRate }) {
  return playState === 'running' && playbackRate !== 0;
}

/** @param {Animation} animation */
export function endOf({ effect }) {
  return Number(effect?.getComputedTiming().endTime);
}

/**
 * A hidden tab draws no frames, so its transitions stay at their start and never report their
 * end. This takes them there: a menu that fades in is then visible, and one that fades out goes.
 * @param {Element} near
 */
export function skipAnimations(near) {
  if (!document.hidden) return;
  for (const animation of runningAnimations(ancestry(near))) {
    finishUnseen(animation);
  }
}

/** @param {Animation} animation In a hidden tab, where its end event would wait for a frame. */
export function finishUnseen(animation) {
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const { activeDuration } = effect.getComputedTiming();
  animation.finish();
  animation.dispatchEvent(new AnimationPlaybackEvent('finish'));
  const { animationName, transitionProperty: propertyName } =
    /** @type {CSSAnimation & CSSTransition} */ (animation);
  if (!effect.target || !(animationName ?? propertyName)) return;
  fire(effect.target, animationName ? 'animationend' : 'transitionend', {
    animationName,
    propertyName,
    elapsedTime: Number(activeDuration) / 1000,
    pseudoElement: effect.pseudoElement ?? '',
  });
}
