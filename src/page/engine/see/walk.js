// The one traversal of what a page shows, in reading order. Subclasses say what to make of it.

import {
  TEXT_NODE,
  ancestorsOf,
  firstChildOf,
  frameDocument,
  isElement,
  isTag,
  nextSiblingOf,
} from '../dom.js';
import { isErased, isFadedOut, isInkless, isScaledAway, suspectsIn } from './ink.js';
import { setOf } from './strings.js';
import { escapesFold, isFolded, isMuted, isParked } from './visibility.js';

/** Past either limit a walk leaves the rest out and says so, rather than hang or overflow. */
const MOST_ELEMENTS = 250_000;
const DEEPEST_NESTING = 600;

/** Most of these have a `display` that says they are drawn. */
const NEVER_DRAWN = setOf('head script style template noscript title desc defs symbol metadata');
/** What they hold is a fallback, a default value, or drawn by the browser itself. */
const OPAQUE = setOf('textarea select video audio progress meter img input');

/** @typedef {'elements' | 'nesting'} Limit */

/**
 * An element that is drawn, or that may hold something which is.
 * @typedef {object} Box
 * @property {Element} element
 * @property {string} tag
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {string} overflow
 * @property {Box | null} parent
 * @property {boolean} visible False under `visibility: hidden`, or when cut off by `fold`.
 * @property {boolean} faded It is, or is inside, something transparent or decorative.
 * @property {boolean} muted It is, or is inside, something `aria-hidden` or inert.
 * @property {import('./sheets.js').Reach | null} suspects What a rule may leave without ink. Null
 *   for anything.
 * @property {boolean} suspect It is, or is inside, one of those.
 * @property {Element | null} fold The closed box that cuts it off.
 */

export class Walk {
  /** @type {Limit | undefined} */
  partial;
  #count = 0;
  #depth = 0;

  /**
   * Called for each element, to call `children` for it if they matter.
   * @param {Box} box
   */
  element(box) {
    this.children(box);
  }

  /**
   * Called for each piece of visible text, spaced as in the source.
   * @param {string} data
   * @param {Box} box What it is drawn in.
   */
  text(data, box) {
    void [data, box];
  }

  /** @param {string} data Text that is laid out, but has no size or no colour. */
  inklessText(data) {
    void data;
  }

  /** @param {Element} root */
  run(root) {
    const ancestors = ancestorsOf(root).reverse();
    /** @type {Box | null} */
    let parent = null;
    for (const outer of ancestors) {
      parent = boxOf(outer, parent);
      if (!parent) return this;
      if (outer.shadowRoot) suspectAllIn(parent);
    }
    if (root.checkVisibility() || getComputedStyle(root).display === 'contents') {
      this.#visit(root, parent);
    }
    return this;
  }

  /** @param {Box} box */
  children(box) {
    const { element, tag } = box;
    if (OPAQUE.has(tag) || (tag === 'svg' && box.faded)) return;
    if (tag === 'iframe' || tag === 'frame') {
      const inner = frameDocument(element)?.documentElement;
      if (inner && box.visible) this.#visit(inner, box);
    } else if (tag === 'details' && !element.hasAttribute('open')) {
      const summary = element.querySelector(':scope > summary');
      if (summary) this.#visit(summary, box);
    } else if (box.display === 'inline' || box.style.contentVisibility !== 'hidden') {
      const slotted = tag === 'slot' && isTag(element, 'slot') ? element.assignedNodes() : null;
      if (slotted?.length) return slotted.forEach(node => this.#node(node, box));
      const { shadowRoot } = element;
      if (shadowRoot) suspectAllIn(box);
      let node = firstChildOf(shadowRoot ?? element);
      for (; node; node = nextSiblingOf(node)) this.#node(node, box);
    }
  }

  /**
   * @param {Node} node
   * @param {Box} box
   */
  #node(node, box) {
    if (node.nodeType !== TEXT_NODE) {
      if (isElement(node)) this.#visit(node, box);
    } else if (box.visible && !box.faded && box.tag !== 'canvas') {
      const { data } = /** @type {Text} */ (node);
      const isUnseen = box.suspect && /\S/.test(data) && isInkless(box.element, box.style);
      if (isUnseen) this.inklessText(data);
      else this.text(data, box);
    }
  }

