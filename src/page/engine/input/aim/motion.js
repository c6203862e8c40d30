// Whether an element is holding still. A frame is only waited for when something may be moving it.

import { ancestry, rootOf } from '../elements.js';
import { fire } from '../events.js';
import { placement } from './geometry.js';

/** @typedef {import('../../call.js').Call} Call */

const MOVES_ITSELF = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|offset[A-Z])/;
const MOVES_OTHERS = /^(margin|padding|flex|grid|gap|fontSize|(min|max)?(width|height))/i;
/** Longer animations are scenery or timers in disguise, such as the bar that counts down a toast. */
const LONGEST_MS = 2500;

/**
 * @param {Call} call
 * @param {Element} element
 * @returns {Promise<boolean>}
 */
export async function isStill(call, element) {
  if (document.hidden) return true;
  const chain = ancestry(element);
  const animations = runningAnimations(chain);
  if (animations.some(animation => carries(animation, chain))) return false;
  const pushers = animations.filter(animation => animates(animation, MOVES_OTHERS));
  // An animation's first frame shows no movement yet.
  if (pushers.some(animation => animation.pending)) return false;
  if (!pushers.length && !chain.some(isPlacedByScript)) return true;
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

/**
 * @param {Element[]} chain
 * @returns {Animation[]} Those that end soon. A button that pulses for ever can still be clicked.
 */
function runningAnimations(chain) {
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
 * @param {Animation} animation
 * @param {Element[]} chain
 */
function carries(animation, chain) {
  const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
  return !pseudoElement && chain.some(link => link === target) && animates(animation, MOVES_ITSELF);
}

/**
 * @param {Animation} animation
 * @param {RegExp} properties
 */
function animates(animation, properties) {
  const keyframes = /** @type {KeyframeEffect} */ (animation.effect).getKeyframes();
  return keyframes.flatMap(Object.keys).some(property => properties.test(property));
}

/**
 * Animation libraries write the position into the `style` attribute, frame by frame.
 * @param {Element} element
 */
function isPlacedByScript(element) {
  const style = element.getAttribute('style');
  return style !== null && /(^|[\s;])(transform|translate|left|right|top|bottom)\s*:/.test(style);
}
