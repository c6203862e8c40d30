// The page as a tree of lines: its controls, its headings, its text and the groups that matter.

import { frameDocument, isTag } from '../dom.js';
import { Clickables, hintOf } from './clickables.js';
import {
  ALWAYS_GROUPS,
  NAMED_GROUPS,
  addDetail,
  clickableItems,
  controlItem,
  groupItem,
} from './controls.js';
import { generatedText, hasGeneratedText } from './generated.js';
import { hasLegibleTwin } from './ink.js';
import {
  Item,
  adopt,
  areBrief,
  flatten,
  foldListItem,
  foldRow,
  haveOwnText,
  operableIn,
  textItem,
  withoutEcho,
} from './items.js';
import { nameOf } from './names.js';
import { CELL_ROLES, CONTROL_ROLES, roleOf } from './roles.js';
import { shownValue } from './states.js';
import { isSeparator, setOf, squeeze, withoutIcons } from './strings.js';
import { isMuted, isStyledInput, isVisible } from './visibility.js';
import { Walk, flowOf, isSetOff } from './walk.js';

/** @typedef {import('./walk.js').Box} Box */
/** @typedef {import('./clickables.js').Sign} Sign */

const LEAF_ROLES = setOf('heading progressbar meter');
const EMBEDS = setOf('iframe frame video audio canvas embed object');

/** Sets a word off from the box before it, but not punctuation. */
const SOFT_SPACE = '\v';

export class Outline extends Walk {
  /** @type {(Document | ShadowRoot)[]} The trees that the walk entered. */
  roots = [];
  /** @type {Item[]} Finished items whose parent is still open. */
  #items = [];
  #pending = '';
  /** @type {Box | null} Where the pending text starts. */
  #pendingBox = null;
  /** @type {Item | null} The link that the pending text follows in its sentence. */
  #link = null;
  /** The latest text that nobody sees, which may be all that names a role-less control. */
  #inkless = '';
  #cursor = 'auto';
  #insideButton = false;
  #clickables = new Clickables();
  /** @type {Set<Element>} Styled inputs, which are met both as themselves and as their labels. */
  #listed = new Set();
  #skips;

  /** @param {(box: Box) => boolean} [skips] Leaves out blocks, and all that they hold. */
  constructor(skips) {
    super();
    this.#skips = skips;
  }

