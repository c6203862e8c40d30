// What the page will hear of only with its next frame: the layout that it observes, and its own scrolling.

import { apply, arrival, wrap } from './natives.js';
import { activeWatch } from './work.js';

const SCROLL_METHODS = ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView'];

/** A late recorder cannot know. */
let observesLayout = arrival.late;
let followsScrolling = false;
let hasScrolled = false;

export function followObservers() {
  for (const { prototype } of [IntersectionObserver, ResizeObserver]) {
    wrap(prototype, 'observe', (original, self, args) => {
      observesLayout = true;
      return apply(original, self, args);
    });
  }
}

/** Only an action needs this, so a load does not pay for it. */
export function followScrolling() {
  if (followsScrolling) return;
  followsScrolling = true;
  for (const name of SCROLL_METHODS) {
    for (const owner of [window, Element.prototype]) wrap(owner, name, noteScroll);
  }
  for (const name of ['scrollTop', 'scrollLeft']) {
    const property = Object.getOwnPropertyDescriptor(Element.prototype, name) ?? {};
    wrap(property, 'set', noteScroll);
    Reflect.defineProperty(Element.prototype, name, property);
  }
}

/** @type {Parameters<typeof wrap>[2]} */
function noteScroll(original, self, args) {
  if (activeWatch()) hasScrolled = true;
  return apply(original, self, args);
}

/** @returns {LayoutWork} Each scroll is told once. */
export function takeLayoutWork() {
  const work = { observesLayout, hasScrolled };
  hasScrolled = false;
  return work;
}
