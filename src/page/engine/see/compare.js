// What differs between two outlines, told as the lines that appeared, changed, moved or went.

import { align } from './diff.js';
import { bareLine, lineOf, sightingOf } from './lines.js';
import { hasIssuedRef, isRecycled } from './refs.js';
import { MASK, isSecretField } from './secrets.js';
import { valueOf } from './states.js';

/** @typedef {import('./items.js').Item} Item */
/** @typedef {'added' | 'changed' | 'moved' | 'gone' | 'passed' | 'renewed' | 'context'} Mark */
/** @typedef {{ mark: Mark, line: Line, was?: Line }} Change */

/**
 * A line as it was. It knows its element only by a number, and so keeps none alive.
 * @typedef {{ key: string, identity: number, line: Line, hadRef: boolean }} Remembered
 */

/**
 * @typedef {{ mark: 'gone', was: Remembered, item?: undefined }
 *   | { mark: Mark, item: Item, was?: Remembered }} Difference
 */

/** Lines that say which of many like controls the one under them is. */
const CONTEXT_ROLES = /^(row|listitem|article|clickable|draggable|group|heading|link|checkbox)$/;

/** @type {WeakMap<Element, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

/**
 * @param {Item[]} items
 * @returns {Remembered[]}
 */
export function remember(items) {
  return contentOf(items).map(item => ({
    key: keyOf(item),
    identity: identityOf(item.element),
    line: bareLine(item),
    hadRef: item.operable && hasIssuedRef(item.element),
  }));
}

/**
 * @param {Remembered[]} before
 * @param {Item[]} outline
 * @returns {Difference[]} In reading order.
 */
export function compare(before, outline) {
  const after = contentOf(outline);
  const keys = after.map(keyOf);
  const origins = alignLines(before, after, keys);
  const kept = new Set(origins);
  const unmatched = new Set(before.filter((_, index) => !kept.has(index)));
  const byKey = groupBy(unmatched, each => each.key);
  const byElement = groupBy(unmatched, each => `${each.identity} ${each.line.role}`);
  /** @param {Remembered[] | undefined} candidates */
  const take = candidates => {
    while (candidates?.length) {
      const candidate = candidates.pop();
      if (candidate && unmatched.delete(candidate)) return candidate;
    }
  };

  // A line that is elsewhere has moved, even where its old element now shows something else.
  const moved = after.map((_, index) =>
    origins[index] < 0 ? take(byKey.get(keys[index])) : undefined,
  );
  const edited = after.map((item, index) =>
    origins[index] < 0 && !moved[index]
      ? take(byElement.get(`${identityOf(item.element)} ${item.role}`))
      : undefined,
  );

  /** @type {Difference[]} */
  const differences = [];
  let next = 0;
  /** @param {number} end */
  const addGone = end => {
    for (; next < end; next++) {
      if (unmatched.has(before[next])) differences.push({ mark: 'gone', was: before[next] });
    }
  };
  after.forEach((item, index) => {
    const origin = origins[index];
    if (origin >= 0) {
      addGone(origin);
      next = origin + 1;
      if (needsNewRef(item, before[origin])) differences.push({ mark: 'renewed', item });
    } else if (moved[index]) differences.push({ mark: 'moved', item });
    else {
      // A redrawn line stands where the old one stood, in a new element.
      const inPlace = before[(origins[index - 1] ?? -1) + 1];
      const isRedrawn =
        !edited[index] &&
        (origins[index - 1] ?? 0) >= 0 &&
        unmatched.has(inPlace) &&
        isAlike(inPlace.line, item);
      const was = isRedrawn ? take([inPlace]) : edited[index];
      differences.push({ mark: was ? 'changed' : 'added', item, was });
    }
  });
  addGone(before.length);
  return differences;
}

/**
 * Nameless controls all read alike, so one that is still there is matched only with itself.
 * @param {Remembered[]} before
 * @param {Item[]} after
 * @param {string[]} keys Those of `after`.
 */
function alignLines(before, after, keys) {
  const nameless = new Set(
    before.filter(each => each.hadRef && !each.line.name).map(each => each.identity),
  );
  const present = after.map(({ element }) => identities.get(element) ?? 0);
  const lasting = new Set(present.filter(identity => nameless.has(identity)));
  /** @type {(key: string, identity: number) => string} */
  const pinned = (key, identity) => (lasting.has(identity) ? `${key}\0${identity}` : key);
  return align(
    before.map(({ key, identity }) => pinned(key, identity)),
    keys.map((key, index) => pinned(key, present[index])),
  );
}

/**
 * @param {Difference[]} differences
 * @returns {Change[]} With refs, each under the line that tells where it is.
 */
export function toChanges(differences) {
  const shown = new Set(differences.map(({ item }) => item));
  return differences.flatMap(({ mark, item, was }) => {
    if (!item) return { mark, line: was.line };
    /** @type {Change} */
    const change = { mark, line: lineOf(item), was: was?.line };
    const { parent } = item;
    if (!parent || shown.has(parent) || !CONTEXT_ROLES.test(parent.role)) return change;
    shown.add(parent);
    return parent.name || parent.value
      ? [{ mark: 'context', line: lineOf(parent) }, change]
      : change;
  });
}

/** @param {Item[]} items */
function contentOf(items) {
  return items.filter(item => !item.detail);
}

/** @param {Item} item */
function keyOf({ role, name, value, tail, states, element }) {
  const text = value === MASK && isSecretField(element) ? checksum(valueOf(element, role)) : value;
  return `${role}\0${name}\0${text}${tail}\0${states?.join() ?? ''}`;
}

/** @param {string} secret */
function checksum(secret) {
  return [...secret].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 65521, 0);
}

/** @param {Element} element */
function identityOf(element) {
  let identity = identities.get(element);
  if (!identity) identities.set(element, (identity = ++lastIdentity));
  return identity;
}

/**
 * @param {Item} item
 * @param {Remembered} was The same line before.
 * @returns {boolean} Whether the ref that the caller holds for this line no longer works.
 */
function needsNewRef(item, was) {
  if (!was.hadRef) return false;
  return !hasIssuedRef(item.element) || isRecycled(sightingOf(item));
}

/**
 * @param {Line} line
 * @param {Item} item
 */
function isAlike({ role, name = '', value = '' }, item) {
  if (role !== item.role || name !== item.name) return false;
  return (
    name !== '' ||
    value.split(' ', 1)[0] === item.value.split(' ', 1)[0] ||
    value.replace(/\d+/g, '') === item.value.replace(/\d+/g, '')
  );
}

/**
 * @param {Iterable<Remembered>} lines
 * @param {(line: Remembered) => string} keyFor
 * @returns {Map<string, Remembered[]>} Each group last first, to be popped in reading order.
 */
function groupBy(lines, keyFor) {
  return Map.groupBy([...lines].reverse(), keyFor);
}
