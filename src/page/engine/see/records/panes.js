// The record that a control in no row belongs to: what its pane shows. A detail view, an edit form
// or a dialog keeps its elements for the next record, as a list keeps its rows.

import { flatClosest, flatContains, flatParent, isElement } from '../../dom.js';
import { oncePerPass } from '../pass.js';
import { DIALOG, dataIn, hasPiece, readPane, titleBefore, titlesOver } from './pane-text.js';

/** With fewer texts, a box without a title is only a part of a pane. */
const FEWEST_TEXTS = 4;
const MOST_LEVELS = 10;

const AROUND_ALL = 'nav, search, [role=navigation], [role=search], [role=tablist], [role=menubar]';
/** All that they hold is about one thing, wherever it stands. */
const UNIT = `form, article, ${DIALOG}`;
const LIST = 'ul, ol, table, nav, [role=list], [role=listbox], [role=grid], [role=tree]';

/** A control's name says how much a change must show before its ref fails. */
const ABOUT_NO_RECORD =
  /^\W*(next|prev|previous|back|continue|skip|first|last|older|newer|today|close|cancel|dismiss|new|compose|refresh|reload|play|pause|mute|volume|undo|redo|help|menu|settings|get started|(sign|log) ?(in|up|out))( (page|step|slide|month|dialog))?\W*$|^(search|filter|sort|zoom|new|page)\b|^[\d<>‹›«»←→×✕]+$/i;
const DRASTIC =
  /\b(delete|remove|trash|archive|discard|revoke|ban|block|suspend|deactivate|approve|reject|refund|merge|cancel \w+)\b/i;
const ON_A_RECORD =
  /^\W*(edit|save|update|rename|reply|forward|share|send|assign|publish|duplicate|download|pay|mark)\b/i;

/**
 * Holds no element, so that it keeps none alive.
 * @typedef {object} Pane
 * @property {WeakRef<Element>} box
 * @property {string[]} texts
 * @property {string[]} title The heading that the control comes under within the box.
 * @property {string[]} titles That and those further out.
 */

/**
 * @typedef {object} Swap
 * @property {string} was
 * @property {string} is
 * @property {boolean} ofTitle
 */

/**
 * @typedef {object} Action
 * @property {Element} element What was acted on.
 * @property {Pane | null} pane The one that it had before.
 * @property {boolean} isEntry Whether it takes a value.
 */

/** @typedef {import('../subjects.js').Sighting} Sighting */

/**
 * @param {Sighting} control
 * @returns {Pane | null} Null for a control that leads elsewhere or picks what is shown.
 */
