// The engine's side of `recorder/stand-ins.js`: browser features that answer only to real input.

import { query } from '../../../shared/channel.js';
import { HANDOVER } from '../../../shared/stand-ins.js';
import { innerTarget, listen, windowOf } from '../events.js';

/**
 * @param {Element} near An element of the frame in question.
 * @param {import('../../../shared/stand-ins.js').StandIn} name
 * @param {(element: Element | null) => void} [receive] Gets the elements that the stand-in hands over.
 * @returns {() => void} Puts the real feature back.
 */
export function useStandIn(near, name, receive) {
  const page = near.ownerDocument;
  const view = windowOf(near);
  const stop = listen([view], [HANDOVER + name], event => {
    const { relatedTarget } = /** @type {FocusEvent} */ (event);
    const subject = event.target === view ? relatedTarget : innerTarget(event);
    receive?.(/** @type {Element | null} */ (subject));
  });
  query(page, 'standIn', { name, on: true });
  return () => {
    query(page, 'standIn', { name, on: false });
    stop();
  };
}
