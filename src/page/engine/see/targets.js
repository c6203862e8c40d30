// From the way a caller names an element to that one element, or to the reason why there is none.

import { allRoots, flatClosest, isTag } from '../dom.js';
import { NotReady, PageError } from '../errors.js';
import { describe } from './describe.js';
import { isTransparent } from './ink.js';
import { nameOf } from './names.js';
import { inOnePass, oncePerPass } from './pass.js';
import { piecesOf } from './records/pieces.js';
import { isWholeRow, recordOf } from './records/rows.js';
import { liveElement, staleRef } from './refs.js';
import { CONTROL_ROLES, FIELD_ROLES, canonicalRole, roleOf } from './roles.js';
import { clip, fold, isWholeWords, withoutIcons } from './strings.js';
import { findText } from './text.js';
import { isOutOfSight, isSetAside, isShown, isStyledInput } from './visibility.js';

const MOST_LISTED = 8;
const FIELDS = 'input:not([type=hidden]), textarea, select, [contenteditable]';
const NAMEABLE = `${FIELDS}, a, button, summary, [role], [aria-label], [title], img[alt]`;
const LOOKS_LIKE_CSS = /^[#.][\w#.-]|^[\w-]*\[[\w-]*(=|$)|^[a-z\d]+:[:a-z-]+(\(|$)|^\/\/|>>/;
/** Enough for a note, but not to stop waiting for such a text. */
const MAY_BE_CSS = /^[a-z*[][^]*(\w\[|[a-z]:[:a-z]|[>+~]| [#.][\w-]|=)|^[a-z\d]+[#.,]$|^\[/;

/**
 * One reading of a target. Readings are tried in order, from the most literal.
 * @typedef {() => Element[]} Reading
 */

/**
 * @param {Target} target
 * @param {{ prefer?: 'field' | 'any' }} [options] `field` ranks a field above other matches, such
 *   as its label's text. `any` also accepts a lone hidden match.
 * @returns {Element}
 */
export function resolveTarget(target, { prefer } = {}) {
  if (target.by === 'ref') {
    const element = liveElement(target.ref);
    if (!element) throw staleRef(target.ref);
    return element;
  }
  return inOnePass(() => {
    const matches = rankedMatches(target, prefer === 'field').matches;
    const shown = matches.filter(isShown);
    const usable = narrow(
      narrow(shown, element => !isSetAside(element)),
      element => !isHiddenTwin(element),
    );
    if (usable.length === 1) return usable[0];
    if (usable.length > 1) throw ambiguous(target, usable);
    if (!matches.length) throw notFound(target);
    if (prefer === 'any' && matches.length === 1) return matches[0];
    const count = matches.length === 1 ? 'an element that is' : `${matches.length} elements, all`;
    throw new NotReady(
      'not_visible',
      [...spell(target), ` matches ${count} hidden`],
      'open what holds it first, or take a snapshot to see what is shown',
    );
  });
}

/**
 * @param {Target | null} [scope]
 * @returns {Element} The part of the page to look at. Here a word such as `main` or `dialog` means
 *   that role before it means any text.
 */
export function resolveScope(scope) {
  if (!scope) return document.documentElement;
  if (scope.by !== 'any' || !/^[a-z]+$/.test(scope.text)) return resolveTarget(scope);
  /** @type {Target[]} */
  const readings = [
    { by: 'css', text: scope.text },
    { by: 'role', role: scope.text },
  ];
  return resolveTarget(readings.find(each => resolveAll(each).some(isShown)) ?? scope);
}

/**
 * @param {Target} target
 * @returns {Element[]} Every match, hidden ones too. None for a ref that has gone stale.
 */
export function resolveAll(target) {
  if (target.by !== 'ref') return inOnePass(() => rankedMatches(target, false).matches);
  const element = liveElement(target.ref);
  return element ? [element] : [];
}

/**
 * @param {Target} target
 * @returns {MessagePart[]} The target as the caller would write it.
 */
export function spell(target) {
  if (target.by === 'ref') return [`e${target.ref}`];
  if (target.by !== 'role')
    return [target.by === 'any' ? '' : `${target.by}=`, { quote: target.text }];
  return [
    'role ',
    { quote: target.role },
    ...(target.name ? [' named ', { quote: target.name }] : []),
  ];
}

/**
 * @param {Exclude<Target, { by: 'ref' }>} target
 * @param {boolean} wantsField
 * @returns {{ matches: Element[], rank: number }} The matches of the first reading that has a
 *   visible one. The rank counts the readings before it, so that other frames' can be compared.
 */
export function rankedMatches(target, wantsField) {
  const { exact, loose } = readingsOf(target);
  let rank = 0;
  const tryAll = (/** @type {Reading[]} */ readings) => {
    const results = readings.map(reading => oncePerPass(reading));
    const filters = wantsField ? [isField, () => true] : [() => true];
    for (const filter of filters) {
      for (const result of results) {
        const matches = result(undefined).filter(filter);
        if (matches.some(isShown)) return matches;
        rank++;
      }
    }
    const hidden = results.map(result => result(undefined)).find(matches => matches.length);
    if (!hidden) rank++;
    return hidden;
  };
  // A hidden exact match is the one that was meant, so a visible near one must not stand in for it.
  const matches = tryAll(exact) ?? tryAll(loose) ?? [];
  return { matches, rank };
}

/**
 * @param {Exclude<Target, { by: 'ref' }>} target
 * @returns {{ exact: Reading[], loose: Reading[] }}
 */
function readingsOf(target) {
  if (target.by === 'role') return roleReadings(canonicalRole(target.role), target.name);
  const { by, text } = target;
  if (by === 'css') return { exact: [() => select(text)], loose: [] };
  if (by === 'testid') {
    const attributes = ['data-testid', 'data-test-id', 'data-test', 'data-cy'];
    return {
      exact: attributes.map(name => () => select(`[${name}="${CSS.escape(text)}"]`)),
      loose: [],
    };
  }

  const byName = nameReadings(() => select(NAMEABLE), text);
  const places = oncePerPass(findText);
  /** @param {'exact' | 'wholeWords'} how */
  const byText = how => () => {
    const fitting = places(text).filter(place => place[how]);
    return controlsAt(fitting, text);
  };
  const isControl = (/** @type {Element} */ element) => CONTROL_ROLES.has(roleOf(element));
  const exact = [
    ...byName.exact.map(reading => () => reading().filter(isControl)),
    byText('exact'),
    ...byName.exact,
  ];
  const loose = [() => byName.loose().filter(isControl), byText('wholeWords')];
  if (by === 'text') return { exact, loose };

  const quoted = `"${CSS.escape(text)}"`;
  const byAttribute = () =>
    select(`:is(${FIELDS}):is([name=${quoted}], [id=${quoted}], [placeholder=${quoted} i])`);
  exact.splice(byName.exact.length, 0, byAttribute);
  if (!isSelector(text)) return { exact, loose };
  // "Details" and "Main menu" are selectors too, but were hardly meant as such.
  const isWords = /^\p{Lu}[\p{L}\d ]*$/u.test(text);
  if (!isWords) exact.unshift(() => select(text));
  return { exact, loose: /^[#.[]/.test(text) ? [] : loose };
}

/**
 * @param {string} role
 * @param {string | undefined} name
 */
function roleReadings(role, name) {
  const all = () => select('*').filter(element => roleOf(element) === role);
  if (!name) return { exact: [all], loose: [] };
  const { exact, loose } = nameReadings(all, name);
  return { exact, loose: [loose] };
}

/**
 * @param {() => Element[]} candidates
 * @param {string} wanted
 * @returns {{ exact: Reading[], loose: Reading }}
 */
function nameReadings(candidates, wanted) {
  const named = oncePerPass(() =>
    candidates().map(element => ({ element, name: withoutIcons(nameOf(element)) })),
  );
  /** @param {(name: string) => boolean} test */
  const reading = test => () =>
    named(undefined).flatMap(({ element, name }) => (name && test(name) ? element : []));
  const [literal, folded] = [withoutIcons(wanted), fold(withoutIcons(wanted))];
  return {
    // Labels often end in a colon, or in the star of a required field.
    exact: [
      reading(name => name === literal),
      reading(name => [fold(name), fold(name).replace(/[ :*]+$/, '')].includes(folded)),
    ],
    loose: reading(name => {
      const at = fold(name).indexOf(folded);
      return at >= 0 && folded !== '' && isWholeWords(fold(name), at, at + folded.length);
    }),
  };
}

/**
 * @param {{ element: Element }[]} places
 * @param {string} text
 * @returns {Element[]} For each place the control that shows it or that it labels, else itself.
 */
function controlsAt(places, text) {
  const elements = places.map(({ element }) => {
    const outer = flatClosest(
      element,
      each => isTag(each, 'label') || CONTROL_ROLES.has(roleOf(each)),
    );
    if (isTag(outer, 'label'))
      return outer.control && isShown(outer.control) ? outer.control : element;
    return outer && !FIELD_ROLES.has(roleOf(outer)) ? outer : element;
  });
  return narrow([...new Set(elements)], element => element.textContent.includes(text));
}

/**
 * A row's button that shows only under the pointer is as much meant as that of the hovered row.
 * @param {Element} element One of several matches, all of which take up room.
 */
function isHiddenTwin(element) {
  if (isStyledInput(element)) return false;
  if (isOutOfSight(element)) return true;
  if (!isTransparent(element)) return false;
  const record = recordOf(element, nameOf(element));
  return !record || record.bare;
}

/** @param {Element} element */
function isField(element) {
  return element.matches(FIELDS) || FIELD_ROLES.has(roleOf(element));
}

const rootsOf = oncePerPass(allRoots);

/**
 * @param {string} selector
 * @returns {Element[]} Its matches in the page, its open shadow roots and its reachable frames.
 */
function select(selector) {
  if (!isSelector(selector)) throw badSelector(selector);
  return rootsOf(document).flatMap(root => [...root.querySelectorAll(selector)]);
}

/** @param {string} text */
function isSelector(text) {
  try {
    document.createDocumentFragment().querySelector(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Element[]} elements
 * @param {(element: Element) => boolean} test
 * @returns {Element[]} Those that pass, or all of them if none does.
 */
function narrow(elements, test) {
  const passing = elements.length > 1 ? elements.filter(test) : [];
  return passing.length ? passing : elements;
}

/** @param {string} selector */
function badSelector(selector) {
  return new PageError(
    'usage',
    [{ quote: selector }, ' is not a valid CSS selector'],
    'correct it, or write text=… for text that is on the page',
  );
}

/** @param {Target} target A bare one that is no selector is read as text, which it may well be. */
export function isMalformedSelector(target) {
  if (target.by !== 'any' || /^#\d+$/.test(target.text)) return false;
  const { text } = target;
  return (LOOKS_LIKE_CSS.test(text) || MAY_BE_CSS.test(text)) && !isSelector(text);
}

/** @param {Exclude<Target, { by: 'ref' }>} target */
function notFound(target) {
  if (target.by === 'any' && LOOKS_LIKE_CSS.test(target.text) && isMalformedSelector(target))
    return badSelector(target.text);
  return new NotReady(
    'not_found',
    ['nothing matches ', ...spell(target)],
    'take a snapshot, or search with `find <text>`',
  );
}

/**
 * @param {Target} target
 * @param {Element[]} matches
 */
function ambiguous(target, matches) {
  /** @type {MessagePart[]} */
  const parts = [...spell(target), ` matches ${matches.length} visible elements:`];
  for (const element of matches.slice(0, MOST_LISTED)) {
    const line = describe(element);
    const record = recordOf(element, line.name ?? '');
    parts.push('\n  ', line);
    if (record && !isWholeRow(record) && !record.bare)
      parts.push(' in ', { quote: clip(piecesOf(record.own.text).join(' '), 60) });
  }
  if (matches.length > MOST_LISTED) parts.push(`\n  and ${matches.length - MOST_LISTED} more`);
  return new PageError('ambiguous', parts, 'use one of these refs, or a narrower target');
}
