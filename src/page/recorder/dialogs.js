// Answers the dialogs that an action raises, and notes the tabs that it tries to open.
// At any other time both are left to the browser and the person.

import { log } from './console.js';
import { absoluteUrl, apply, startOf, wrap } from './natives.js';
import { activeWatch, currentCause } from './work.js';

/** @typedef {import('./work.js').Watch} Watch */

const MOST_NOTED = 20;
const LONGEST_MESSAGE = 500;

/** The page, with the globals of Cursor's preload. */
const page = /** @type {Record<string, any>} */ (window);
const wrappers = new WeakSet();

export function recordDialogs() {
  wrapDialogs();
  wrap(window, 'open', (original, self, args) => {
    const [address, target] = args;
    const opened = activeWatch()?.opened;
    const staysHere = /^_(self|top|parent)$/i.test(target) || (target && page[target]?.window);
    if (opened && opened.length < MOST_NOTED && !staysHere) {
      opened.push(address ? absoluteUrl(address) : 'about:blank');
    }
    return apply(original, self, args);
  });
}

/**
 * @param {Watch} watch
 * @param {DialogAnswer | null} [answer]
 */
export function interceptDialogs(watch, answer) {
  watch.answer = answer ?? { accept: false };
  // Cursor's preload may have run after us and replaced our wrappers.
  if (page.__cursorDialogOverridesApplied) {
    wrapDialogs();
    configureCursor(watch, watch.answer);
  }
}

function wrapDialogs() {
  for (const type of ['alert', 'confirm', 'prompt']) {
    if (wrappers.has(page[type])) continue;
    wrap(window, type, (original, self, args) =>
      raise(type, args, () => apply(original, self, args)),
    );
    wrappers.add(page[type]);
  }
}

/**
 * @param {string} type
 * @param {unknown[]} args
 * @param {() => unknown} leaveToBrowser
 */
function raise(type, [message = '', suggestion = ''], leaveToBrowser) {
  // A timer that the action set may ask after its reply has gone out.
  const watch = activeWatch() ?? currentCause()?.watch;
  if (!watch) return leaveToBrowser();
  const { answer } = watch;
  let result;
  if (!answer) result = leaveToBrowser();
  else if (type === 'confirm') result = answer.accept;
  else if (type === 'prompt') result = answer.accept ? (answer.text ?? String(suggestion)) : null;
  note(watch, type, message, result);
  return result;
}

/**
 * @param {Watch} watch
 * @param {string} type
 * @param {unknown} message
 * @param {unknown} result
 */
function note(watch, type, message, result) {
  const accepted = result !== false && result !== null;
  if (watch.isOver) {
    log('warning', [`${type} ${accepted ? 'accepted' : 'dismissed'} after the action:`, message]);
  } else if (watch.dialogs.length < MOST_NOTED) {
    watch.dialogs.push({ type, message: startOf(String(message), LONGEST_MESSAGE), accepted });
  }
}

/**
 * A page that saved Cursor's `confirm` before we came bypasses our wrapper, and would be told yes.
 * Cursor's stand-ins read this configuration and write to its history.
 * @param {Watch} watch
 * @param {DialogAnswer} answer
 */
function configureCursor(watch, answer) {
  const config = page.__cursorDialogConfig;
  if (!config) return;
  const { confirmResult, promptResult, dialogHistory } = config;
  Object.assign(config, {
    confirmResult: answer.accept,
    promptResult: answer.accept ? (answer.text ?? null) : '',
    dialogHistory: Object.assign([], {
      push: (/** @type {any} */ raised) => note(watch, raised.type, raised.message, raised.result),
    }),
  });
  watch.cleanUps.push(() => Object.assign(config, { confirmResult, promptResult, dialogHistory }));
}
