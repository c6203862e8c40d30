// The option that a label, a value or a position names.

import { isTag } from '../../../dom.js';
import { NotReady } from '../../../errors.js';
import { describe } from '../../../see/describe.js';
import { nameOf } from '../../../see/names.js';
import { clip, fold, squeeze } from '../../../see/strings.js';

const MOST_LISTED = 20;

/** @param {Element} option */
export function labelOf(option) {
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
  const found = optionNamed(options, name);
  if (found) return found;
  throw noSuchOption(list, options, name);
}

/** @type {(list: Element, options: Element[], name: OptionName) => NotReady} */
export function noSuchOption(list, options, name) {
  const labels = options
    .slice(0, MOST_LISTED)
    .map(option => ({ quote: clip(labelOf(option), 40) }));
  const rest = options.length > MOST_LISTED ? ` and ${options.length - MOST_LISTED} more` : '';
  return new NotReady(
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
 * @param {OptionName} name
 * @returns {Option | undefined} An enabled one if possible. A label beats a value, since labels are what is seen.
 */
export function optionNamed(options, name) {
  if (typeof name === 'number') return options[name];
  /** @type {((option: Element) => boolean)[]} */
  const readings = [
    option => labelOf(option) === squeeze(name),
    option => (Reflect.get(option, 'value') ?? option.getAttribute('data-value')) === name,
    option => fold(labelOf(option)) === fold(name),
  ];
  const found = readings.map(test => options.filter(test)).find(matches => matches.length) ?? [];
  if (found.length) return found.find(option => !option.matches(':disabled')) ?? found[0];
  // An icon or a second line of detail is part of an option's name, but not of what it is called.
  const titled = options.filter(option => fold(firstLineOf(option)) === fold(name));
  return titled.length === 1 ? titled[0] : undefined;
}

/** @param {Element} option */
function firstLineOf(option) {
  const { innerText = '' } = /** @type {HTMLElement} */ (option);
  return innerText.trim().split('\n', 1)[0];
}