export function paneOf({ element, role, name }) {
  if (/^(tab|option|treeitem|searchbox)$/.test(role)) return null;
  const hasAddress =
    role === 'link' && !/^(#!?$|javascript:)/.test(element.getAttribute('href') ?? '#');
  return hasAddress && !(name.length < 30 && actsOnRecord(name)) ? null : paneAround(element);
}

/** @param {string} name */
function actsOnRecord(name) {
  return DRASTIC.test(name) || ON_A_RECORD.test(name);
}

/** @param {Element} element */
function paneAround(element) {
  let part = element;
  for (let level = 0; level < MOST_LEVELS; level++) {
    const box = flatParent(part);
    if (!box || box.matches(AROUND_ALL)) return null;
    const title = titleBefore(part);
    if (title || isPane(box)) {
      const { texts } = readPane(box);
      return { box: weakly(box), texts, title: title ?? [], titles: titlesOver(part) };
    }
    part = box;
  }
  return null;
}

const weakly = oncePerPass((/** @type {Element} */ box) => new WeakRef(box));

const isPane = oncePerPass((/** @type {Element} */ box) => {
  if (box.matches(`body, main, ${DIALOG}`)) return true;
  if (box.matches(`${LIST}, li, tbody, tr, td, label`)) return false;
  const { length } = readPane(box).texts;
  if (!length || length >= FEWEST_TEXTS) return length > 0;
  return box.matches(`${UNIT}, section, aside, :is(${LIST}) + *`);
});

/**
 * @param {Sighting} control
 * @param {Pane} before
 * @returns {Swap | null} What shows that the pane has another record now, if anything does.
 */
export function swapIn({ element, name }, before) {
  const box = before.box.deref();
  if (!box || !hasPaneChanged(element, before) || ABOUT_NO_RECORD.test(name)) return null;
  const title = dataIn(before.title);
  /** @param {string[]} gone */
  const isStillListed = gone => gone.some(piece => hasPiece(element.ownerDocument, piece));

  const titles = replaced(dataIn(before.titles), dataIn(titlesOver(element)));
  if (titles) {
    const isOwn = titles.gone.some(piece => title.includes(piece));
    if (isOwn || actsOnRecord(name) || isStillListed(titles.gone))
      return { was: titles.gone[0], is: titles.came[0], ofTitle: true };
  }

  const { texts, nodes } = readPane(box);
  const data = dataOf(before.texts);
  const change = replaced(data, dataOf(texts));
  if (!change) return null;
  const { gone, came } = change;
  // What stands before the data is a toolbar, or the list that the record is picked from.
  const node = nodes[texts.findIndex(text => dataIn([text]).includes(came[0]))];
  const place = element.compareDocumentPosition(node);
  if (place & Node.DOCUMENT_POSITION_FOLLOWING && !box.matches(UNIT) && !actsOnRecord(name))
    return null;
  const count = Math.min(gone.length, came.length);
  const lead = data.find(piece => !title.includes(piece));
  const isSwapped =
    (count > 1 && count * 4 >= data.length) ||
    (actsOnRecord(name) && gone.includes(lead ?? '')) ||
    isPointOfDialog(node, box) ||
    isStillListed(gone);
  return isSwapped ? { was: gone[0], is: came[0], ofTitle: false } : null;
}

/** The controls of a pane share its texts. */
const dataOf = oncePerPass(dataIn);

/**
 * @param {Node} node
 * @param {Element} box
 * @returns {boolean} Whether it is a dialog's field or its question, and not a remark on a field.
 */
function isPointOfDialog(node, box) {
  const dialog = flatClosest(box, each => each.matches(DIALOG));
  return dialog !== null && (isElement(node) || !dialog.querySelector('input, textarea, select'));
}

/**
 * @param {Element} element A control.
 * @param {Pane} before
 * @returns {boolean} Whether its pane reads differently in any way.
 */
export function hasPaneChanged(element, { box, texts, titles }) {
  const now = box.deref();
  return (
    !areEqual(texts, now ? readPane(now).texts : texts) || !areEqual(titles, titlesOver(element))
  );
}

/** @type {(before: string[], now: string[]) => boolean} */
function areEqual(before, now) {
  return before.length === now.length && before.every((text, at) => text === now[at]);
}

/**
 * @param {string[]} before
 * @param {string[]} now
 * @returns {{ gone: string[], came: string[] } | null} Null if pieces were only added or only taken.
 */
function replaced(before, now) {
  const gone = before.filter(piece => !now.includes(piece));
  const came = gone.length ? now.filter(piece => !before.includes(piece)) : [];
  return came.length ? { gone, came } : null;
}

/**
 * A pane that is emptied between two records must not make the ref forget the first.
 * @param {Pane | null} before
 * @param {Pane | null} now
 * @returns {Pane | null} What to compare with from here on.
 */
export function latestPane(before, now) {
  if (!before || !now || now.box.deref() !== before.box.deref()) return now;
  if (areEqual(before.texts, now.texts)) return now;
  const [old, current] = [dataOf(before.texts), dataOf(now.texts)];
  const isEmptied = current.length < old.length && current.every(piece => old.includes(piece));
  return isEmptied ? before : now;
}

/**
 * A wizard moves on, and a form changes, through what is done in it.
 * @param {string} name That of a control in the pane.
 * @param {Pane} pane
 * @param {Swap} swap
 * @param {Action} action
 * @returns {boolean} Whether the change is the action's own work on that pane.
 */
export function isWorkOnPane(name, pane, swap, action) {
  const box = pane.box.deref();
  if (!box) return false;
  const isUnderTitle = dataIn(action.pane?.titles ?? []).includes(swap.was);
  if (action.isEntry) {
    const picksRecord = action.element.localName === 'select' && swap.ofTitle;
    return isUnderTitle || (!picksRecord && flatContains(box, action.element));
  }
  // Delete may leave itself on the next record, and so may an arrow beside it.
  if (DRASTIC.test(name)) return false;
  const list = action.element.closest(LIST);
  const picksRecord = (swap.ofTitle || list) && action.element.textContent.includes(swap.is);
  const actedIn = action.pane?.box.deref();
  if (picksRecord || !actedIn) return false;
  return flatContains(box, actedIn) || isUnderTitle;
}
