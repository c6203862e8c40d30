// The page as one tree: through slots, open shadow roots and same-origin frames.
// Nodes of another frame have other classes, so nothing here uses `instanceof`.

/**
 * A form's fields hide the form's own properties of the same name, so links are read this way.
 * @template {keyof Node} Name
 * @param {Name} name
 * @returns {(node: Node) => Node[Name]}
 */
function nodeProperty(name) {
  const get = /** @type {() => any} */ (Object.getOwnPropertyDescriptor(Node.prototype, name)?.get);
  return node => get.call(node);
}

// Looking these up on the global `Node` for every node is a measurable part of a walk.
const ELEMENT_NODE = Node.ELEMENT_NODE;
export const TEXT_NODE = Node.TEXT_NODE;

export const parentOf = nodeProperty('parentNode');
export const firstChildOf = nodeProperty('firstChild');
export const nextSiblingOf = nodeProperty('nextSibling');

/**
 * @param {Node | null | undefined} node
 * @returns {node is Element}
 */
export function isElement(node) {
  return node?.nodeType === ELEMENT_NODE;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Node | null | undefined} node
 * @param {Tag} tag
 * @returns {node is HTMLElementTagNameMap[Tag]}
 */
export function isTag(node, tag) {
  return isElement(node) && node.localName === tag;
}

/**
 * The element that `node` is drawn inside, within its own document.
 * @param {Node} node
 * @returns {Element | null}
 */
export function flatParent(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? parentOf(node);
  if (isElement(parent)) return parent;
  return parent?.nodeType === Node.DOCUMENT_FRAGMENT_NODE
    ? (/** @type {ShadowRoot} */ (parent).host ?? null)
    : null;
}

/**
 * @param {Element} element
 * @param {number} levels
 * @returns {Element} Its flat ancestor that far up, or the outermost one.
 */
export function flatAncestor(element, levels) {
  let ancestor = element;
  for (let level = 0; level < levels; level++) ancestor = flatParent(ancestor) ?? ancestor;
  return ancestor;
}

/**
 * @param {Node} node
 * @returns {Element | null} Its flat parent or, at the top of a frame, that frame.
 */
export function pageParent(node) {
  return flatParent(node) ?? ownerFrame(node);
}

/**
 * @param {Node} node
 * @param {(element: Element) => unknown} test
 * @returns {Element | null} The first of `node` and its flat ancestors that passes.
 */
export function flatClosest(node, test) {
  let element = isElement(node) ? node : flatParent(node);
  while (element && !test(element)) element = flatParent(element);
  return element;
}

/**
 * @param {Element} ancestor
 * @param {Node} node
 * @returns {boolean}
 */
export function flatContains(ancestor, node) {
  return flatClosest(node, element => element === ancestor) !== null;
}

/**
 * @param {Element} element
 * @returns {Document | null} Its document, if it is a frame of this origin. `document.domain` lets
 *   scripts reach those of other origins too, which have a consent of their own.
 */
export function frameDocument(element) {
  const isFrame = element.localName === 'iframe' || element.localName === 'frame';
  const inner = isFrame ? /** @type {HTMLIFrameElement} */ (element).contentDocument : null;
  const address = inner?.location?.origin ?? 'null';
  return address === 'null' || address === location.origin || !/^http/.test(location.origin)
    ? inner
    : null;
}

/**
 * @param {Node} node
 * @returns {Element | null} The frame element that shows `node`, below this engine's document.
 */
export function ownerFrame(node) {
  const owner = node.ownerDocument;
  return owner === document ? null : (owner?.defaultView?.frameElement ?? null);
}

/** @returns {Element | null} The element that keys go to. */
export function focusedElement() {
  let element = document.activeElement;
  while (element) {
    const inner = (element.shadowRoot ?? frameDocument(element))?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/** @type {(Document | ShadowRoot)[] | null} */
let lastRoots = null;

/** Finding them takes a look at every element, so the steps of one action share what was found. */
export function knownRoots() {
  return lastRoots ?? allRoots();
}

export function forgetRoots() {
  lastRoots = null;
}

/**
 * @param {Document | ShadowRoot} [root]
 * @returns {(Document | ShadowRoot)[]} `root`, and every open shadow root and reachable frame in it.
 */
export function allRoots(root = document) {
  const roots = [root];
  for (const scope of roots) {
    const elements = scope.querySelectorAll('*');
    const hasFrames = scope.querySelector('iframe') ?? scope.querySelector('frame');
    for (let i = 0, { length } = elements; i < length; i++) {
      const element = elements[i];
      const inner = element.shadowRoot ?? (hasFrames && frameDocument(element));
      if (inner) roots.push(inner);
    }
  }
  if (root === document) lastRoots = roots;
  return roots;
}

/**
 * @param {MutationObserver} observer Hears of every change in `roots` from now on.
 * @param {(Document | ShadowRoot)[]} roots
 */
export function observeAll(observer, roots) {
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  for (const root of roots) observer.observe(root, everything);
}

/**
 * @param {Element} element
 * @returns {Element[]} What it is drawn inside, from its parent outwards, through frames.
 */
export function ancestorsOf(element) {
  const ancestors = [];
  for (let outer = pageParent(element); outer; outer = pageParent(outer)) ancestors.push(outer);
  return ancestors;
}
