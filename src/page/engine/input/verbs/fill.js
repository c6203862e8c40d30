// `fill` and `type`: finding each field and giving it its value in the way that its kind needs.

import { isTag } from '../../dom.js';
import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { roleOf } from '../../see/roles.js';
import { markSecret } from '../../see/secrets.js';
import { dropOutline } from '../../see/standing.js';
import { resolveAll, resolveTarget } from '../../see/targets.js';
import { isShown } from '../../see/visibility.js';
import { aimAtEnabled, requireEnabled, requireNotInert, requireVisible } from '../aim/ready.js';
import { closest, holdsText, isInput, within } from '../elements.js';
import { hasFocusWithin } from '../focus.js';
import { allowTime, whenReady } from '../steps.js';
import { isToggle, prepareCheck } from './check.js';
import { controlOf, rejected } from './field.js';
import { KeptText } from './kept-text.js';
import { acceptSuggestion } from './lists/drawn-list.js';
import { findOption } from './lists/options.js';
import { isList, prepareSelect } from './lists/select.js';
import { isPicker, preparePick, prepareSlide } from './picked-values.js';
import { submitFrom } from './submit.js';
import { appendText, replaceText, requireWritable } from './text.js';

/** @typedef {import('../../call.js').Call} Call */

const FIELD_MS = 1000;
const RADIO_GROUP = 'fieldset,[role=radiogroup]';
const YES = /^(true|on|yes|1|checked)$/i;
const NO = /^(false|off|no|0|unchecked|)$/i;

/**
 * @param {Call} call
 * @param {ActionOf<'type'>} action
 * @returns {Promise<PreparedAction>}
 */
export async function prepareType(call, action) {
  const field = fieldFor(action);
  if (isPicker(field))
    return prepareFill(call, { kind: 'fill', entries: [action], submit: action.submit });
  // A person would end a one-line field with Enter, but could not put a line break inside it.
  const isOneLine = isTag(field, 'input');
  const text = isOneLine ? action.text.replace(/\n$/, '') : action.text;
  if (isOneLine && text.includes('\n')) {
    throw rejected(field, 'holds one line, and the text has several', 'type each line by itself');
  }
  await requireTypable(call, field, true);
  const submits = action.submit || text !== action.text;
  const kept = new KeptText();
  const perform = async () => {
    const notes = await kept.track(field, text, () => appendText(call, field, text));
    return submits ? [...notes, ...(await submitFrom(call, field))] : notes;
  };
  // At Enter a message box sends its text, and may have nothing to show for it yet.
  const maySend = submits || text.includes('\n');
  return { target: field, perform, confirm: maySend ? undefined : kept.confirm };
}

/**
 * Later fields are looked for only in their turn, since an earlier one may show or enable them.
 * @param {Call} call
 * @param {ActionOf<'fill'>} action
 * @returns {Promise<PreparedAction>}
 */
export async function prepareFill(call, { entries, submit }) {
  const first = await discreetly(entries[0], () => prepareEntry(call, entries[0], true));
  const kept = new KeptText();
  const perform = async () => {
    /** @type {Notes} */
    const notes = [];
    let step = first;
    for (const [at, entry] of entries.entries()) {
      try {
        await allowTime(call, FIELD_MS);
        if (at > 0) step = await whenReady(call, () => prepareEntry(call, entry, false));
        const prefix = entries.length > 1 ? [describe(step.target), ': '] : [];
        const own = await discreetly(entry, () =>
          kept.track(step.target, entry.text, step.perform),
        );
        if (at < entries.length - 1 && isSearchable(step.target) && !entry.secret) {
          own.push(...(await acceptSuggestion(call, step.target, entry.text)));
        }
        notes.push(...own.map(note => [...prefix, ...(entry.secret ? withoutQuotes(note) : note)]));
      } catch (cause) {
        if (!(cause instanceof PageError) || at === 0) throw cause;
        const done = ` (${at} of ${entries.length} fields ${at > 1 ? 'were' : 'was'} filled before it)`;
        throw new PageError(cause.code, [...cause.parts, done], cause.next);
      }
    }
    kept.requireKeptOnLeaving(step.target);
    return submit ? [...notes, ...(await submitFrom(call, step.target))] : notes;
  };
  const target = entries.length > 1 ? null : first.target;
  return { target, perform, confirm: submit ? undefined : kept.confirm };
}

