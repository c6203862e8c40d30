// Accessible names, worked out as Chromium does where it and the specification differ.

import { TEXT_NODE, firstChildOf, isElement, isTag, nextSiblingOf } from '../dom.js';
import { generatedText } from './generated.js';
import { labelledBy, labelsOf } from './labels.js';
import { inOnePass, oncePerPass } from './pass.js';
import { CELL_ROLES, CHECKABLE_ROLES, FIELD_ROLES, roleOf } from './roles.js';
import { isSecretField } from './secrets.js';
import { valueOf } from './states.js';
import { setOf, squeeze } from './strings.js';
import { isMuted } from './visibility.js';

/** A name stops growing after this many nodes, so that nested controls cost no more than flat. */
const MOST_NODES = 400;

const NAMED_BY_CONTENT = new Set([
  ...CHECKABLE_ROLES,
  ...CELL_ROLES,
  ...setOf('button heading link menuitem option tab tooltip treeitem'),
]);

const CONTAINERS = [
  'alert alertdialog application article banner complementary contentinfo dialog document feed',
  'figure form grid group img listbox log main menu menubar navigation radiogroup search separator',
  'status tablist tabpanel timer toolbar tree treegrid',
];
/** Their content is not part of the name of anything around them. */
const KEEP_CONTENT = setOf(CONTAINERS.join(' '));

const CAPTION_TAGS = new Map([
  ['fieldset', 'legend'],
  ['table', 'caption'],
  ['svg', 'title'],
]);

/**
 * @typedef {object} Naming
 * @property {Element} subject
 * @property {number} nodesLeft
 * @property {boolean} referenced Inside what `aria-labelledby` points at.
 * @property {boolean} [inLabel] Inside one of the subject's labels, which may hold the subject.
 * @property {boolean} withHidden That was itself hidden, so what it holds counts even so.
 */

/**
 * @param {Element} element
 * @param {string} [role] Its role, where that is at hand.
 * @returns {string}
 */
export function nameOf(element, role = roleOf(element)) {
  /** @type {Naming} */
  const naming = { subject: element, nodesLeft: MOST_NODES, referenced: false, withHidden: false };
  return inOnePass(
    () =>
      squeeze(givenName(element, naming) ?? '') ||
      (NAMED_BY_CONTENT.has(role) && squeeze(contentOf(element, naming))) ||
      squeeze(lastResort(element)) ||
      // Chromium leaves a link around an article nameless, which helps nobody to find it.
      (role === 'link' ? squeeze(contentOf(element, { ...naming, referenced: true })) : ''),
  );
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string | null} The name that its markup gives it, apart from content and tooltip.
 */
function givenName(element, naming) {
  if (!naming.referenced && element.hasAttribute('aria-labelledby')) {
    const parts = labelledBy(element).map(label => referencedText(label, naming));
    if (parts.some(part => part.trim())) return parts.join(' ');
  }
  const label = element.getAttribute('aria-label');
  if (label?.trim()) return label;
  if (element === naming.subject) {
    const told = naming.referenced ? labelledBy(element) : [];
    const labels = labelsOf(element).filter(each => !told.includes(each));
    const parts = labels.map(each => textOf(each, { ...naming, inLabel: true }));
    if (parts.some(part => part.trim())) return parts.join(' ');
  }
  return nativeName(element, naming);
}

/**
 * @param {Element} label
 * @param {Naming} naming
 */
function referencedText(label, naming) {
  const withHidden =
    !label.checkVisibility({ visibilityProperty: true }) || label.ariaHidden === 'true';
  const inner = { ...naming, referenced: true, withHidden };
  if (label !== naming.subject) return textOf(label, inner);
  return givenName(label, inner) ?? contentOf(label, inner);
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string | null}
 */
function nativeName(element, naming) {
  const tag = element.localName;
  if ((tag === 'img' || tag === 'svg') && element.hasAttribute('role') && !roleOf(element))
    return null;
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt');
  if (tag === 'option' || tag === 'optgroup') return element.getAttribute('label');
  if (tag === 'input') return buttonCaption(/** @type {HTMLInputElement} */ (element));
  const isVector = (tag === 'a' || tag === 'g') && 'ownerSVGElement' in element;
  const captionTag = isVector ? 'title' : CAPTION_TAGS.get(tag);
  const caption = captionTag && element.querySelector(`:scope > ${captionTag}`);
  if (!caption) return null;
  return captionTag === 'title' ? caption.textContent : contentOf(caption, naming);
}

