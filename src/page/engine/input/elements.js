// What kind of thing an element is, as far as a mouse and a keyboard care.

import { allRoots, ancestorsOf, flatClosest, isTag } from '../dom.js';
import { CONTROL_ROLES, roleOf } from '../see/roles.js';
import { isEditorInput } from '../see/visibility.js';

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextControl */

const TEXT_TYPES = ['text', 'search', 'url', 'tel', 'email', 'password', 'number'];
const BUTTON_TYPES = ['button', 'submit', 'reset', 'image'];

export const FORM_CONTROLS = 'input:not([type=hidden]),textarea,select';
export const FIELDS = `${FORM_CONTROLS},[contenteditable]:read-write`;
export const CHECKABLES = '[type=checkbox],[type=radio],[role=checkbox],[role=radio],[role=switch]';

/** @param {Element} element */
export function isControl(element) {
  return CONTROL_ROLES.has(roleOf(element)) || element.matches(`summary,${FORM_CONTROLS}`);
}

/**
 * @param {Element} element
 * @returns {Element | null} The control or label that it is part of.
 */
export function controlAround(element) {
  return flatClosest(element, link => isTag(link, 'label') || isControl(link));
}

/**
 * @param {Node | null} node
 * @param {...string} types
 * @returns {node is HTMLInputElement & { checkedForType: true }}
 */
export function isInput(node, ...types) {
  return isTag(node, 'input') && types.includes(node.type);
}

/**
 * @param {Node | null} node
 * @returns {node is TextControl}
 */
export function isTextControl(node) {
  return isTag(node, 'textarea') || isInput(node, ...TEXT_TYPES);
}

/** @param {Element} element */
export function isButton(element) {
  return isTag(element, 'button') || isInput(element, ...BUTTON_TYPES);
}

/**
 * @param {Element} element
 * @returns {boolean} Whether it is, or is inside, an editor other than a form control.
 */
export function isRichText(element) {
  if (element.matches(`${FORM_CONTROLS},button`)) return false;
  return /** @type {HTMLElement} */ (element).isContentEditable || editContextOf(element) !== null;
}

/** @param {Element} element */
export function holdsText(element) {
  return isTextControl(element) || isRichText(element);
}

/**
 * Code editors take keys through a field that is out of sight and holds a scrap at most.
 * @param {Element} field
 */
export function isEditorProxy(field) {
  if (!isTag(field, 'textarea')) return isEditorInput(field);
  return (
    field.parentElement?.clientHeight === 0 || field.offsetWidth < 20 || field.offsetHeight < 4
  );
}

/** @param {Element} element */
export function isEditable(element) {
  return isTextControl(element) ? !element.readOnly : isRichText(element);
}

/**
 * @param {Element} element
 * @returns {EditContext | null}
 */
export function editContextOf(element) {
  return Reflect.get(element, 'editContext') ?? null;
}

/**
 * @param {Element} element Rich text.
 * @returns {Element} The root of its editor.
 */
export function editingHost(element) {
  let host = element;
  while (host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

/**
 * Sets a value past the accessor that React puts on the element, for hosts that run the engine
 * in the page's world: React would otherwise take the `input` event for an echo of its own write.
 * @param {TextControl} control
 * @param {string} value
 */
export function setValue(control, value) {
  Reflect.set(Object.getPrototypeOf(control), 'value', value, control);
}

/**
 * @param {Element} element
 * @returns {Element[]} It and everything it is drawn inside, out through frames.
 */
export function ancestry(element) {
  return [element, ...ancestorsOf(element)];
}

/**
 * @param {Element} element
 * @param {string} selector
 * @returns {Element | null}
 */
export function closest(element, selector) {
  return flatClosest(element, candidate => candidate.matches(selector));
}

/**
 * @param {Element} element
 * @param {string} selector
 * @returns {Element[]} Matches inside it, in the shadow roots of it and its descendants too.
 */
export function within(element, selector) {
  /** @type {(Element | ShadowRoot)[]} */
  const scopes = [element];
  for (const inner of [element, ...element.querySelectorAll('*')]) {
    if (inner.shadowRoot) scopes.push(.../** @type {ShadowRoot[]} */ (allRoots(inner.shadowRoot)));
  }
  return scopes.flatMap(scope => [...scope.querySelectorAll(selector)]);
}

/**
 * @param {string} selector
 * @param {(Document | ShadowRoot)[]} [roots]
 * @returns {Element[]} Matches in every shadow root and reachable frame.
 */
export function everywhere(selector, roots = allRoots()) {
  return roots.flatMap(root => [...root.querySelectorAll(selector)]);
}

/**
 * @param {Node} node Connected.
 * @returns {Document | ShadowRoot}
 */
export function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode());
}
