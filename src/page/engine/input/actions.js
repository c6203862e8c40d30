// The table of actions. Each checks its target once, without acting, and returns how to do it.

import { isTag } from '../dom.js';
import { resolveTarget } from '../see/targets.js';
import { skipAnimations } from './animations.js';
import { announceFocus, keyTarget } from './focus.js';
import { prepareCheck } from './verbs/check.js';
import { prepareDrag } from './verbs/drag.js';
import { prepareFocus } from './verbs/field.js';
import { prepareFill, prepareType } from './verbs/fill.js';
import { prepareOptions, prepareSelect } from './verbs/lists/select.js';
import { prepareClick, prepareHover } from './verbs/point.js';
import { preparePress } from './verbs/press.js';
import { prepareScroll } from './verbs/scroll.js';
import { prepareSelectText } from './verbs/select-text.js';
import { prepareSubmit } from './verbs/submit.js';
import { prepareUpload } from './verbs/upload.js';

/** @typedef {import('../call.js').Call} Call */

/**
 * @template {Action['kind']} Kind
 * @typedef {(call: Call, action: ActionOf<Kind>) => PreparedAction | Promise<PreparedAction>} Verb
 */

/** @type {Verb<'click' | 'dblclick' | 'rightclick'>} */
function click(call, { kind, target }) {
  const element = resolveTarget(target);
  // The options of a closed list have no place on screen to click.
  const list = isTag(element, 'option') && element.closest('select');
  const isListed = list && kind === 'click' && !element.getClientRects().length;
  return isListed ? prepareOptions(call, list, [element]) : prepareClick(call, element, kind);
}

/** @type {{ [Kind in Action['kind']]: Verb<Kind> }} */
const VERBS = {
  click,
  dblclick: click,
  rightclick: click,
  hover: prepareHover,
  focus: prepareFocus,
  check: (call, { target, checked }) =>
    prepareCheck(call, resolveTarget(target, { prefer: 'field' }), checked),
  type: prepareType,
  fill: prepareFill,
  submit: prepareSubmit,
  select_text: prepareSelectText,
  select_option: (call, { target, options }) =>
    prepareSelect(call, resolveTarget(target, { prefer: 'field' }), options),
  press: preparePress,
  scroll: prepareScroll,
  drag: prepareDrag,
  upload: prepareUpload,
};

/**
 * Throws `NotReady` while the target may yet become ready.
 * @param {Call} call
 * @param {Record<string, object>} request One entry: the kind of action, and its arguments.
 * @returns {Promise<PreparedAction>}
 */
export async function prepareAction(call, request) {
  const [[kind, details]] = Object.entries(request);
  const action = /** @type {Action} */ ({ kind, ...details });
  catchUp();
  const verb = /** @type {Verb<Action['kind']>} */ (VERBS[action.kind]);
  const { perform, ...prepared } = await verb(call, action);
  return {
    ...prepared,
    // Menus move the focus from a timer of their own, which is then already in the queue.
    perform: () => perform().finally(() => document.hasFocus() || setTimeout(announceFocus)),
  };
}

/** Gives a hidden or unfocused page the events that it has missed since the last action. */
function catchUp() {
  if (!document.documentElement) return;
  announceFocus();
  skipAnimations(keyTarget());
}
