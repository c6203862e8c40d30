// What a reply says of unfinished work and of dialogs.

import { mask } from '../debug/mask.js';
import { isLoop } from './patience.js';

/** @typedef {{ what: string, detail?: string }} Wait Our own words, and text from the page. */

/** A longer timer is a time-out or a refresh, not the next step of an action. */
const LONGEST_MENTIONED_MS = 10_000;

/**
 * @param {WorkFacts} work Unfinished, and not waited for.
 * @returns {boolean} Whether it may yet explain a page that has not changed.
 */
export function isWorthMentioning({ kind, delay }) {
  return kind !== 'frame' && kind !== 'task' && delay <= LONGEST_MENTIONED_MS;
}

/**
 * @param {WorkFacts} work
 * @returns {Wait}
 */
export function nameWork(work) {
  const { kind, label, delay } = work;
  switch (kind) {
    case 'request':
      return { what: 'request', detail: mask(label.replace(` ${location.origin}/`, ' /')) };
    case 'timer':
    case 'interval':
      if (label === 'redirect' && !isLoop(work))
        return { what: `a redirect after ${Math.round(delay)} ms` };
      return { what: `a timer ${isLoop(work) ? 'every' : 'of'} ${Math.round(delay)} ms` };
    case 'frame':
      return { what: 'an animation frame' };
    case 'stream':
      return { what: 'a stream' };
    case 'reply':
      return { what: 'an answer from', detail: label };
    case 'task':
      return { what: 'rendering' };
  }
}

/**
 * @param {Wait[]} waits
 * @returns {Wait[]} The first few that differ.
 */
export function distinct(waits) {
  return [...new Map(waits.map(wait => [wait.what + wait.detail, wait])).values()].slice(0, 5);
}

/**
 * @param {Survey[]} surveys
 * @returns {DialogRecord[]}
 */
export function maskDialogs(surveys) {
  return surveys
    .flatMap(({ dialogs }) => dialogs)
    .map(dialog => ({ ...dialog, message: mask(dialog.message) }));
}
