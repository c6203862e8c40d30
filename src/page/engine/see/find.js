// The `find` and `links` methods: the lines of the outline that a caller is looking for.

import { flatClosest } from '../dom.js';
import { lineOf, listedLine } from './lines.js';
import { Outline } from './outline.js';
import { inOnePass } from './pass.js';
import { refOf } from './refs.js';
import { canonicalRole } from './roles.js';
import { fold } from './strings.js';
import { sight } from './subjects.js';
import { findText } from './text.js';

/** @typedef {import('./items.js').Item} Item */
/** @typedef {{ line: Line, within?: Line, controls?: Line[] }} Match */

const MOST_MATCHES = 200;
const MOST_CONTROLS = 6;

/**
 * @param {import('../call.js').Call} _call
 * @param {{ text: string, role?: string | null }} args
 * @returns {{ text: string, matches: Match[], total: number, partial?: string }}
 */
export function find(_call, { text, role }) {
  return inOnePass(() => {
    const outline = new Outline();
    const needle = fold(text);
    /** @type {{ item: Item, within: Item | null }[]} */
    const found = [];
    /** @type {Item | null} */
    let heading = null;
    for (const item of outline.of(document.documentElement)) {
      const isWanted = !role || item.role === canonicalRole(role);
      if (isWanted && !item.detail && says(item, needle, !role)) {
        found.push({ item, within: placeOf(item) ?? heading });
      }
      if (item.role === 'heading') heading = item;
    }
    // The text may run over several lines, as a sentence with a link in it does.
    const places = found.length || role ? [] : findText(text);
    const matches = [
      ...found.slice(0, MOST_MATCHES).map(({ item, within }) => matchOf(item, within, needle)),
      ...places.slice(0, MOST_MATCHES).map(({ element }) => ({
        line: { role: 'text', value: text, ref: refOf(sight(element)) },
      })),
    ];
    return { text, matches, total: found.length + places.length, partial: outline.partial };
  });
}

/** @returns {{ links: (Line & { url?: string })[], partial?: string }} */
export function links() {
  return inOnePass(() => {
    const outline = new Outline();
    const items = outline.of(document.documentElement).filter(item => item.role === 'link');
    return { links: items.map(listedLine), partial: outline.partial };
  });
}

/**
 * @param {Item} item
 * @param {string} needle
 * @param {boolean} withTail
 */
function says({ name, value, tail, children }, needle, withTail) {
  const details = children.flatMap(child => (child.detail ? child.value : []));
  return [name, value, withTail ? tail : '', ...details].some(text => fold(text).includes(needle));
}

/**
 * @param {Item} item
 * @returns {Item | null} The nearest line above it that says something.
 */
function placeOf(item) {
  let outer = item.parent;
  while (outer && !outer.name && !outer.value) outer = outer.parent;
  return outer;
}

/**
 * @param {Item} item
 * @param {Item | null} within
 * @param {string} needle
 * @returns {Match}
 */
function matchOf(item, within, needle) {
  const inTail = item.tail !== '' && !fold(item.name).includes(needle);
  const line = inTail
    ? { role: 'text', value: `${item.name} ${item.tail}`, ref: undefined }
    : lineOf(item);
  line.ref ??= refOf(
    sight(item.role === 'text' || inTail ? holderOf(item.element, needle) : item.element),
  );
  const controls = item.children.filter(child => child.operable).slice(0, MOST_CONTROLS);
  return {
    line,
    within: within ? { role: within.role, name: within.name || within.value } : undefined,
    controls: controls.map(lineOf),
  };
}

/**
 * @param {Element} start Where a line of text starts.
 * @param {string} needle
 * @returns {Element} The innermost element around that part of it.
 */
function holderOf(start, needle) {
  const holdsIt = (/** @type {Element} */ element) => fold(element.textContent).includes(needle);
  let holder = flatClosest(start, holdsIt) ?? start;
  while (holder.childElementCount < 50) {
    const inner = [...holder.querySelectorAll(':scope > *')].find(
      child => holdsIt(child) && child.checkVisibility(),
    );
    if (!inner || getComputedStyle(inner).display === 'block') break;
    holder = inner;
  }
  return holder;
}
