// The items that stand for one element: a group, a control, or something that acts as a control.

import { isTag } from '../dom.js';
import { hintOf } from './clickables.js';
import {
  Item,
  adopt,
  areBrief,
  areFew,
  foldListItem,
  haveOwnText,
  operableIn,
  textIn,
  withoutEcho,
} from './items.js';
import { nameOf } from './names.js';
import { FIELD_ROLES } from './roles.js';
import { shownValue, statesOf, validationMessage } from './states.js';
import { setOf, squeeze } from './strings.js';
import { isVisible } from './visibility.js';

/** @typedef {import('./walk.js').Box} Box */
/** @typedef {import('./clickables.js').Sign} Sign */

const GROUPS = [
  'alert alertdialog article banner complementary contentinfo dialog log menu menubar navigation',
  'radiogroup status tablist tabpanel timer toolbar tooltip tree',
];
/** Roles that get a line whenever they hold something. */
export const ALWAYS_GROUPS = setOf(GROUPS.join(' '));
/** Roles that get a line only with a name. Every other wrapper is dropped. */
export const NAMED_GROUPS = setOf(
  'application feed figure form grid group img list region search table treegrid',
);

const SIGN_ROLES = {
  cursor: 'clickable',
  listener: 'clickable',
  drag: 'draggable',
  focus: 'focusable',
};
/** With more lines than this, something that only listens is a container. */
const MOST_CARD_ITEMS = 12;

/**
 * @param {Box} box
 * @param {string} role
 * @param {boolean} operable
 */
export function groupItem(box, role, operable) {
  const item = new Item(role, box);
  item.name = nameOf(box.element, role);
  item.states = statesOf(box.element, role);
  item.operable = operable;
  return item;
}

/**
 * @param {Box} box
 * @param {string} role
 */
export function controlItem(box, role) {
  const { element, tag } = box;
  const item = groupItem(box, role, true);
  item.isControl = true;
  if (tag !== 'input' && !FIELD_ROLES.has(role)) return item;
  item.value = shownValue(element, role);
  const placeholder = squeeze(element.getAttribute('placeholder') ?? '');
  if (!item.value && placeholder !== item.name) addDetail(item, box, 'placeholder', placeholder);
  const complaint = validationMessage(element);
  if (complaint) item.children.push(Object.assign(new Item('error', box), { value: complaint }));
  if (isTag(element, 'select')) addOptions(item, box, element);
  return item;
}

/**
 * The options of a drop-down are not drawn, so they get no refs: `select-option` takes labels.
 * @param {Item} item
 * @param {Box} box
 * @param {HTMLSelectElement} select
 */
function addOptions(item, box, select) {
  const isList = item.role === 'listbox';
  for (const element of select.options) {
    if (element.hidden || element.style.display === 'none') continue;
    const option = new Item('option', { ...box, element });
    option.name = squeeze(element.ariaLabel || element.label);
    option.operable = isList;
    if (isList) option.states = statesOf(element, 'option');
    else if (element.disabled) option.states = ['disabled'];
    if (option.name) item.children.push(option);
  }
}

/**
 * @param {Item} item
 * @param {Box} box
 * @param {string} role
 * @param {string} value
 */
export function addDetail(item, box, role, value) {
  if (value) item.children.push(Object.assign(new Item(role, box), { value, detail: true }));
}

/**
 * @param {Box} box
 * @param {string} role
 * @param {Sign} sign
 * @param {Item[]} inside
 * @returns {Item[]} A role-less control named by its text, or just `inside` for a mere container.
 */
export function clickableItems(box, role, sign, inside) {
  // To Chromium an anchor that listens is a link, even without an address.
  const shownRole = box.tag === 'a' ? 'link' : role === 'img' ? role : SIGN_ROLES[sign];
  const item = groupItem(box, shownRole, true);
  if (isContainer(box, sign, item.name, inside)) {
    return role === 'listitem' ? foldListItem(new Item(role, box), inside) : inside;
  }
  const hasHeading = inside.some(each => each.role === 'heading');
  if (!item.name && !hasHeading && areBrief(inside)) {
    item.name = textIn(inside);
    item.children = operableIn(inside);
  } else {
    item.name ||= textIn(inside.filter(each => !each.operable).slice(0, 1)).slice(0, 100);
    adopt(item, hasHeading ? inside : withoutEcho(inside, item.name));
  }
  if (!item.name && !inside.length) addDetail(item, box, 'hint', hintOf(box.element));
  return [item];
}

/**
 * @param {Box} box
 * @param {Sign} sign
 * @param {string} name
 * @param {Item[]} inside
 */
function isContainer({ element, tag }, sign, name, inside) {
  if (!inside.length) return !isVisible(element) || (sign === 'focus' && !name);
  if (!haveOwnText(inside) && (!name || inside.some(each => each.name === name))) return true;
  if (sign === 'cursor' || sign === 'drag') return false;
  const isPart = (/** @type {Item} */ each) =>
    ALWAYS_GROUPS.has(each.role) || each.states?.includes('level=1');
  return tag === 'form' || tag === 'pre' || !areFew(inside, MOST_CARD_ITEMS) || inside.some(isPart);
}
