// Choosing from a list that the page draws itself, as a person would: open it, look for the
// option by typing or scrolling, click it, and close the list.

import { flatClosest } from '../../../dom.js';
import { PageError } from '../../../errors.js';
import { roleOf } from '../../../see/roles.js';
import { aimAtEnabled, holdsWithin, whenReady } from '../../aim/ready.js';
import { PAGE_SHARE, ScrollPositions, scrollRange } from '../../aim/scrollers.js';
import { closest, isEditable, isTextControl } from '../../elements.js';
import { takeFocus } from '../field.js';
import { clickAt } from '../point.js';
import { overwrite } from '../text.js';
import { noSuchOption, optionNamed } from './options.js';
import { closePopup, popupAround, shownOptions, staysOpen } from './popup.js';

/** @typedef {import('../../../call.js').Call} Call */

/** A list that can be searched may show nothing until it is. */
const OPENING_MS = 200;
const MOST_PAGES = 100;

/**
 * @param {Call} call
 * @param {Element} list
 * @param {Point} point
 * @param {OptionName[]} names
 * @returns {Promise<Notes>}
 */
export async function clickOptions(call, list, point, names) {
  const isStanding = roleOf(list) === 'listbox';
  let isOpen = isStanding || list.ariaExpanded === 'true';
  let popup = null;
  for (const [at, name] of names.entries()) {
    if (!isOpen) {
      await clickAt(call, list, at ? await whenReady(call, () => aimAtEnabled(call, list)) : point);
    }
    const { option, spot } = await reach(call, list, name);
    popup = isStanding ? null : popupAround(list, option);
    if (!wouldDeselect(option)) await clickAt(call, option, spot);
    isOpen = isStanding || (await staysOpen(call, list, popup));
  }
  return isOpen && popup ? closePopup(call, list, popup) : [];
}

/**
 * @param {Call} call
 * @param {Element} list Open, or opening.
 * @param {OptionName} name
 * @returns {Promise<{ option: Element, spot: Point }>}
 */
async function reach(call, list, name) {
  const field = isTextControl(list) && isEditable(list) ? list : null;
  await holdsWithin(call, () => shownOptions(list).length > 0, OPENING_MS);
  const offered = shownOptions(list);
  const earlierText = field?.value ?? '';
  const isSought = typeof name === 'string' && !optionNamed(offered, name);
  if (isSought && field) {
    await takeFocus(field);
    await overwrite(call, field, name);
  }
  let mayScroll = isSought && !field;
  try {
    return await whenReady(call, async () => {
      if (mayScroll && shownOptions(list).length) {
        mayScroll = false;
        await scrollThrough(call, list, name);
      }
      const shown = shownOptions(list);
      const option = optionNamed(shown, name);
      if (!option) throw noSuchOption(list, isSought && offered.length ? offered : shown, name);
      return { option, spot: await aimAtEnabled(call, option) };
    });
  } catch (cause) {
    if (cause instanceof PageError && isSought && field) await overwrite(call, field, earlierText);
    throw cause;
  }
}

/**
 * A long list draws only the options that are in view.
 * @param {Call} call
 * @param {Element} list
 * @param {OptionName} name
 */
async function scrollThrough(call, list, name) {
  const options = shownOptions(list);
  const box = flatClosest(
    options[0],
    link => scrollRange(link, 'y') > link.clientHeight / 2 && link.clientHeight > 0,
  );
  const drawn = options.length * options[0].getBoundingClientRect().height;
  if (!box || box === box.ownerDocument.scrollingElement || drawn > box.scrollHeight * PAGE_SHARE)
    return;
  for (let page = 0; page < MOST_PAGES && !optionNamed(shownOptions(list), name); page++) {
    const top = page * box.clientHeight;
    if (top >= box.scrollHeight) return;
    const positions = new ScrollPositions(box);
    box.scrollTo({ top, behavior: 'instant' });
    positions.announce();
    // The list hears of the scroll in one frame, and may draw in the next.
    await call.frame();
    await call.frame();
  }
}

/** @param {Element} option */
function wouldDeselect(option) {
  if (option.ariaChecked === 'true') return roleOf(option) !== 'menuitemradio';
  if (option.ariaSelected === 'true')
    return closest(option, '[aria-multiselectable=true]') !== null;
  // An option without a role has only its class to tell.
  return (
    !option.hasAttribute('role') && option.matches('[class*=selected i],[class*=selected i] > *')
  );
}