  /**
   * Call this within one pass.
   * @param {Element | null} root
   * @returns {Item[]} In reading order.
   */
  of(root) {
    if (!root) return [];
    const isPage = root === root.ownerDocument.documentElement;
    if (isPage) this.#enterTree(root.ownerDocument);
    else this.#clickables.learn(root);
    this.run(root);
    this.#endText();
    return flatten(this.#items);
  }

  /**
   * @param {string} data
   * @param {Box} box
   */
  text(data, box) {
    if (!this.#pendingBox && /\S/.test(data)) this.#pendingBox = box;
    this.#pending += data;
  }

  /** @param {string} data */
  inklessText(data) {
    this.#inkless = data;
  }

  /** @param {Box} box */
  element(box) {
    // What is written once for the eye and once for screen readers is told once.
    if (box.muted && !box.parent?.muted && hasLegibleTwin(box.element)) box.faded = true;
    const flow = flowOf(box);
    if (flow === 'block') {
      this.#endText();
      if (this.#skips?.(box)) return;
    } else if (flow === 'spaced' || (this.#pendingBox && isSetOff(box))) this.#pending += ' ';

    const outerCursor = this.#cursor;
    const cursor = (this.#cursor = box.style.cursor);
    const role = roleOf(box.element, box.tag);
    const inner = box.element.shadowRoot ?? (EMBEDS.has(box.tag) && frameDocument(box.element));
    if (inner) this.#enterTree(inner);

    if (!isPresent(box)) this.children(box);
    else if (CONTROL_ROLES.has(role)) this.#control(box, role);
    else if (box.tag === 'label' && isTag(box.element, 'label') && box.element.control) {
      this.#label(box, box.element.control);
    } else {
      const sign = this.#insideButton
        ? undefined
        : this.#clickables.signOf(box, cursor === outerCursor ? '' : cursor);
      this.#content(box, role, sign);
    }

    this.#cursor = outerCursor;
    if (flow === 'block') this.#endText();
    else if (flow === 'spaced') this.#pending += SOFT_SPACE;
  }

  /** @param {Document | ShadowRoot} root */
  #enterTree(root) {
    this.roots.push(root);
    this.#clickables.learn(root);
  }

  #endText() {
    const box = this.#pendingBox;
    const text = box ? squeeze(this.#pending.replace(/\v+(?=[.,;:)])/g, '')) : '';
    if (this.#link) this.#link.tail = isSeparator(text) ? '' : text;
    else if (box && text) this.#items.push(textItem(box, text));
    this.#pending = '';
    this.#pendingBox = this.#link = null;
  }

  /**
   * @param {Box} box
   * @returns {Item[]} What it holds, kept apart from the text around it.
   */
  #inside(box) {
    this.#endText();
    const start = this.#items.length;
    this.children(box);
    this.#endText();
    return this.#items.splice(start);
  }

  /** @param {Item[]} items */
  #add(items) {
    for (const item of items) this.#items.push(item);
  }

  /**
   * @param {Box} box
   * @param {string} role
   */
  #control(box, role) {
    const { element } = box;
    if (box.tag === 'input' && this.#listed.has(element)) return;
    if (box.tag === 'input' && isStyledInput(element)) this.#listed.add(element);
    const item = controlItem(box, role);
    const wasInsideButton = this.#insideButton;
    this.#insideButton ||= role === 'button' || role === 'link';
    const inside = this.#inside(box);
    this.#insideButton = wasInsideButton;

    const isEditor = role === 'textbox' || role === 'searchbox';
    const rest = isEditor ? operableIn(inside) : withoutEcho(inside, item.name);
    adopt(item, rest.concat(item.children));
    if (!inside.length && !withoutIcons(item.name)) {
      if (role === 'link' && !isVisible(element)) return;
      addDetail(item, box, 'hint', hintOf(element));
    }
    this.#items.push(item);
    if (role === 'link' && !item.value && !item.children.length) this.#link = item;
  }

  /**
   * @param {Box} box
   * @param {Element} control
   */
  #label(box, control) {
    const standsIn = isStyledInput(control) && !isMuted(control);
    if (standsIn && !this.#listed.has(control)) {
      this.#endText();
      this.#listed.add(control);
      this.#items.push(controlItem({ ...box, element: control, tag: 'input' }, roleOf(control)));
    }
    const inside = this.#inside(box);
    const isListed = standsIn || control.checkVisibility({ visibilityProperty: true });
    if (!isListed) return this.#add(inside);
    const name = nameOf(control);
    const isCaption = (/** @type {Item} */ item) =>
      item.role === 'clickable' && item.name === name && !item.children.length;
    this.#add(withoutEcho(inside, name).filter(item => !isCaption(item)));
  }

  /**
   * @param {Box} box
   * @param {string} role
   * @param {Sign | undefined} sign
   */
  #content(box, role, sign) {
    const { element, tag } = box;
    if (EMBEDS.has(tag)) return this.#embed(box);
    if (tag === 'img' && element.hasAttribute('usemap')) this.#imageMap(box);
    const isClicked = sign !== undefined && sign !== 'focus';
    if (LEAF_ROLES.has(role)) return this.#leaf(box, role, isClicked);
    if (role === 'row')
      return this.#add(foldRow(groupItem(box, role, isClicked), this.#inside(box)));
    if (CELL_ROLES.has(role)) return this.#cell(box, role, sign);
    if (sign && !ALWAYS_GROUPS.has(role) && !scrolls(box)) {
      return this.#clickable(box, role, sign);
    }

    const name = NAMED_GROUPS.has(role) ? nameOf(element, role) : '';
    if (name || ALWAYS_GROUPS.has(role) || scrolls(box)) return this.#group(box, role, sign);
    if (role === 'listitem') return this.#add(foldListItem(new Item(role, box), this.#inside(box)));
    // Where the rules are unknown, it is only worth asking of an element with no text of its own.
    const isDecorated = !box.faded && (hasGeneratedText(element) ?? !element.hasChildNodes());
    if (isDecorated) this.#generated(box, '::before');
    this.children(box);
    if (isDecorated) this.#generated(box, '::after');
  }

  /**
   * @param {Box} box
   * @param {string} role
   * @param {Sign} sign
   */
  #clickable(box, role, sign) {
    this.#inkless = '';
    const inside = this.#inside(box);
    const caption = inside.length ? '' : squeeze(this.#inkless);
    if (caption) inside.push(textItem(box, caption));
    this.#add(clickableItems(box, role, sign, inside));
  }

  /**
   * @param {Box} box
   * @param {'::before' | '::after'} pseudo
   */
  #generated(box, pseudo) {
    const text = generatedText(box.element, pseudo);
    const isLegible =
      /[\p{L}\p{N}]/u.test(text) && getComputedStyle(box.element, pseudo).opacity !== '0';
    if (isLegible) this.text(text, box);
  }

  /**
   * @param {Box} box
   * @param {string} role
   * @param {Sign | undefined} sign
   */
  #group(box, role, sign) {
    const isScroller = scrolls(box);
    const isKept = ALWAYS_GROUPS.has(role) || NAMED_GROUPS.has(role) || role === 'main';
    const operable = isScroller || sign === 'cursor' || sign === 'drag';
    const item = groupItem(box, isKept ? role : 'group', operable);
    if (isScroller) item.states?.push('scrollable');
    const inside = this.#inside(box);
    const isEmpty = !inside.length && !operable && (role !== 'img' || box.faded);
    if (inside[0]?.role === 'text' && inside[0].value === item.name) inside.shift();
    if (!isEmpty) this.#items.push(adopt(item, inside));
  }

