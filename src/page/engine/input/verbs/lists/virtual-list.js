// Long lists that draw only the options that are in view.

import { flatClosest } from '../../../dom.js';
import { scrollBox } from '../../aim/scrollers.js';
import { allowTime } from '../../steps.js';
import { optionNamed } from './options.js';
import { shownOptions } from './popup.js';

const MOST_PAGES = 100;

/**
 * @param {Element[]} options
 * @returns {Element | null} The box that scrolls them, if it has room for many more.
 */
export function virtualBox(options) {
  if (!options.length) return null;
  const box = flatClosest(
    options[0],
    link => link.clientHeight > 0 && link.scrollHeight > link.clientHeight * 1.5,
  );
  if (!box || box.matches('html,body')) return null;
  const { top } = options[0].getBoundingClientRect();
  const { bottom } = options[options.length - 1].getBoundingClientRect();
  return box.scrollHeight - (bottom - top) > box.clientHeight / 2 ? box : null;
}

/**
 * @param {import('../../../call.js').Call} call
 * @param {Element} list
 * @param {Element} box
 * @param {string} name
 * @returns {Promise<Element | undefined>}
 */
export async function scrollToOption(call, list, box, name) {
  for (let page = 0; page < MOST_PAGES && page * box.clientHeight < box.scrollHeight; page++) {
    await allowTime(call, 0);
    scrollBox(box, { top: page * box.clientHeight });
    // The list hears of the scroll in one frame, and may draw in the next.
    await call.frame();
    await call.frame();
    const found = optionNamed(shownOptions(list), name);
    if (found) return found;
  }
  return undefined;
}
