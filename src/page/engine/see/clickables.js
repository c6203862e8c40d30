// Elements that work as controls without saying so: by their cursor, their listeners or their focus.

import { query } from '../../shared/channel.js';
import { HANDLER_ATTRIBUTES } from '../../shared/handlers.js';
import { oncePerPass } from './pass.js';
import { isBuiltAlike } from './records/rows.js';

/** @typedef {import('./walk.js').Box} Box */

/**
 * Why an element seems to be a control. The last two are weak signs, which containers show too.
 * @typedef {'cursor' | 'drag' | 'listener' | 'focus'} Sign
 */

const PURPOSE =
  /(^|[-_])(backdrop|overlay|prev|next|up|down|add|edit|delete|remove|clear|toggle)($|[-_])/;

/** @type {(root: Node) => number[]} Which of its descendants have pointer listeners. */
export const listeningIn = oncePerPass(root => query(root, 'listeners') ?? []);

export class Clickables {
  /** @type {Map<Element, Sign>} What the items of a list have from that list. */
  #signs = new Map();
  /** @type {Set<Element | null>} */
  #listening = new Set();

  /** @param {Document | ShadowRoot | Element} root Asked about once, as a walk enters it. */
  learn(root) {
    const positions = listeningIn(root);
    const elements = positions.length ? root.querySelectorAll('*') : [];
    for (const position of positions) this.#listening.add(elements[position]);
    for (const element of root.querySelectorAll(HANDLER_ATTRIBUTES)) this.#listening.add(element);
  }

  /**
   * @param {Box} cell
   * @param {Sign} sign
   * @returns {boolean} Whether its only sign is one that its row and the other cells show too.
   */
  listensLikeItsRow({ element }, sign) {
    const others = [element.previousElementSibling, element.nextElementSibling].filter(Boolean);
    const all = [element.parentElement, ...others];
    return sign === 'listener' && all.every(each => this.#listening.has(each));
  }

  /**
   * @param {Box} box
   * @param {string} cursor Its cursor, if that differs from its parent's.
   * @returns {Sign | undefined}
   */
  signOf({ element, tag }, cursor) {
    const hasAttributes = element.hasAttributes();
    let sign = this.#signs.get(element) ?? (this.#listening.has(element) ? 'listener' : undefined);
    // The edge of each cell or pane would add a nameless line.
    if (sign && isResizeHandle(element, cursor)) return undefined;
    if (cursor === 'pointer') sign = 'cursor';
    if (cursor === 'grab' || cursor === 'move') sign = 'drag';
    if (hasAttributes && element.getAttribute('draggable') === 'true') return 'drag';
    if (!sign)
      return hasAttributes && /^\d/.test(element.getAttribute('tabindex') ?? '')
        ? 'focus'
        : undefined;
    if (tag === 'html' || tag === 'body') return undefined;

    // A list that handles its items' clicks is not itself the thing to click.
    const items = itemsOf(element);
    for (const item of items) this.#signs.set(item, sign);
    return items.length ? undefined : sign;
  }
}

/** @type {(element: Element, cursor: string) => boolean} Many take their cursor only when hovered. */
function isResizeHandle(element, cursor) {
  return !element.firstChild && /resize/.test(`${cursor} ${element.getAttribute('class')}`);
}

/**
 * @param {Element} element
 * @returns {Element[]} The like elements that it is a list of, if it is one.
 */
function itemsOf(element) {
  if (/^(tr|li|svg|form)$/.test(element.localName) || element.getAttribute('role') === 'row')
    return [];
  // What has a name or an identity of its own is one thing, however it is built inside.
  if (element.matches('[aria-label], [title], [data-id], [draggable], a')) return [];
  if (element.localName === 'table') return [...element.querySelectorAll(':scope > tbody > tr')];
  let list = element;
  while (list.childElementCount === 1 && list.firstElementChild) list = list.firstElementChild;
  const first = list.firstElementChild;
  if (!first || /^(svg|tr)$/.test(list.localName)) return [];
  const items = [...list.querySelectorAll(':scope > *')];
  const isRecord =
    /^(li|tr)$/.test(first.localName) ||
    Object.keys(/** @type {HTMLElement} */ (first).dataset ?? {}).some(key =>
      /id$|key|index|value/i.test(key),
    );
  const sameClass =
    first.hasAttribute('class') && items.every(item => item.classList[0] === first.classList[0]);
  const isList =
    isRecord ||
    (items.length > 2 && (sameClass || items.every(item => !item.hasAttribute('class'))));
  return isList && items.every(item => isBuiltAlike(first, item)) ? items : [];
}

/**
 * @param {Element} element A control with no name and no text.
 * @returns {string} What its author called it or its icon.
 */
export function hintOf(element) {
  const own = ['data-testid', 'name'].map(name => element.getAttribute(name));
  const id = element.getAttribute('id') ?? '';
  const icon = element.querySelector('svg, i, img, [class*=icon]') ?? element;
  const source = icon.querySelector('use')?.getAttribute('href') ?? icon.getAttribute('src');
  const iconClass = [...icon.classList].findLast(name =>
    /icon.|lucide-|^(fa|bi|mdi)-|close/.test(name),
  );
  const hints = [
    ...own,
    /\d{3}/.test(id) ? null : id,
    icon.getAttribute('data-testid'),
    icon.getAttribute('data-icon'),
    iconClass,
    source?.split('/').pop(),
    [...element.classList].find(name => PURPOSE.test(name)),
  ];
  return (
    hints.find(hint => hint && /^[\w#.[\]-]{2,40}$/.test(hint) && /[a-z]{2}/i.test(hint)) ?? ''
  );
}