  /**
   * @param {Box} box
   * @param {string} role
   * @param {boolean} isClicked
   */
  #leaf(box, role, isClicked) {
    const inside = this.#inside(box);
    const item = groupItem(box, role, isClicked && haveOwnText(inside));
    if (box.faded || (role === 'heading' && !item.name)) return this.#add(inside);
    item.value = shownValue(box.element, role);
    this.#items.push(adopt(item, withoutEcho(inside, item.name)));
  }

  /**
   * @param {Box} box
   * @param {string} role
   * @param {Sign | undefined} sign
   */
  #cell(box, role, sign) {
    const inside = this.#inside(box);
    const isStop = role === 'gridcell' && box.element.hasAttribute('tabindex');
    // Data grids listen on every cell of every row. The row's ref will do, and keeps it one line.
    const isClicked = sign && !(inside.length && this.#clickables.listensLikeItsRow(box, sign));
    if ((isClicked || isStop) && areBrief(inside) && (haveOwnText(inside) || !inside.length)) {
      const item = groupItem(box, role, true);
      this.#items.push(adopt(item, withoutEcho(inside, item.name)));
    } else if (box.parent && roleOf(box.parent.element, box.parent.tag) === 'row') {
      this.#items.push(Object.assign(new Item(role, box), { children: inside }));
    } else this.#add(inside);
  }

  /** @param {Box} box */
  #embed(box) {
    const { element, tag } = box;
    const isFrame = tag === 'iframe' || tag === 'frame';
    const item = groupItem(box, isFrame ? 'iframe' : tag, !isFrame);
    item.children = this.#inside(box);
    if (isFrame && !frameDocument(element)) {
      item.states = ['unreachable'];
      item.value = /** @type {HTMLIFrameElement} */ (element).src;
    }
    if (element.clientWidth > 1 && element.clientHeight > 1) this.#items.push(item);
  }

  /** @param {Box} box */
  #imageMap(box) {
    const name = CSS.escape(box.element.getAttribute('usemap')?.slice(1) ?? '');
    this.#endText();
    const areas = box.element.ownerDocument.querySelectorAll(`map[name="${name}"] area[href]`);
    for (const element of areas) {
      this.#items.push(controlItem({ ...box, element, tag: 'area' }, 'link'));
    }
  }
}

/**
 * @param {Box} box
 * @returns {boolean} A transparent control counts as long as the pointer can reveal it, or it is the
 *   field that takes the keys for a widget which is drawn around it.
 */
function isPresent({ element, tag, visible, faded, style, parent }) {
  if (!visible || !faded || style.pointerEvents !== 'none') return visible;
  const isField = tag === 'input' && !isStyledInput(element);
  return isField && !parent?.faded && element.getAttribute('tabindex') !== '-1';
}

/**
 * @param {Box} box
 * @returns {boolean} Whether it scrolls up and down on its own, which `scroll` needs a ref for.
 */
function scrolls({ element, tag, overflow }) {
  if (overflow === 'visible' || tag === 'html' || tag === 'body') return false;
  return /(auto|scroll)$/.test(overflow) && element.scrollHeight > element.clientHeight + 16;
}
