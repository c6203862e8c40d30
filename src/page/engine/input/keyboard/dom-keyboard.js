// A keyboard made of DOM events. Chromium does nothing by default for these, so each event that
// the page lets through is followed by its default action from the tables here.

import { nextTask } from '../../call.js';
import { isTag } from '../../dom.js';
import { PAGE_SHARE, scrollBox, scrollRange, scrollerAround } from '../aim/scrollers.js';
import { holdsText, isButton, isInput, isRichText, isTextControl } from '../elements.js';
import { fire } from '../events.js';
import { commitEdits, deliver, keyTarget, letPageReact } from '../focus.js';
import { submitImplicitly } from '../forms.js';
import { closeTopmost } from '../top-layer.js';
import { commandFor, isBare } from './commands.js';
import { announceEdit, insertLine, insertText, runCommand } from './editing.js';
import { tab } from './tab-order.js';
import { clearSearch, operateWidget, typeInList } from './widgets.js';

/**
 * A default action. The first that answers true is the last to run.
 * @typedef {(target: HTMLElement, stroke: Stroke) => boolean | Promise<boolean>} Default
 */

const LINE_PX = 40;

/**
 * The control that a Space went down on. It is clicked when the key comes up.
 * @type {Element | null}
 */
let armed = null;

/**
 * @param {string} key
 * @param {(target: HTMLElement, stroke: Stroke) => boolean} applies
 * @param {(target: HTMLElement, stroke: Stroke) => unknown} action
 * @returns {Default}
 */
function on(key, applies, action) {
  return async (target, stroke) => {
    if (stroke.key !== key || !applies(target, stroke)) return false;
    await action(target, stroke);
    return true;
  };
}

/** @type {(target: Element, stroke: Stroke) => boolean} */
const unmodified = (_, stroke) => isBare(stroke);
/** @param {Stroke} stroke */
const shifted = stroke => stroke.modifiers.includes('Shift');
/** @param {Element} target */
const isPressable = target => isButton(target) || isTag(target, 'summary');
/** @param {Element} target */
const isToggledBySpace = target => isPressable(target) || isInput(target, 'checkbox', 'radio');
/** @param {Element} target */
const isMultiline = target => isTag(target, 'textarea') || isRichText(target);
/** @type {(target: Element, stroke: Stroke) => unknown} */
const click = (target, stroke) =>
  fire(target, 'click', { ...modifierFlags(stroke), pointerId: -1 });

/** @type {Default[]} After one of these there is no `keypress`. */
const KEYDOWN = [
  on('Tab', unmodified, (_, stroke) => tab(shifted(stroke))),
  on('Escape', unmodified, target => clearSearch(target) || closeTopmost(target.ownerDocument)),
  on('Enter', target => target.matches(':any-link'), click),
  (target, stroke) => operateWidget(target, stroke),
  (target, stroke) => {
    const command = commandFor(stroke);
    return command ? runCommand(target, command, shifted(stroke)) : false;
  },
  (target, stroke) => stroke.key !== ' ' && scrollByKey(target, stroke),
];

/** @type {Default[]} */
const KEYPRESS = [
  on('Enter', isMultiline, (target, stroke) => insertLine(target, shifted(stroke))),
  on('Enter', isPressable, click),
  on('Enter', target => isTag(target, 'input'), enterInInput),
  on(' ', isToggledBySpace, () => {}),
  async (target, { key }) => {
    if (key === 'Enter') return true;
    if (isTag(target, 'select')) typeInList(target, key);
    else if (holdsText(target)) await insertText(target, key);
    else return false;
    return true;
  },
  scrollByKey,
];

/** @type {Keyboard} */
export const domKeyboard = {
  async send(input, guard) {
    for (const [at, item] of input.entries()) {
      if (typeof item === 'string' || item.down) {
        // Editors and masks do part of their work in a task, which must not fall behind the keys.
        if (at > 0) await nextTask();
        if (!guard(keyTarget())) return false;
      }
      if (typeof item === 'string') await insertText(keyTarget(), item);
      else await (item.down ? keyDown(item) : keyUp(item));
    }
    return true;
  },
};

/** @param {Stroke} stroke */
async function keyDown(stroke) {
  const target = keyTarget();
  if (!(await deliver(target, 'keydown', eventInit(stroke)))) return;
  if (stroke.key === ' ' && isToggledBySpace(target)) armed = target;
  // A handler may have moved the focus. Editing follows it; a link is opened where the key fell.
  const subject = stroke.key === 'Enter' ? target : keyTarget();
  if ((await runDefault(KEYDOWN, subject, stroke)) || !stroke.text) return;
  const charCode = stroke.text.charCodeAt(0);
  const init = { ...eventInit(stroke), keyCode: charCode, which: charCode, charCode };
  const typedInto = keyTarget();
  if (await deliver(typedInto, 'keypress', init)) await runDefault(KEYPRESS, typedInto, stroke);
}

/** @param {Stroke} stroke */
async function keyUp(stroke) {
  const target = keyTarget();
  const allowed = await deliver(target, 'keyup', eventInit(stroke));
  if (stroke.key !== ' ') return;
  const isChosenRadio = isInput(target, 'radio') && target.checked;
  if (allowed && armed === target && !isChosenRadio) click(target, stroke);
  armed = null;
  await letPageReact();
}

/**
 * @param {Default[]} table
 * @param {Element} target
 * @param {Stroke} stroke
 */
async function runDefault(table, target, stroke) {
  for (const action of table) {
    if (!(await action(/** @type {HTMLElement} */ (target), stroke))) continue;
    await letPageReact();
    return true;
  }
  return false;
}

/** @param {Stroke} stroke */
function eventInit(stroke) {
  const { key, code, keyCode, location } = stroke;
  return { key, code, keyCode, which: keyCode, location, ...modifierFlags(stroke) };
}

/** @param {Stroke} stroke */
function modifierFlags({ modifiers }) {
  return {
    ctrlKey: modifiers.includes('Control'),
    altKey: modifiers.includes('Alt'),
    shiftKey: modifiers.includes('Shift'),
    metaKey: modifiers.includes('Meta'),
  };
}

/** @param {HTMLElement} field */
async function enterInInput(field) {
  if (isTextControl(field) && !field.readOnly) {
    if (!(await announceEdit(field, { inputType: 'insertLineBreak' }))) return;
    commitEdits(field);
  }
  submitImplicitly(/** @type {HTMLInputElement} */ (field));
}

/** @type {Default} */
function scrollByKey(target, stroke) {
  const axis = /Left|Right/.test(stroke.key) ? 'x' : 'y';
  const box = /^(Arrow|Page|Home|End| )/.test(stroke.key) && scrollerAround(target, axis);
  if (!box || stroke.modifiers.includes('Alt')) return false;
  const [page, all] = [box.clientHeight * PAGE_SHARE, scrollRange(box, 'y')];
  /** @type {Record<string, number>} */
  const distances = {
    ArrowUp: -LINE_PX,
    ArrowDown: LINE_PX,
    ArrowLeft: -LINE_PX,
    ArrowRight: LINE_PX,
    PageUp: -page,
    PageDown: page,
    ' ': shifted(stroke) ? -page : page,
    Home: -all,
    End: all,
  };
  const distance = distances[stroke.key] ?? 0;
  scrollBox(
    box,
    axis === 'x' ? { left: box.scrollLeft + distance } : { top: box.scrollTop + distance },
  );
  return true;
}
