// The mouse and keyboard of this host: real ones where it has them, DOM events elsewhere.

import { domKeyboard } from './keyboard/dom-keyboard.js';
import { chordStrokes } from './keyboard/keys.js';
import { showHover } from './mouse/css-hover.js';
import { DomMouse } from './mouse/dom-mouse.js';
import { realKeyboard, realMouse } from './real-devices.js';

/** @typedef {import('../call.js').Call} Call */

/** @type {Guard} */
export const anywhere = () => true;

/**
 * @param {Call} call
 * @param {'looks' | 'reach'} [hoverPurpose]
 * @returns {Mouse}
 */
export function mouseFor(call, hoverPurpose = 'reach') {
  if (call.abilities.realInput) return realMouse(call);
  return new DomMouse(chain => showHover(call, chain, hoverPurpose));
}

/**
 * @param {Call} call
 * @returns {Keyboard}
 */
export function keyboardFor(call) {
  return call.abilities.realInput ? realKeyboard(call) : domKeyboard;
}

/**
 * @param {Call} call
 * @param {string} key For whatever has the focus.
 */
export function pressKey(call, key) {
  return keyboardFor(call).send(chordStrokes({ modifiers: [], key }), anywhere);
}
