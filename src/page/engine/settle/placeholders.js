// Signs that a page is waiting for something that we cannot see, such as a dynamic import.

import { isElement } from '../dom.js';

const BUSY = '[aria-busy="true"], [role="progressbar"]:not([aria-valuenow]), progress:not([value])';
const BUSY_TEXT = /^(?:loading|(?:\p{L}+ing|please wait)\b.{0,40}(?:…|\.{3}))$/iu;
const CONTENT = 'img, svg, canvas, video, iframe, embed, object, input, button, select, textarea';
const MOST_TEXTS_READ = 500;

/** @param {Element | null} element */
function isShown(element) {
  return element?.checkVisibility({ visibilityProperty: true }) ?? false;
}

/**
 * @param {Node} root
 * @returns {Generator<string>} The first visible texts in `root`.
 */
function* shownTexts(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let node = root.nodeType === Node.TEXT_NODE ? root : walker.nextNode();
  for (let read = 0; node && read < MOST_TEXTS_READ; node = walker.nextNode()) {
    const text = node.nodeValue?.trim();
    if (!text) continue;
    read++;
    let holder = node.parentElement;
    // An element with `display: contents` has no box of its own to be visible.
    while (holder && !isShown(holder) && getComputedStyle(holder).display === 'contents') {
      holder = holder.parentElement;
    }
    if (holder ? isShown(holder) : node.isConnected) yield text;
  }
}

/**
 * @param {Node} root
 * @returns {string | null} The text of a visible loading indicator in `root`, which may be empty.
 */
export function loadingIndicator(root) {
  if (isElement(root)) {
    const busy = root.matches(BUSY) ? [root] : [...root.querySelectorAll(BUSY)];
    if (busy.some(isShown)) return '';
  }
  for (const text of shownTexts(root)) if (BUSY_TEXT.test(text)) return text;
  return null;
}

/**
 * @param {Element | ShadowRoot | null} root
 * @param {(element: Element) => boolean} [isForeign] For shadow hosts and frames that are not the app's own.
 * @returns {boolean} Whether `root` shows nothing, or only that it is loading.
 */
export function isBlank(root, isForeign) {
  if (!root) return true;
  for (const text of shownTexts(root)) if (!BUSY_TEXT.test(text)) return false;
  for (const element of root.querySelectorAll('*')) {
    const { shadowRoot } = element;
    if (isForeign?.(element)) continue;
    if (shadowRoot && !isBlank(shadowRoot, isForeign)) return false;
    if (element.matches(CONTENT) && isShown(element) && !element.closest(BUSY)) {
      if (element.getBoundingClientRect().height > 1) return false;
    }
  }
  return true;
}
