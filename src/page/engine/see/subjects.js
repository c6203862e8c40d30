// What the caller was shown under a ref, and whether its element is still that.

import { flatAncestor, flatClosest, flatContains } from '../dom.js';
import { nameOf } from './names.js';
import { oncePerPass } from './pass.js';
import { columnAgain, columnOf } from './records/columns.js';
import { latestPane, paneOf, swapIn } from './records/panes.js';
import { piecesOf } from './records/pieces.js';
import { isWholeRow, recordAgain, recordOf } from './records/rows.js';
import { isListUnchanged, isSameRecord, isSameRow } from './records/sameness.js';
import { roleOf } from './roles.js';
import { clip, squeeze, withoutNumbers } from './strings.js';
import { visibleText } from './text.js';

/**
 * @typedef {object} Subject
 * @property {WeakRef<Element>} element
 * @property {string} role
 * @property {string} name
 * @property {import('./records/rows.js').RowRecord | null} record
 * @property {import('./records/columns.js').ColumnRecord | null} column
 * @property {import('./records/panes.js').Pane | null} pane
 * @property {{ url: string, heading: string }} view The screen of a single-page app.
 * @property {string[]} [earlierNames] Other names that it has had through our own actions.
 * @property {boolean} [isInUse] An action on it is being followed, so its label is free to change.
 */

/**
 * An element with the role and the name that it is known by right now.
 * @typedef {{ element: Element, role: string, name: string }} Sighting
 */

/**
 * @param {Element} element
 * @returns {Sighting}
 */
export function sight(element) {
  const role = roleOf(element);
  return { element, role, name: nameOf(element, role) || textLabel(element, role) };
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string} What a nameless element goes by. A container's content may change freely.
 */
function textLabel(element, role) {
  const isContainer = role
    ? !/^(listitem|row|paragraph|article)$/.test(role)
    : element.scrollHeight > element.clientHeight + 40;
  return isContainer || element.childElementCount > 20
    ? ''
    : clip(squeeze(/** @type {HTMLElement} */ (element).innerText || visibleText(element)), 200);
}

/**
 * @param {Sighting} sighting
 * @returns {Subject}
 */
export function subjectOf(sighting) {
  const { element, role, name } = sighting;
  const record = recordOf(element, name);
  return {
    element: new WeakRef(element),
    role,
    name,
    record,
    column: columnOf(element, record?.sure ?? false),
    pane: record?.sure ? null : paneOf(sighting),
    view: viewOf(element.ownerDocument),
  };
}

/**
 * @param {Subject} subject
 * @param {Sighting} sighting
 */
export function isStillItself(subject, { element, role, name }) {
  if (role !== subject.role || swapAround(subject, element)) return false;
  const before = subject.record;
  const now = before && recordAgain(element, before);
  if (before && now && !before.bare && !isSameRow(before, now)) return false;
  if (name === subject.name) return true;
  const isInPlace = !before?.bare || !now || isListUnchanged(before, now);
  if (isInPlace && withoutCounts(name) === withoutCounts(subject.name)) return true;

  const byOurAction = subject.isInUse || (subject.earlierNames?.includes(name) ?? false);
  if (!before || !now) return byOurAction;
  // A row that is clicked as a whole is named by its text, which has been judged already.
  if (!before.bare) return byOurAction || isWholeRow(before);
  if (byOurAction && isInPlace) return true;
  const { text } = before.own;
  return piecesOf(text).length > 1 && text !== now.own.text && isSameRecord(before, now);
}

/**
 * @param {Subject} subject
 * @param {Element} element
 * @returns {{ was: string, is: string } | null} What shows that its screen, column or pane was reused.
 */
export function swapAround(subject, element) {
  const { role, name, view, column, pane } = subject;
  if (hasChangedView(subject, element))
    return { was: view.heading, is: viewOf(element.ownerDocument).heading };
  const heads = column && columnAgain(flatAncestor(element, column.levels));
  if (heads && !isSameRecord(column, heads))
    return { was: squeeze(column.own.text), is: squeeze(heads.own.text) };
  return pane && swapIn({ element, role, name }, pane);
}

/**
 * Takes what it shows now as what the caller knows.
 * @param {Subject} subject
 * @param {Sighting} sighting
 */
export function rebase(subject, sighting) {
  const { element, name } = sighting;
  if (name !== subject.name) {
    subject.earlierNames = [subject.name, ...(subject.earlierNames ?? [])].slice(0, 3);
  }
  subject.name = name;
  const { record, column } = subject;
  subject.record = record && !record.bare ? recordAgain(element, record) : recordOf(element, name);
  if (column) subject.column = { ...column, ...columnAgain(flatAncestor(element, column.levels)) };
  subject.pane = subject.record?.sure ? null : latestPane(subject.pane, paneOf(sighting));
  subject.view = viewOf(element.ownerDocument);
}

/**
 * A router that keeps a screen's elements for the next screen keeps its buttons too.
 * @param {Subject} subject
 * @param {Element} element
 */
function hasChangedView({ role, view }, element) {
  if (role !== 'button') return false;
  const now = viewOf(element.ownerDocument);
  if (now.url === view.url || now.heading === view.heading) return false;
  const shared = 'nav, header, footer, aside, [role=navigation], [role=banner], [role=tablist]';
  const main = element.ownerDocument.querySelector('main');
  return main ? flatContains(main, element) : !flatClosest(element, each => each.matches(shared));
}

const viewOf = oncePerPass((/** @type {Document} */ owner) => {
  const heading = owner.querySelector('main h1, main h2') ?? owner.querySelector('h1, h2');
  return { url: owner.URL, heading: clip(squeeze(heading?.textContent ?? ''), 80) };
});

/** @param {string} name Such as "Inbox (3)" or "Resend in 20s". */
function withoutCounts(name) {
  return name.replace(/\(\d+\)|\d+ ?s(ec(onds?)?)?\b/g, withoutNumbers);
}
