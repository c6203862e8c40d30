// Choosing from a list that the page draws itself, as a person would: open it, look for the
// option by typing or scrolling, click it, and close the list.

import { PageError } from '../../../errors.js';
import { isTransparent } from '../../../see/ink.js';
import { roleOf } from '../../../see/roles.js';
import { squeeze } from '../../../see/strings.js';
import { keepsMoving } from '../../aim/obstacles.js';
import { aimAtEnabled } from '../../aim/ready.js';
import { wrapperOf } from '../../aim/spot.js';
import { closest, isEditable, isTextControl } from '../../elements.js';
import { holdsWithin, whenReady } from '../../steps.js';
import { rejected, takeFocus } from '../field.js';
import { clickAt } from '../point.js';
import { overwrite } from '../text.js';
import { labelOf, noSuchOption, optionNamed } from './options.js';
import { closePopup, isExpanded, popupAround, shownOptions, staysOpen, textsIn } from './popup.js';
import { scrollToOption, virtualBox } from './virtual-list.js';

/** @typedef {import('../../../call.js').Call} Call */

/** A list that can be searched may show nothing until it is. */
const OPENING_MS = 200;
const SEARCH_MS = 600;
/** How far above its input a list draws what has been chosen. */
const TAGS_DEPTH = 2;

/**
 * @param {Call} call
 * @param {Element} list
 * @param {Point} point
 * @param {OptionName[]} names
 * @returns {Promise<Notes>}
 */
export async function clickOptions(call, list, point, names) {
  const isStanding = roleOf(list) === 'listbox';
  let isOpen = isStanding || isExpanded(list);
  const displayed = isOpen ? [] : textsShownBy(list);
  let popup = null;
  for (const [at, name] of names.entries()) {
    if (!isOpen) {
      await clickAt(call, list, at ? await whenReady(call, () => aimAtEnabled(call, list)) : point);
    }
    const { option, spot } = await reach(call, list, name).catch(async cause => {
      const [shown] = cause instanceof PageError && !isStanding ? shownOptions(list) : [];
      const open = shown && popupAround(list, shown);
      if (open) await closePopup(call, list, open);
      throw cause;
    });
    popup = isStanding ? null : popupAround(list, option);
    // A click would take the choice back.
    if (isChosen(option, displayed)) isOpen = true;
    else {
      await clickAt(call, option, spot);
      isOpen = isStanding || (await staysOpen(call, list, popup));
    }
  }
  return isOpen && popup ? closePopup(call, list, popup) : [];
}

/**
 * Most lists that can be searched drop the search when they are left without a choice.
 * @param {Call} call
 * @param {Element} list It has just been given `text`.
 * @param {string} text
 * @returns {Promise<Notes>}
 */
export async function acceptSuggestion(call, list, text) {
  if (!(await holdsWithin(call, () => isExpanded(list), OPENING_MS))) return [];
  const isOffered = () => optionNamed(shownOptions(list), text) !== undefined;
  if (!(await holdsWithin(call, isOffered, SEARCH_MS))) return [];
  return clickOptions(call, list, await whenReady(call, () => aimAtEnabled(call, list)), [text]);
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
  const searches = field && typeof name === 'string' && !optionNamed(offered, name);
  const earlierText = field?.value ?? '';
  if (searches) {
    await takeFocus(field);
    await overwrite(call, field, name);
  }
  let hasScrolled = false;
  try {
    return await whenReady(call, async () => {
      const shown = shownOptions(list);
      const box = searches ? null : virtualBox(shown);
      let option = optionNamed(shown, name);
      if (box && typeof name === 'number') {
        throw rejected(
          list,
          'draws only some of its options, so they cannot be counted',
          'give a label',
        );
      }
      if (box && !option && !hasScrolled) {
        hasScrolled = true;
        option = await scrollToOption(call, list, box, String(name));
      }
      if (!option) throw noSuchOption(list, offered.length ? offered : shown, name);
      // A popup is put in place unseen, and only then starts to slide in.
      if (isTransparent(option)) throw keepsMoving(option);
      return { option, spot: await aimAtEnabled(call, option) };
    });
  } catch (cause) {
    if (searches && cause instanceof PageError) await overwrite(call, field, earlierText);
    throw cause;
  }
}

/** @param {Element} list Closed. */
function textsShownBy(list) {
  const value = isTextControl(list) ? list.value : '';
  const face = isTextControl(list) ? wrapperOf(list, TAGS_DEPTH) : list;
  const parts = face ? [face, ...textsIn(face)] : [];
  return [value, ...parts.map(part => part.textContent)].map(text => squeeze(text));
}

/**
 * @param {Element} option
 * @param {string[]} displayed What its list showed while it was closed.
 */
function isChosen(option, displayed) {
  if (option.ariaChecked === 'true') return true;
  // An option without a role has only its class to tell.
  const isMarked = option.hasAttribute('role')
    ? option.ariaSelected === 'true'
    : option.matches('[class*=selected i],[class*=selected i] > *');
  // In many lists of one choice, the mark only follows the arrow keys.
  const takesSeveral = closest(option, '[aria-multiselectable=true]') !== null;
  return isMarked && (takesSeveral || displayed.includes(labelOf(option)));
}
