// An element's ARIA role, given or implied, and the classes of roles that the engine tells apart.

import { flatClosest, flatParent, isTag } from '../dom.js';
import { setOf } from './strings.js';

/** Roles that hold a value which a person enters or picks. */
export const FIELD_ROLES = setOf('textbox searchbox combobox listbox slider spinbutton');

export const CHECKABLE_ROLES = setOf('checkbox radio switch menuitemcheckbox menuitemradio');

/** Roles that a person operates. Each gets a ref. */
export const CONTROL_ROLES = new Set([
  ...FIELD_ROLES,
  ...CHECKABLE_ROLES,
  ...setOf('button link menuitem option tab treeitem'),
]);

export const CELL_ROLES = setOf('cell gridcell columnheader rowheader');

const OTHER_ROLES = [
  'alert alertdialog application article banner blockquote caption code complementary contentinfo',
  'definition deletion dialog document emphasis feed figure form generic grid group heading img',
  'insertion list listitem log main mark marquee math menu menubar meter navigation note paragraph',
  'progressbar radiogroup region row rowgroup scrollbar search separator status strong subscript',
  'superscript table tablist tabpanel term time timer toolbar tooltip tree treegrid none',
];
const KNOWN_ROLES = new Set([...CONTROL_ROLES, ...CELL_ROLES, ...setOf(OTHER_ROLES.join(' '))]);

const SYNONYMS = new Map([
  ['presentation', 'none'],
  ['image', 'img'],
  ['directory', 'list'],
  ['doc-backlink', 'link'],
  ['doc-biblioref', 'link'],
  ['doc-glossref', 'link'],
  ['doc-noteref', 'link'],
]);

/** Any other type is a `textbox`, dates and colours included, since `fill` takes them all. */
const INPUT_ROLES = new Map(
  Object.entries({
    button: 'button',
    checkbox: 'checkbox',
    file: 'button',
    hidden: '',
    image: 'button',
    number: 'spinbutton',
    radio: 'radio',
    range: 'slider',
    reset: 'button',
    search: 'searchbox',
    submit: 'button',
  }),
);

/** @type {Record<string, string | ((element: any) => string)>} */
const IMPLIED = {
  a: linkRole,
  area: linkRole,
  article: 'article',
  aside: 'complementary',
  blockquote: 'blockquote',
  button: 'button',
  details: 'group',
  dialog: 'dialog',
  fieldset: 'group',
  figure: 'figure',
  footer: element => (isInSection(element) ? '' : 'contentinfo'),
  form: 'form',
  h1: 'heading',
  h2: 'heading',
  h3: 'heading',
  h4: 'heading',
  h5: 'heading',
  h6: 'heading',
  header: element => (isInSection(element) ? '' : 'banner'),
  hr: 'separator',
  img: element => (element.getAttribute('alt') === '' ? '' : 'img'),
  input: inputRole,
  li: 'listitem',
  main: 'main',
  menu: 'list',
  meter: 'meter',
  nav: 'navigation',
  ol: 'list',
  optgroup: 'group',
  option: 'option',
  output: 'status',
  p: 'paragraph',
  progress: 'progressbar',
  search: 'search',
  section: 'region',
  select: element => (element.multiple || element.size > 1 ? 'listbox' : 'combobox'),
  summary: element => (isTag(element.parentNode, 'details') ? 'button' : ''),
  svg: 'img',
  table: 'table',
  td: 'cell',
  textarea: 'textbox',
  th: element => (element.scope.startsWith('row') ? 'rowheader' : 'columnheader'),
  tr: 'row',
  ul: 'list',
};
const TAG_ROLES = new Map(Object.entries(IMPLIED));

/**
 * @param {Element} element
 * @param {string} [tag] Its local name, where that is at hand.
 * @returns {string} Empty for an element without a role.
 */
export function roleOf(element, tag = element.localName) {
  const implied = TAG_ROLES.get(tag) ?? '';
  const native = typeof implied === 'string' ? implied : implied(element);
  if (!element.hasAttributes()) return native;
  const given = givenRole(element);
  if (given && given !== 'none' && given !== 'generic') return given;
  // `role="none"` cannot take the role from something that a person can operate.
  if (CONTROL_ROLES.has(native)) return native;
  if (isEditingHost(element)) return 'textbox';
  return given ? '' : native;
}

/**
 * @param {string} written A role as a page or a caller spells it.
 * @returns {string}
 */
export function canonicalRole(written) {
  const role = written.toLowerCase();
  return SYNONYMS.get(role) ?? role;
}

/**
 * @param {Element} element
 * @returns {boolean} Whether it is the outermost element of a rich-text editor.
 */
function isEditingHost(element) {
  const isEditable = (/** @type {Element | null} */ node) =>
    /** @type {HTMLElement | null} */ (node)?.isContentEditable === true;
  if (!element.hasAttribute('contenteditable')) return false;
  return isEditable(element) && !isEditable(flatParent(element));
}

/** @param {Element} element */
function givenRole(element) {
  const written = element.getAttribute('role');
  if (!written || KNOWN_ROLES.has(written)) return written;
  return written
    .split(/\s+/)
    .map(canonicalRole)
    .find(role => KNOWN_ROLES.has(role));
}

/** @param {Element} element */
function linkRole(element) {
  return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
}

/** @param {HTMLInputElement} input */
function inputRole(input) {
  const role = INPUT_ROLES.get(input.type) ?? 'textbox';
  if (role === 'checkbox' && input.hasAttribute('switch')) return 'switch';
  return role !== 'slider' && FIELD_ROLES.has(role) && input.list ? 'combobox' : role;
}

/** @param {Element} element */
function isInSection(element) {
  return flatClosest(element, each => /^(article|aside|main|nav|section)$/.test(each.localName));
}
