// Check boxes, radio buttons and lists, the browser's own and those that pages draw themselves.

import { nextTask } from '../../call.js';
import { flatClosest, isTag } from '../../dom.js';
import { NotReady } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { nameOf } from '../../see/names.js';
import { CHECKABLE_ROLES, roleOf } from '../../see/roles.js';
import { checkedState } from '../../see/states.js';
import { clip, fold, squeeze } from '../../see/strings.js';
import { isVisible } from '../../see/visibility.js';
import { aimAtEnabled, whenReady } from '../aim/ready.js';
import { everywhere, rootOf, within } from '../elements.js';
import { chooseOptions } from '../keyboard/widgets.js';
import { controlOf, rejected, takeFocus } from './field.js';
import { clickAt } from './point.js';

/** @typedef {import('../../call.js').Call} Call */

const MOST_LISTED = 20;
const TOGGLES = '[type=checkbox i],[type=radio i],[aria-checked],[aria-pressed]';
/** How long a page may take to show the new state, as when it first asks its server. */
const CONFIRMATION_MS = 1000;

/** @param {Element} element */
export function isToggle(element) {
  return CHECKABLE_ROLES.has(roleOf(element)) || element.matches(TOGGLES);
}

/** @param {Element} toggle */
function stateOf(toggle) {
  return toggle.ariaPressed === null ? checkedState(toggle) : toggle.ariaPressed === 'true';
}

/**
 * @param {Call} call
 * @param {Element} named
 * @param {boolean} checked
 * @returns {Promise<PreparedAction<Element>>}
 */
export async function prepareCheck(call, named, checked) {
  const toggle = flatClosest(named, isToggle) ?? controlOf(named, TOGGLES);
  if (!isToggle(toggle)) {
    throw rejected(named, 'is not a check box, radio button or switch', 'use `click`');
  }
  const word = checked ? 'checked' : 'unchecked';
  if (stateOf(toggle) === checked)
    return { target: toggle, perform: async () => [[`already ${word}`]] };
  if (!checked && /radio/.test(roleOf(toggle))) {
    throw rejected(toggle, 'cannot be unchecked', 'check another button of its group');
  }
  const point = await aimAtEnabled(call, toggle);
  const confirm = () => {
    if (!toggle.isConnected || stateOf(toggle) === checked) return;
    const parts = [describe(toggle), ` was clicked, but did not become ${word}`];
    throw new NotReady('rejected', parts, 'take a snapshot to see what the page did instead');
  };
  const perform = async () => {
    const wasMixed = stateOf(toggle) === 'mixed';
    await clickAt(call, toggle, point);
    await nextTask();
    // One click takes a mixed box to whichever state its page prefers.
    if (wasMixed && stateOf(toggle) === !checked) {
      await clickAt(call, toggle, await whenReady(call, () => aimAtEnabled(call, toggle)));
    }
    await whenReady(call, confirm, CONFIRMATION_MS);
    return [];
  };
  return { target: toggle, perform };
}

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
  const list = opensList ? named : controlOf(named, 'select,[role=combobox],[role=listbox]');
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

/**
 * @param {Call} call
 * @param {Element} list
 * @param {Point} point
 * @param {OptionName[]} names
 * @returns {Promise<Notes>}
 */
async function clickOptions(call, list, point, names) {
  for (const [at, name] of names.entries()) {
    if (roleOf(list) !== 'listbox' && list.ariaExpanded !== 'true') {
      await clickAt(call, list, at ? await whenReady(call, () => aimAtEnabled(call, list)) : point);
    }
    const { option, spot } = await whenReady(call, async () => {
      const option = findOption(list, shownOptions(list), name);
      return { option, spot: await aimAtEnabled(call, option) };
    });
    const wouldDeselect =
      option.ariaSelected === 'true' && option.closest('[aria-multiselectable=true]');
    if (!wouldDeselect) await clickAt(call, option, spot);
    await nextTask();
  }
  return [];
}

/** @param {Element} list */
function shownOptions(list) {
  const selector = '[role=option],[role^=menuitem]';
  const ids = `${list.getAttribute('aria-controls')} ${list.getAttribute('aria-owns')}`.split(' ');
  const owners = [list, ...ids.flatMap(id => rootOf(list).getElementById(id) ?? [])];
  const own = [...new Set(owners.flatMap(owner => within(owner, selector)))].filter(isVisible);
  if (own.length) return own;
  // A list that does not say where its popup is has the one that is open. A standing list box is
  // a control of its own.
  return everywhere(selector).filter(option => isVisible(option) && isInPopup(option));
}

/** @param {Element} option */
function isInPopup(option) {
  return flatClosest(option, link => /fixed|absolute/.test(getComputedStyle(link).position));
}

/** @param {Element} option */
function labelOf(option) {
  return squeeze(isTag(option, 'option') ? option.label : nameOf(option) || option.textContent);
}

/**
 * @template {Element} Option
 * @param {Element} list
 * @param {Option[]} options
 * @param {OptionName} name
 * @returns {Option}
 */
export function findOption(list, options, name) {
  const found = typeof name === 'number' ? options.slice(name, name + 1) : matching(options, name);
  if (found.length) return found[0];
  const labels = options
    .slice(0, MOST_LISTED)
    .map(option => ({ quote: clip(labelOf(option), 40) }));
  const rest = options.length > MOST_LISTED ? ` and ${options.length - MOST_LISTED} more` : '';
  throw new NotReady(
    'not_found',
    [
      describe(list),
      ' has no option ',
      typeof name === 'number' ? `at index ${name}` : { quote: name },
      options.length ? '; it has ' : '; it shows none',
      ...labels.flatMap((label, at) => (at ? [', ', label] : [label])),
      rest,
    ],
    'give the label or value of one of its options',
  );
}

/**
 * @template {Element} Option
 * @param {Option[]} options
 * @param {string} name
 * @returns {Option[]} Enabled ones first. A label beats a value, since labels are what is seen.
 */
function matching(options, name) {
  /** @type {((option: Element) => boolean)[]} */
  const readings = [
    option => labelOf(option) === squeeze(name),
    option => (Reflect.get(option, 'value') ?? option.getAttribute('data-value')) === name,
    option => fold(labelOf(option)) === fold(name),
  ];
  const found = readings.map(test => options.filter(test)).find(matches => matches.length) ?? [];
  return found.sort((a, b) => Number(a.matches(':disabled')) - Number(b.matches(':disabled')));
}
