// Refs: which element each stands for, and whether that is still the thing the caller was shown.

import { flatAncestor, flatClosest, flatContains } from '../dom.js';
import { PageError } from '../errors.js';
import { RefNumber, issuedRef } from '../numbers.js';
import { nameOf } from './names.js';
import { inOnePass, oncePerPass } from './pass.js';
import { columnAgain, columnOf } from './records/columns.js';
import { isWorkOnPane, latestPane, paneOf, swapIn } from './records/panes.js';
import { piecesOf } from './records/pieces.js';
import { isWholeRow, recordAgain, recordOf, sharesRow } from './records/rows.js';
import { isListUnchanged, isSameRecord, isSameRow } from './records/sameness.js';
import { CHECKABLE_ROLES, FIELD_ROLES, roleOf } from './roles.js';
import { clip, squeeze, withoutNumbers } from './strings.js';
import { visibleText } from './text.js';

const LOOK_AGAIN = 'take a new snapshot and use its refs';

/**
 * What the caller was shown under a ref.
 * @typedef {object} Subject
 * @property {WeakRef<Element>} element
 * @property {string} role
 * @property {string} name
 * @property {import('./records/rows.js').RowRecord | null} record
 * @property {import('./records/columns.js').ColumnRecord | null} column
 * @property {import('./records/panes.js').Pane | null} pane
 * @property {{ url: string, heading: string }} view The screen of a single-page app.
 * @property {string[]} [earlierNames] Other names that it has had through our own actions.
 */

/**
 * An element with the role and the name that it is known by right now.
 * @typedef {{ element: Element, role: string, name: string }} Sighting
 */

/** @type {WeakMap<Element, RefNumber>} */
const refs = new WeakMap();
/** @type {Subject | null} What an action is being followed on, whose label is free to change. */
let lastUsed = null;

/**
 * @param {Sighting} sighting
 * @returns {RefNumber} The ref that it had, unless it has become something else.
 */
export function refOf({ element, role, name }) {
  const known = refs.get(element);
  if (known?.value && isStillItself(known.subject, element, role, name)) {
    rebase(known.subject, element, name);
    return known;
  }
  const record = recordOf(element, name);
  /** @type {Subject} */
  const subject = {
    element: new WeakRef(element),
    role,
    name,
    record,
    column: columnOf(element, record?.sure ?? false),
    pane: record?.sure ? null : paneOf({ element, role, name }),
    view: viewOf(element.ownerDocument),
  };
  // One that has no number yet may be waiting to be sent in this same reply.
  if (known && !known.value) return Object.assign(known, { subject });
  const ref = new RefNumber(subject);
  refs.set(element, ref);
  return ref;
}

/**
 * @param {Element} element
 * @returns {boolean} Whether the caller was given a ref for it at some time.
 */
export function hasIssuedRef(element) {
  return Boolean(refs.get(element)?.value);
}

/**
 * @param {Sighting} sighting
 * @returns {boolean} Whether its latest ref no longer stands for it.
 */
export function isRecycled({ element, role, name }) {
  const known = refs.get(element);
  return known !== undefined && !isStillItself(known.subject, element, role, name);
}

/**
 * @param {number} number
 * @returns {Element | null} Null once it is gone or stands for something else.
 */
export function liveElement(number) {
  /** @type {Subject | undefined} */
  const subject = issuedRef(number)?.subject;
  const element = subject && attachedElement(subject);
  return element && inOnePass(() => matchesNow(subject, element)) ? element : null;
}

/**
 * @param {number} number
 * @returns {PageError} Why `liveElement` has nothing for it.
 */
export function staleRef(number) {
  /** @type {Subject | undefined} */
  const subject = issuedRef(number)?.subject;
  if (!subject) {
    const cause = `e${number} is not on this page: it is from an earlier page or another tab`;
    return new PageError('stale_ref', [cause], LOOK_AGAIN);
  }
  const element = attachedElement(subject);
  const was = [`e${number} was `, ...account(subject.role, subject.name, subject.record)];
  if (!element) return new PageError('stale_ref', [...was, ', which is gone'], LOOK_AGAIN);
  const { role, name } = sight(element);
  const now = account(role, name, subject.record && recordAgain(element, subject.record));
  const swap = swapAround(subject, element);
  const view = viewOf(element.ownerDocument);
  if (swap) {
    was.push(' under ', { quote: clip(swap.was, 80) });
    now.push(' under ', { quote: clip(swap.is, 80) });
  } else if (view.heading !== subject.view.heading) now.push(' under ', { quote: view.heading });
  return new PageError(
    'stale_ref',
    [...was, ', but the page has reused it for ', ...now],
    LOOK_AGAIN,
  );
}

/**
 * Lets refs follow what our own action did to their labels, as from Play to Pause.
 * @param {Element | null} actedOn
 * @param {Element[]} controls
 */
