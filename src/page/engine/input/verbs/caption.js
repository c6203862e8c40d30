// Many forms put a field's caption beside it without tying the two together.

import { flatParent, isTag } from '../../dom.js';
import { labelledBy, labelsOf } from '../../see/labels.js';
import { visibleText } from '../../see/text.js';
import { isShown } from '../../see/visibility.js';
import { CHECKABLES, FIELDS, within } from '../elements.js';

const CAPTIONED = `${FIELDS},[role=combobox],${CHECKABLES}`;
const MOST_LEVELS = 2;

/**
 * @param {Element} caption Neither a field nor tied to one.
 * @returns {Element | null} The field that a person would take it for, if nothing leaves doubt.
 */
export function fieldBeside(caption) {
  const label = caption.closest('label');
  const field = (label && fieldAfter(label)) ?? onlyFieldAround(label ?? caption);
  if (!field || field.hasAttribute('aria-label')) return null;
  return labelsOf(field).length || labelledBy(field).length ? null : field;
}

/** @param {Element} label One of several that take turns with their fields in one parent. */
function fieldAfter(label) {
  let next = label.nextElementSibling;
  while (isTag(next, 'br')) next = next.nextElementSibling;
  // Where fields come first, the next one is another label's.
  const first = label.parentElement?.querySelector(`label, ${CAPTIONED}`);
  if (!next || !isTag(first, 'label') || next.querySelector('label')) return null;
  const fields = next.matches(CAPTIONED) ? [next] : fieldsIn(next);
  return fields.length === 1 && !fields[0].matches(CHECKABLES) ? fields[0] : null;
}

/** @param {Element} caption The only label of the box around both, or all of its other text. */
function onlyFieldAround(caption) {
  let box = flatParent(caption);
  for (let level = 0; box && level < MOST_LEVELS; level++, box = flatParent(box)) {
    const fields = fieldsIn(box);
    if (!fields.length) continue;
    const told = [caption, ...fields].map(part => visibleText(part));
    const isAlone = isTag(caption, 'label')
      ? box.querySelectorAll('label').length === 1
      : !told.reduce((rest, text) => rest.replace(text.trim(), ''), visibleText(box)).trim();
    return isAlone && fields.length === 1 ? fields[0] : null;
  }
  return null;
}

/** @param {Element} box */
function fieldsIn(box) {
  return within(box, CAPTIONED).filter(isShown);
}