/** @param {HTMLInputElement} input */
function buttonCaption(input) {
  const value = input.getAttribute('value');
  switch (input.type) {
    case 'button':
      return value;
    case 'submit':
      return value ?? 'Submit';
    case 'reset':
      return value ?? 'Reset';
    case 'image':
      return input.alt || value || input.title || 'Submit';
    case 'file':
      return input.title || (input.multiple ? 'Choose Files' : 'Choose File');
    default:
      return null;
  }
}

/** @param {Element} element */
function lastResort(element) {
  return (
    element.getAttribute('title')?.trim() ||
    element.getAttribute('placeholder') ||
    element.getAttribute('aria-placeholder') ||
    ''
  );
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string} What it adds to the name of something else, with the spaces that set it off.
 */
function textOf(element, naming) {
  const tag = element.localName;
  if (element === naming.subject || /^(script|style|noscript|template|title|desc|rt)$/.test(tag))
    return '';
  const { display, visibility } = getComputedStyle(element);
  if (!naming.withHidden && (display === 'none' || isMuted(element))) return '';
  if (tag === 'br') return ' ';
  const gap = display === 'inline' && tag !== 'canvas' ? '' : ' ';
  if (visibility !== 'visible' && !naming.withHidden) {
    return gap + childrenText(element, naming, false) + gap;
  }

  const role = roleOf(element, tag);
  if (FIELD_ROLES.has(role) || role === 'progressbar' || role === 'meter') {
    const value = isSecretField(element) ? '' : valueOf(element, role);
    return ` ${value || (givenName(element, naming) ?? lastResort(element))} `;
  }
  const given = givenName(element, naming);
  if (given) return ` ${given} `;
  // Chromium treats the plain tags behind these roles as mere layout.
  const keeps = KEEP_CONTENT.has(role) && !/^(svg|details|footer|form)$/.test(tag);
  const content = keeps && !naming.referenced ? '' : contentOf(element, naming);
  if (tag === 'q') return `“${content}”`;
  const tooltip = content.trim() || !role ? null : element.getAttribute('title');
  return tooltip ? ` ${tooltip} ` : gap + content + gap;
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function contentOf(element, naming) {
  // A link in a heading in a button is part of three names, and is read once.
  const known = naming.referenced || naming.inLabel ? null : contents(undefined);
  let content = known?.get(element);
  if (content !== undefined) {
    naming.nodesLeft -= content.length >> 4;
    return content;
  }
  const text = childrenText(element, naming, true);
  content = generatedText(element, '::before') + text + generatedText(element, '::after');
  if (naming.nodesLeft > 0) known?.set(element, content);
  return content;
}

const contents = oncePerPass(() => /** @type {Map<Element, string>} */ (new Map()));

/**
 * @param {Element} element
 * @param {Naming} naming
 * @param {boolean} showsText
 * @returns {string}
 */
function childrenText(element, naming, showsText) {
  let text = '';
  /** @param {Node} node */
  const add = node => {
    if (naming.nodesLeft-- <= 0) return;
    if (isElement(node)) text += textOf(node, naming);
    else if (showsText && node.nodeType === TEXT_NODE)
      text += inCase(node.nodeValue ?? '', element);
  };
  if (isTag(element, 'details') && !element.open) {
    element.querySelectorAll(':scope > summary').forEach(add);
    return text;
  }
  const slotted = isTag(element, 'slot') ? element.assignedNodes() : [];
  slotted.forEach(add);
  let node = slotted.length ? null : firstChildOf(element.shadowRoot ?? element);
  for (; node && naming.nodesLeft > 0; node = nextSiblingOf(node)) add(node);
  return text;
}

/**
 * @param {string} text
 * @param {Element} element
 * @returns {string} The text in the letter case that the element draws it in.
 */
function inCase(text, element) {
  const { textTransform } = getComputedStyle(element);
  if (textTransform === 'uppercase') return text.toUpperCase();
  if (textTransform === 'lowercase') return text.toLowerCase();
  if (textTransform !== 'capitalize') return text;
  return text.replace(/(?<![\p{L}\d'’_])\p{Ll}/gu, letter => letter.toUpperCase());
}
