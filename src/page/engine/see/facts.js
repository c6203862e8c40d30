// The `get` method: one fact about an element.

import { frameDocument, isTag, ownerFrame } from '../dom.js';
import { NotReady, PageError } from '../errors.js';
import { describe } from './describe.js';
import { inOnePass } from './pass.js';
import { CHECKABLE_ROLES, FIELD_ROLES, roleOf } from './roles.js';
import { isSecretField } from './secrets.js';
import { checkedState, isDisabled, valueOf } from './states.js';
import { squeeze } from './strings.js';
import { isMalformedSelector, resolveAll, resolveTarget } from './targets.js';
import { visibleText } from './text.js';
import { isShown } from './visibility.js';

const USUAL_STYLES = [
  'display position width height margin padding color background-color border border-radius',
  'font-family font-size font-weight line-height opacity visibility overflow z-index cursor',
];

/** @type {Record<string, (element: Element, names: string[]) => unknown>} */
const FACTS = {
  text: textOf,
  html: htmlOf,
  value: fieldValue,
  attr: (element, [name]) =>
    element.getAttribute(name) ?? refuse(element, ' has no attribute ', { quote: name }),
  box: boxOf,
  styles: stylesOf,
  enabled: element => !isDisabled(element),
  checked: element =>
    CHECKABLE_ROLES.has(roleOf(element))
      ? checkedState(element) === true
      : refuse(element, ' cannot be checked'),
};

/**
 * @param {import('../call.js').Call} _call
 * @param {{ fact: string, target: Target, names: string[] }} args
 */
export function get(_call, { fact, target, names }) {
  return inOnePass(() => {
    if (fact === 'count' || fact === 'visible') {
      const matches = resolveAll(target);
      return {
        value: fact === 'count' ? matches.length : matches.some(isShown),
        malformed: !matches.length && isMalformedSelector(target),
      };
    }
    const isOfField = fact === 'value' || fact === 'checked';
    const element = resolveLoosely(target, isOfField);
    return { value: FACTS[fact](element, names) };
  });
}

/**
 * @param {Target} target
 * @param {boolean} isOfField
 */
function resolveLoosely(target, isOfField) {
  try {
    return resolveTarget(target, { prefer: isOfField ? 'field' : 'any' });
  } catch (cause) {
    if (!(cause instanceof NotReady) || cause.code !== 'not_visible') throw cause;
    return resolveTarget(target, { prefer: 'any' });
  }
}

/**
 * @param {Element} element
 * @param {MessagePart[]} parts
 * @returns {never}
 */
function refuse(element, ...parts) {
  throw new PageError(
    'rejected',
    [describe(element), ...parts],
    'see what it holds with `get html`',
  );
}

/** @param {Element} element A hidden one was named on purpose, so its text is given even so. */
function textOf(element) {
  const isField = element.matches('input, textarea') && FIELD_ROLES.has(roleOf(element));
  if (isField)
    return isSecretField(element)
      ? refuse(element, ' holds a secret, which only `get value` gives')
      : fieldValue(element);
  return visibleText(element) || (isShown(element) ? '' : squeeze(element.textContent));
}

/** @param {Element} element */
function htmlOf(element) {
  const root = frameDocument(element)?.documentElement ?? element;
  // Frameworks copy what is typed into the `value` attribute.
  const secrets = [root, ...root.querySelectorAll('input[value]')].filter(isSecretField);
  const html = root.matches('input, img')
    ? root.outerHTML
    : root.innerHTML || (root.shadowRoot?.innerHTML ?? '');
  return secrets.reduce(
    (text, { outerHTML }) =>
      text.replaceAll(outerHTML, () => outerHTML.replace(/ value="[^"]+"/, ' value="***"')),
    html,
  );
}

/** @param {Element} element */
function fieldValue(element) {
  const role = roleOf(element);
  if (isTag(element, 'select'))
    return [...element.selectedOptions].map(({ value }) => value).join(',');
  if (isTag(element, 'input') && element.type !== 'file') return element.value;
  if (isTag(element, 'output') || isTag(element, 'option')) return element.value;
  const holdsValue =
    FIELD_ROLES.has(role) || element.matches('input, progress, meter, [aria-valuenow]');
  if (!holdsValue)
    throw new PageError('rejected', [describe(element), ' is not a field'], 'use `get text`');
  return valueOf(element, role) || visibleText(element);
}

/**
 * @param {Element} element
 * @returns {Record<string, number>} In CSS pixels from the top left of the tab's viewport.
 */
function boxOf(element) {
  const { width, height, ...corner } = element.getBoundingClientRect().toJSON();
  for (let frame = ownerFrame(element); frame; frame = ownerFrame(frame)) {
    const { x, y } = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    corner.x += x + frame.clientLeft + parseFloat(paddingLeft);
    corner.y += y + frame.clientTop + parseFloat(paddingTop);
  }
  const round = (/** @type {number} */ length) => Math.round(length * 100) / 100;
  return { x: round(corner.x), y: round(corner.y), width: round(width), height: round(height) };
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
function stylesOf(element, names) {
  const style = getComputedStyle(element);
  const wanted = names.length ? names : USUAL_STYLES.join(' ').split(' ');
  return Object.fromEntries(
    wanted.map(written => {
      const name = written.startsWith('--')
        ? written
        : written.replace(/[A-Z]/g, '-$&').toLowerCase();
      if (!CSS.supports(name, 'inherit')) {
        throw new PageError(
          'usage',
          [{ quote: written }, ' is not a CSS property'],
          'give none to see the usual ones',
        );
      }
      return [name, style.getPropertyValue(name)];
    }),
  );
}