/** @param {Entry} entry */
function fieldFor({ target, secret }) {
  const named = resolveTarget(target, { prefer: 'field' });
  const isWidget = isToggle(named) || roleOf(named) === 'slider';
  const field = isWidget ? named : controlOf(named);
  if (!secret) return field;
  markSecret(field);
  // It shows what the field holds so far.
  dropOutline();
  return field;
}

/**
 * @param {Call} call
 * @param {Entry} entry
 * @param {boolean} isFirst
 * @returns {Promise<PreparedAction<Element>>}
 */
async function prepareEntry(call, entry, isFirst) {
  const { text } = entry;
  const field = fieldOrGroup(entry);
  if (Array.isArray(field)) return prepareCheck(call, findOption(field[0], field, text), true);
  if (isToggle(field)) return prepareCheck(call, field, asState(field, text));
  if (isList(field) && !isSearchable(field)) return prepareSelect(call, field, [text]);
  if (isInput(field, 'file')) throw rejected(field, 'takes files', 'use `upload`');
  if (isPicker(field) || roleOf(field) === 'slider') {
    await aimAtEnabled(call, field);
    const perform = isPicker(field) ? preparePick(field, text) : prepareSlide(call, field, text);
    return { target: field, perform };
  }
  if (isInput(field, 'number') && !Number.isFinite(Number(text))) {
    throw rejected(field, 'takes only a number', 'write it with digits and a decimal point');
  }
  await requireTypable(call, field, isFirst);
  return { target: field, perform: () => replaceText(call, field, text) };
}

/** @param {Element} field Libraries also build a plain drop-down list on a read-only input. */
function isSearchable(field) {
  const choiceOnly = 'input[readonly]:not([aria-haspopup=dialog], [aria-haspopup=grid])';
  return isList(field) && holdsText(field) && !field.matches(choiceOnly);
}

/**
 * @param {Call} call
 * @param {Element} field
 * @param {boolean} isFirst A person tabs on to the next field, under the suggestions of the last.
 */
async function requireTypable(call, field, isFirst) {
  requireVisible(field);
  requireEnabled(field);
  requireWritable(field);
  try {
    await aimAtEnabled(call, field);
  } catch (cause) {
    const isCovered = cause instanceof PageError && cause.code === 'covered';
    if (!isCovered || (isFirst && !(hasFocusWithin(field) && field.ariaExpanded === 'true')))
      throw cause;
    requireNotInert(field);
  }
}

/**
 * A group of radio buttons is named by its legend, or by the name that they share.
 * @param {Entry} entry
 * @returns {Element | Element[]} The field, or the buttons of such a group.
 */
function fieldOrGroup(entry) {
  /** @param {Element[]} elements */
  const asGroup = elements => {
    const shown = elements.filter(isShown);
    return shown.length > 1 && shown.every(each => roleOf(each) === 'radio') ? shown : undefined;
  };
  try {
    const field = fieldFor(entry);
    const group = isToggle(field) || holdsText(field) ? null : closest(field, RADIO_GROUP);
    const isItsName = group && (group === field || field.matches('legend'));
    return (isItsName && asGroup(within(group, 'input,[role=radio]'))) || field;
  } catch (cause) {
    const isAmbiguous = cause instanceof PageError && cause.code === 'ambiguous';
    const radios = isAmbiguous && asGroup(resolveAll(entry.target));
    if (radios) return radios;
    throw cause;
  }
}

/**
 * Errors and notes quote what a field was given or holds, which for a secret they must not.
 * @template T
 * @param {Entry} entry
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
async function discreetly({ secret }, work) {
  try {
    return await work();
  } catch (cause) {
    if (secret && cause instanceof PageError) cause.parts = withoutQuotes(cause.parts);
    throw cause;
  }
}

/** @param {MessagePart[]} parts */
function withoutQuotes(parts) {
  return parts.map(part => (typeof part === 'object' && 'quote' in part ? '(hidden)' : part));
}

/**
 * @param {Element} toggle
 * @param {string} text
 */
function asState(toggle, text) {
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  if (toggle.getAttribute('value') === text) return true;
  throw rejected(toggle, 'takes true or false', 'use `check` or `uncheck`');
}
