// Whether an element is holding still. A frame is only waited for when something may be moving it.

import { runningAnimations } from '../animations.js';
import { ancestry } from '../elements.js';
import { placement } from './geometry.js';

/** @typedef {import('../../call.js').Call} Call */

const MOVES_ITSELF = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|offset[A-Z])/;
const MOVES_OTHERS = /^(margin|padding|flex|grid|gap|fontSize|(min|max)?(width|height))/i;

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
