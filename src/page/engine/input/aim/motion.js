// Whether an element is holding still. A frame is only waited for when something may be moving it.

import { ancestry, rootOf } from '../elements.js';
import { fire } from '../events.js';
import { placement } from './geometry.js';

/** @typedef {import('../../call.js').Call} Call */

const MOVES_ITSELF = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|offset[A-Z])/;
const MOVES_OTHERS = /^(margin|padding|flex|grid|gap|fontSize|(min|max)?(width|height))/i;
/** Longer animations are timers in disguise, such as the bar that counts down a toast. */
const LONGEST_SKIPPED_MS = 1500;

/**
 * @param {Call} call
 * @param {Element} element
 * @returns {Promise<boolean>}
 */
export async function isStill(call, element) {
  if (document.hidden) return true;
  const chain = ancestry(element);
  const movers = runningAnimations(chain).filter(animation => mayMove(animation, chain));
  // An animation's first frame shows no movement yet.
  if (movers.some(animation => animation.pending)) return false;
  if (!movers.length && !chain.some(isPlacedByScript)) return true;
  const before = placement(element);
  await call.frame();
  return placement(element) === before;
}

/**
 * A hidden tab draws no frames, so its transitions stay at their start and never report their
 * end. This takes them there: a menu that fades in is then visible, and one that fades out goes.
 * @param {Element} near
 */
export function skipAnimations(near) {
  if (!document.hidden) return;
  for (const animation of runningAnimations(ancestry(near))) {
    const { endTime } = /** @type {KeyframeEffect} */ (animation.effect).getComputedTiming();
    if (Number(endTime) <= LONGEST_SKIPPED_MS) finishUnseen(animation);
  }
}

/** @param {Animation} animation In a hidden tab, where its end event would wait for a frame. */
export function finishUnseen(animation) {
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const { activeDuration } = effect.getComputedTiming();
  animation.finish();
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

/**
 * @param {Element[]} chain
 * @returns {Animation[]} Those that will end. A button that pulses for ever can still be clicked.
 */
function runningAnimations(chain) {
  return [...new Set(chain.map(rootOf))]
    .flatMap(root => root.getAnimations?.() ?? [])
    .filter(({ playState, playbackRate, effect }) => {
      const end = effect?.getComputedTiming().endTime;
      return playState === 'running' && playbackRate !== 0 && Number.isFinite(end);
    });
}

/**
 * @param {Animation} animation
 * @param {Element[]} chain
 */
function mayMove(animation, chain) {
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const carries = !effect.pseudoElement && chain.some(link => link === effect.target);
  return effect
    .getKeyframes()
    .flatMap(Object.keys)
    .some(property => MOVES_OTHERS.test(property) || (carries && MOVES_ITSELF.test(property)));
}

/**
 * Animation libraries write the position into the `style` attribute, frame by frame.
 * @param {Element} element
 */
function isPlacedByScript(element) {
  const style = element.getAttribute('style');
  return style !== null && /(^|[\s;])(transform|translate|left|right|top|bottom)\s*:/.test(style);
}
