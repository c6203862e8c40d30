// Refs: which element each stands for, and why one no longer does.

import { PageError } from '../errors.js';
import { RefNumber, issuedRef } from '../numbers.js';
import { inOnePass } from './pass.js';
import { isWholeRow, recordAgain } from './records/rows.js';
import { clip, squeeze } from './strings.js';
import { isStillItself, rebase, sight, subjectOf, swapAround } from './subjects.js';

/** @typedef {import('./subjects.js').Sighting} Sighting */
/** @typedef {import('./subjects.js').Subject} Subject */

const LOOK_AGAIN = 'take a new snapshot and use its refs';

/** @type {WeakMap<Element, RefNumber>} */
const refs = new WeakMap();

/**
 * @param {Sighting} sighting
 * @returns {RefNumber} The ref that it had, unless it has become something else.
 */
export function refOf(sighting) {
  const known = refs.get(sighting.element);
  if (known?.value && isStillItself(known.subject, sighting)) {
    rebase(known.subject, sighting);
    return known;
  }
  const subject = subjectOf(sighting);
  // One that has no number yet may be waiting to be sent in this same reply.
  if (known && !known.value) return Object.assign(known, { subject });
  const ref = new RefNumber(subject);
  refs.set(sighting.element, ref);
  return ref;
}

/**
 * @param {Element} element
 * @returns {Subject | undefined} What its latest ref stands for.
 */
export function latestSubject(element) {
  return refs.get(element)?.subject;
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
export function isRecycled(sighting) {
  const subject = latestSubject(sighting.element);
  return subject !== undefined && !isStillItself(subject, sighting);
}

/**
 * @param {number} number
 * @returns {Element | null} Null once it is gone or stands for something else.
 */
export function liveElement(number) {
  /** @type {Subject | undefined} */
  const subject = issuedRef(number)?.subject;
  const element = subject && attachedElement(subject);
  return element && inOnePass(() => isStillItself(subject, sight(element))) ? element : null;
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
  if (swap) {
    was.push(' under ', { quote: clip(swap.was, 80) });
    now.push(' under ', { quote: clip(swap.is, 80) });
  }
  return new PageError(
    'stale_ref',
    [...was, ', but the page has reused it for ', ...now],
    LOOK_AGAIN,
  );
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
  const { text, caption, values } = record.own;
  const quote = clip(squeeze(record.byValues ? caption + values : text), 80);
  return [line, ' in the row ', { quote }];
}
