// An action from start to finish: find its target, do it, and follow what it started.

import { combinedChangesIn, watchAction } from './combined.js';
import { mask } from './debug/mask.js';
import { forgetRoots } from './dom.js';
import { NotReady } from './errors.js';
import { prepareAction } from './input/actions.js';
import { describe } from './see/describe.js';
import { watchActivity } from './settle/activity.js';

/** @typedef {import('./call.js').Call} Call */
/** @typedef {{ dialog: DialogAnswer, untilMoved: boolean, batch?: number | null }} How */

const URL_CHECK_MS = 15;
/** What goes wrong between two calls is lost if a navigation follows, so the first one stays a while. */
const FIRST_WAIT_MS = 200;

/**
 * @type {{
 *   changes: ReturnType<typeof watchAction>,
 *   activity: ReturnType<typeof watchActivity>,
 *   target: Element | null,
 *   from: { url: string, title: string },
 *   untilMoved: boolean,
 *   confirm: PreparedAction['confirm'],
 * } | null}
 */
let current = null;

/**
 * Returns once the page has settled or starts to leave, and otherwise soon, for `follow` to go on.
 * @param {Call} call
 * @param {{ action: any } & How} args
 */
export async function act(call, { action, ...how }) {
  forgetRoots();
  const { target, perform, confirm } = await prepareAction(call, action);
  if (!call.abilities.realInput) await announce(call, target);
  const line = target ? describe(target) : undefined;
  const watch = startWatching(target, how, confirm);
  try {
    call.commit();
    const notes = await perform();
    const step = await follow(call, { waitMs: FIRST_WAIT_MS });
    // A new ref may cost a question to the bridge, whose answer a navigation would hold back.
    if (line && step.progress !== 'settled' && !line.ref?.value) line.ref = undefined;
    return { target: line, notes, ...step };
  } catch (cause) {
    if (current === watch) stopWatching();
    throw cause;
  }
}

/**
 * On a busy machine the next document can take over before an answer gets out. Knowing that input
 * comes next lets the bridge tell an action that navigated from one that never ran. Real input goes
 * through the bridge and needs no such word.
 * @param {Call} call
 * @param {Element | null} target
 */
async function announce(call, target) {
  await call.ask({ aboutToAct: Date.now() });
  if (target && !target.isConnected) {
    throw new NotReady('not_found', ['the target keeps being replaced'], 'take a new snapshot');
  }
}

/**
 * Watches this document while an action is done in one of its frames from another origin.
 * @param {Call} _call
 * @param {How} how
 */
export function watchForFrame(_call, how) {
  forgetRoots();
  startWatching(null, how);
}

/**
 * Waits up to `waitMs` for what the action started. Reports once that is over, or when `last`.
 * @param {Call} call
 * @param {{ waitMs: number, last?: boolean }} args
 */
export async function follow(call, { waitMs, last }) {
  const watch = current;
  if (!watch) return { progress: 'left' };
  let progress = await watch.activity.settle(call, waitMs);
  const newUrl = location.href === watch.from.url ? undefined : mask(location.href);
  if (progress === 'settled' && watch.untilMoved && !newUrl) {
    progress = 'busy';
    await call.pause(Math.min(waitMs, URL_CHECK_MS));
  }
  const step = { progress, newUrl, activity: watch.activity.report() };
  if (progress !== 'settled' && !last) return step;
  const changes = watch.changes.report(watch.target, call);
  if (current === watch) stopWatching();
  if (!newUrl) watch.confirm?.(() => combinedChangesIn(watch.activity.addedNodes()) ?? changes);
  const { title } = document;
  return {
    ...step,
    changes,
    newTitle: title === watch.from.title ? undefined : title.toWellFormed(),
  };
}

/**
 * @param {Element | null} target
 * @param {How} how
 * @param {PreparedAction['confirm']} [confirm]
 */
function startWatching(target, { dialog, untilMoved, batch }, confirm) {
  stopWatching();
  const from = { url: location.href, title: document.title };
  current = {
    changes: watchAction(batch),
    activity: watchActivity(dialog),
    target,
    from,
    untilMoved,
    confirm,
  };
  // The back-forward cache would bring this watch back with its document.
  addEventListener('pagehide', stopWatching);
  return current;
}

function stopWatching() {
  current?.changes.stop();
  current?.activity.stop();
  current = null;
}