export function followAction(actedOn, controls) {
  lastUsed = (actedOn && refs.get(actedOn)?.subject) ?? null;
  const usedRole = actedOn ? roleOf(actedOn) : '';
  const edited = FIELD_ROLES.has(usedRole) ? actedOn : null;
  const action = actedOn && {
    element: actedOn,
    pane: lastUsed ? lastUsed.pane : paneOf(sight(actedOn)),
    isEntry: edited !== null || CHECKABLE_ROLES.has(usedRole),
  };
  for (const element of controls) {
    /** @type {Subject | undefined} */
    const subject = refs.get(element)?.subject;
    if (!subject || !mayFollow(subject, element, edited)) continue;
    const control = sight(element);
    const { role, name } = control;
    if (subject.role !== role || hasChangedView(subject, element)) continue;
    const { record, pane } = subject;
    const swap = pane && swapIn({ element, role, name: subject.name }, pane);
    if (swap && action && isWorkOnPane(subject.name, pane, swap, action))
      subject.pane = paneOf(control);
    if (swapAround(subject, element)) continue;
    const isOurs = record
      ? edited !== null &&
        sharesRow(element, record, edited) &&
        isListUnchanged(record, recordAgain(element, record))
      : name !== subject.name && withoutAmounts(name) === withoutAmounts(subject.name);
    // Small changes must not add up to look like another record.
    const keepsUp = subject === lastUsed || pane || record?.own.values;
    if (isOurs || (keepsUp && isStillItself(subject, element, role, name))) {
      rebase(subject, element, name);
    }
  }
  // After "Saving…" the last label is still to come.
  if (!/…|\.{3}|ing\b|^$/.test(lastUsed?.name ?? '')) lastUsed = null;
}

/**
 * Most refs are links that no action could carry along, and are spared a closer look.
 * @param {Subject} subject
 * @param {Element} element
 * @param {Element | null} edited
 */
function mayFollow(subject, element, edited) {
  const { record, pane, role, name } = subject;
  if (subject === lastUsed || pane || record?.own.values) return true;
  if (record) return edited !== null && sharesRow(element, record, edited);
  return role !== 'link' || /\d/.test(name);
}

/**
 * @param {Element} element
 * @returns {Sighting}
 */
export function sight(element) {
  const role = roleOf(element);
  return { element, role, name: nameOf(element, role) || textLabel(element, role) };
}

/**
 * @param {Subject} subject
 * @param {Element} element
 */
function matchesNow(subject, element) {
  const { role, name } = sight(element);
  return isStillItself(subject, element, role, name);
}

/**
 * @param {Subject} subject
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 */
function isStillItself(subject, element, role, name) {
  if (role !== subject.role || hasChangedView(subject, element)) return false;
  if (swapAround(subject, element)) return false;
  const before = subject.record;
  const now = before && recordAgain(element, before);
  if (before && now && !before.bare && !isSameRow(before, now)) return false;
  if (name === subject.name) return true;
  const isInPlace = !before?.bare || !now || isListUnchanged(before, now);
  if (isInPlace && withoutCounts(name) === withoutCounts(subject.name)) return true;

  const byOurAction = subject === lastUsed || (subject.earlierNames?.includes(name) ?? false);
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
 * @returns {{ was: string, is: string } | null} What shows that its column or pane was reused.
 */
function swapAround({ role, name, column, pane }, element) {
  const heads = column && columnAgain(flatAncestor(element, column.levels));
  if (heads && !isSameRecord(column, heads))
    return { was: squeeze(column.own.text), is: squeeze(heads.own.text) };
  return pane && swapIn({ element, role, name }, pane);
}

/**
 * @param {Subject} subject
 * @param {Element} element
 * @param {string} name
 */
function rebase(subject, element, name) {
  if (name !== subject.name) {
    subject.earlierNames = [subject.name, ...(subject.earlierNames ?? [])].slice(0, 3);
  }
  subject.name = name;
  const { record } = subject;
  subject.record = record && !record.bare ? recordAgain(element, record) : recordOf(element, name);
  const hasRow = subject.record?.sure ?? false;
  subject.column = columnOf(element, hasRow) ?? subject.column;
  const pane = hasRow ? null : paneOf({ element, role: subject.role, name });
  subject.pane = latestPane(subject.pane, pane);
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

/** @param {string} name Such as "Buy 2 items" or "Pay $12", but not "Delete invoice 7". */
function withoutAmounts(name) {
  return name
    .replace(/\d+ \p{L}|\p{Sc} ?[\d.,]+|[\d.,]+ ?\p{Sc}/gu, withoutNumbers)
    .replace(/s\b/g, '');
}

/** @param {string} name Such as "Inbox (3)" or "Resend in 20s". */
function withoutCounts(name) {
  return name.replace(/\(\d+\)|\d+ ?s(ec(onds?)?)?\b/g, withoutNumbers);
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

/** @param {Subject} subject */
function attachedElement(subject) {
  const element = subject.element.deref();
  return element?.isConnected && element.ownerDocument.defaultView ? element : null;
}

/**
 * @param {string} role
 * @param {string} name
 * @param {Subject['record']} record
 * @returns {MessagePart[]}
 */
function account(role, name, record) {
  const line = { role: role || 'element', name: clip(name, 80) };
  if (!record || record.bare || isWholeRow(record)) return [line];
  return [
    line,
    ' in the row ',
    {
      quote: clip(
        squeeze(record.byValues ? record.own.caption + record.own.values : record.own.text),
        80,
      ),
    },
  ];
}
