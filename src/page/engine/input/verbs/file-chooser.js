// A click or a key that would open the system's file dialog.

import { isInput } from '../elements.js';
import { innerTarget, listen, windowOf } from '../events.js';
import { useStandIn } from '../mouse/stand-ins.js';

export const ASKS_FOR_FILE = 'the page asks for a file: give it one with `upload`';

/**
 * Keeps the system's file dialog from opening while `work` runs.
 * @param {Element} near
 * @param {() => Promise<unknown>} work
 * @returns {Promise<HTMLInputElement | null>} The input for which it would have opened.
 */
export async function catchFileChooser(near, work) {
  /** @type {Element | null} */
  let chooser = null;
  const restore = useStandIn(near, 'fileChooser', input => (chooser = input));
  const stop = listen([windowOf(near)], ['click'], event => {
    if (!isInput(innerTarget(event), 'file')) return;
    chooser = innerTarget(event);
    event.preventDefault();
  });
  try {
    await work();
  } finally {
    stop();
    restore();
  }
  return chooser;
}