  /**
   * @param {Element} element
   * @param {Box | null} parent
   */
  #visit(element, parent) {
    if (++this.#count > MOST_ELEMENTS) this.partial = 'elements';
    else if (this.#depth >= DEEPEST_NESTING) this.partial = 'nesting';
    else {
      const box = boxOf(element, parent);
      if (!box) return;
      this.#depth++;
      this.element(box);
      this.#depth--;
    }
  }
}

/** @param {Box} host A shadow root has style sheets of its own, which are not read. */
function suspectAllIn(host) {
  host.suspects = null;
  host.suspect = true;
}

/**
 * @param {Box} box
 * @returns {'joined' | 'spaced' | 'block'} How its text stands to the text around it.
 */
export function flowOf({ display, tag, parent }) {
  if (tag === 'br') return 'spaced';
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return 'joined';
  if (display.startsWith('inline') || display === 'math') return 'spaced';
  // A flex row makes blocks of its children, yet they are read as one line.
  const inRow = parent?.display.endsWith('flex') && parent.style.flexDirection === 'row';
  return inRow && /^(span|a|b|i|em|strong|small|time|code|kbd|svg|img)$/.test(tag)
    ? 'spaced'
    : 'block';
}

/**
 * @param {Box} box An inline element.
 * @returns {boolean} Whether a margin, not a space, sets it off from the element before it.
 */
export function isSetOff({ element, style }) {
  const before = element.previousSibling;
  if (!isElement(before)) return false;
  const edges = before.textContent.slice(-1) + element.textContent.slice(0, 1);
  if (!/^[\p{L}\p{N}]{2}/u.test(edges)) return false;
  const gap = parseFloat(style.marginLeft) + parseFloat(getComputedStyle(before).marginRight);
  return gap + parseFloat(style.paddingLeft) >= 3;
}

/**
 * @param {Element} element
 * @param {Box | null} parent
 * @returns {Box | null} Null if nothing in it is drawn.
 */
function boxOf(element, parent) {
  const tag = element.localName;
  if (NEVER_DRAWN.has(tag)) return null;
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === 'none') return null;
  const suspects = parent && tag !== 'html' ? parent.suspects : suspectsIn(element.ownerDocument);
  const isSuspect = suspects?.has(element) ?? true;
  if (isSuspect && display !== 'inline' && tag !== 'input' && isScaledAway(element, style))
    return null;

  const mutes = element.hasAttributes() && isMuted(element);
  // A widget's hidden twin is no control, but an icon may well be clicked.
  if (mutes && (/^(input|select|textarea)$/.test(tag) || isParked(element))) return null;
  const isDecoration = mutes && isIcon(element, tag, style);
  let fold = parent?.fold ?? null;
  if (fold && escapesFold(fold, element)) fold = null;
  const visible = !fold && style.visibility === 'visible';
  // A styled input is often squeezed to nothing, and is found all the same.
  const overflow = display === 'inline' || tag === 'input' ? 'visible' : style.overflow;
  if (overflow !== 'visible' && isFolded(element, style)) fold ??= element;
  const isClear = isFadedOut(element, style) || (isSuspect && isErased(element, style));
  return {
    element,
    tag,
    style,
    display,
    overflow,
    parent,
    visible: visible && !fold,
    faded: parent?.faded || isDecoration || isClear,
    muted: parent?.muted || mutes,
    suspects,
    suspect: isSuspect || (parent?.suspect ?? false),
    fold,
  };
}

/**
 * @param {Element} element One that is hidden from assistive technology.
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether it is decoration, and not text to read.
 */
function isIcon(element, tag, style) {
  if (/^(svg|img|i)$/.test(tag)) return true;
  if (element.childElementCount > 0) return false;
  return (
    /^[^\p{L}\p{N}]*$|^[a-z]+(_[a-z\d]+)+$/u.test(element.textContent) ||
    /icon|symbol/i.test(style.fontFamily)
  );
}
