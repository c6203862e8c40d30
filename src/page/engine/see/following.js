// What our own action changes does not make a ref stale: the caller meant it, and is told of it.

import { hasPaneChanged, isWorkOnPane, paneOf, swapIn } from './records/panes.js';
import { haveValuesChanged, recordAgain, sharesRow } from './records/rows.js';
import { isListUnchanged } from './records/sameness.js';
import { latestSubject } from './refs.js';
import { CHECKABLE_ROLES, FIELD_ROLES, roleOf } from './roles.js';
import { withoutNumbers } from './strings.js';
import { isStillItself, rebase, sight, swapAround } from './subjects.js';

/** @typedef {import('./subjects.js').Subject} Subject */
/** @typedef {import('./records/panes.js').Action & { edited: Element | null }} Action */

/** @type {Subject | undefined} */
let lastUsed;

/**
 * Lets refs follow what our own action did to their labels, rows and panes, as from Play to Pause.
 * @param {Element | null} actedOn
 * @param {Element[]} controls
 */
export function followAction(actedOn, controls) {
  if (lastUsed) lastUsed.isInUse = false;
  lastUsed = actedOn ? latestSubject(actedOn) : undefined;
  if (lastUsed) lastUsed.isInUse = true;
  const action = actedOn && actionOn(actedOn);
  for (const element of controls) {
    const subject = latestSubject(element);
    if (subject && mayFollow(subject, element, action)) follow(subject, sight(element), action);
  }
  // After "Saving…" the last label is still to come.
  if (lastUsed) lastUsed.isInUse = /…|\.{3}|ing\b|^$/.test(lastUsed.name);
}

/**
 * @param {Element} element
 * @returns {Action}
 */
function actionOn(element) {
  const role = roleOf(element);
  const edited = FIELD_ROLES.has(role) ? element : null;
  const pane = latestSubject(element)?.pane ?? paneOf(sight(element));
  return { element, edited, pane, isEntry: edited !== null || CHECKABLE_ROLES.has(role) };
}

/**
 * Most refs are links that no action could carry along, and are spared a closer look.
 * @param {Subject} subject
 * @param {Element} element
 * @param {Action | null} action
 */
function mayFollow(subject, element, action) {
  const { record, pane, role, name } = subject;
  if (subject.isInUse || (pane && hasPaneChanged(element, pane))) return true;
  if (record?.byValues && haveValuesChanged(element, record)) return true;
  if (record) return isRowEdited(subject, element, action);
  // What is left is a name whose amount has changed, if only by a plural.
  return /\d/.test(name) || (role === 'button' && element.textContent.trim() !== name);
}

/** @type {(subject: Subject, element: Element, action: Action | null) => boolean} */
function isRowEdited({ record }, element, action) {
  return Boolean(record && action?.edited && sharesRow(element, record, action.edited));
}

/**
 * @param {Subject} subject
 * @param {import('./subjects.js').Sighting} sighting
 * @param {Action | null} action
 */
function follow(subject, sighting, action) {
  const { element, role, name } = sighting;
  const { record, pane } = subject;
  if (subject.role !== role) return;
  const swap = pane && swapIn({ element, role, name: subject.name }, pane);
  if (swap && action && isWorkOnPane(subject.name, pane, swap, action))
    subject.pane = paneOf(sighting);
  const isOurs = record
    ? isRowEdited(subject, element, action) && isListUnchanged(record, recordAgain(element, record))
    : name !== subject.name && withoutAmounts(name) === withoutAmounts(subject.name);
  // Also where nothing is amiss, so that small changes do not add up to look like another record.
  if (isOurs ? !swapAround(subject, element) : isStillItself(subject, sighting))
    rebase(subject, sighting);
}

/** @param {string} name Such as "Buy 2 items" or "Pay $12", but not "Delete invoice 7". */
function withoutAmounts(name) {
  return name
    .replace(/\d+ \p{L}|\p{Sc} ?[\d.,]+|[\d.,]+ ?\p{Sc}/gu, withoutNumbers)
    .replace(/s\b/g, '');
}
