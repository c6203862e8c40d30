// Which elements label which, by `<label>` and by id reference.

import { oncePerPass } from './pass.js';

/** `element.labels` searches the whole tree each time, which is quadratic on a long form. */
const labelsByControl = oncePerPass((/** @type {ParentNode} */ root) => {
  /** @type {Map<Element, HTMLLabelElement[]>} */
  const found = new Map();
  for (const label of root.querySelectorAll('label')) {
    const { control } = label;
    if (control && !found.get(control)?.push(label)) found.set(control, [label]);
  }
  return found;
});

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(element) {
  if (!/^(input|select|textarea|button|meter|output|progress)$|-/.test(element.localName))
    return [];
  return (
    labelsByControl(/** @type {ParentNode & Node} */ (element.getRootNode())).get(element) ?? []
  );
}

/**
 * @param {Element} element
 * @returns {Element[]} What its `aria-labelledby` points at.
 */
export function labelledBy(element) {
  const ids = element.getAttribute('aria-labelledby');
  if (ids === null) return [];
  // Set as a property, the attribute is empty and may point out of a shadow root.
  if (ids === '') return [...(element.ariaLabelledByElements ?? [])];
  const root = /** @type {Document} */ (element.getRootNode());
  return ids.split(/\s+/).flatMap(id => root.getElementById?.(id) ?? []);
}
