// `select-option`: finding the list, and choosing in the browser's own.

import { nextTask } from '../../../call.js';
import { isTag } from '../../../dom.js';
import { NotReady } from '../../../errors.js';
import { roleOf } from '../../../see/roles.js';
import { isVisible } from '../../../see/visibility.js';
import { aimAtEnabled } from '../../aim/ready.js';
import { chooseOptions } from '../../keyboard/widgets.js';
import { controlOf, rejected, takeFocus } from '../field.js';
import { clickOptions } from './drawn-list.js';
import { findOption, labelOf } from './options.js';

/** @typedef {import('../../../call.js').Call} Call */

/** @param {Element} element */
export function isList(element) {
  return isTag(element, 'select') || /^(combobox|listbox)$/.test(roleOf(element));
}

/**
 * @param {Call} call
 * @param {Element} named
 * @param {OptionName[]} names
 * @returns {Promise<PreparedAction<Element>>}
 */
export async function prepareSelect(call, named, names) {
  const opensList = isList(named) || named.hasAttribute('aria-haspopup');
  const list = asDrawn(
    opensList ? named : controlOf(named, 'select,[role=combobox],[role=listbox]'),
  );
  if (!opensList && !isList(list)) {
    throw rejected(named, 'is not a list', 'click it, and then click the option that appears');
  }
  if (!isTag(list, 'select')) {
    const point = await aimAtEnabled(call, list);
    return { target: list, perform: () => clickOptions(call, list, point, names) };
  }
  if (names.length > 1 && !list.multiple) throw rejected(list, 'takes one option', 'give only one');
  const options = [...list.options];
  return prepareOptions(
    call,
    list,
    names.map(name => findOption(list, options, name)),
  );
}

/**
 * @param {Element} list
 * @returns {Element} Itself, or the widget that a page has put right after its hidden `<select>`.
 */
function asDrawn(list) {
  const next = list.nextElementSibling;
  if (!next || !isTag(list, 'select') || isVisible(list)) return list;
  const widget = controlOf(next, '[role=combobox]');
  return widget.role === 'combobox' && isVisible(widget) ? widget : list;
}

/**
 * @param {Call} call
 * @param {HTMLSelectElement} list
 * @param {HTMLOptionElement[]} chosen
 * @returns {Promise<PreparedAction<Element>>}
 */
export async function prepareOptions(call, list, chosen) {
  await aimAtEnabled(call, list);
  const barred = chosen.find(option => option.matches(':disabled') || !isVisible(option));
  if (barred) {
    const parts = ['the option ', { quote: labelOf(barred) }, ' is disabled or hidden'];
    throw new NotReady('disabled', parts, 'choose another');
  }
  const perform = async () => {
    await takeFocus(list);
    const before = list.value;
    chooseOptions(list, chosen);
    await nextTask();
    const undone = chosen.some(option => option.isConnected && !option.selected);
    // A menu of commands goes back to its prompt by design; the reply shows what it did.
    if (undone && before)
      throw rejected(list, 'went back to its earlier choice', 'take a snapshot');
    return undone ? [['the list went back to its earlier choice']] : [];
  };
  return { target: list, perform };
}
