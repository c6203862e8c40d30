// The calls whose answers a verdict must not be ahead of.

import { CALL_TYPES } from '../../shared/request-types.js';
import { POLL_MS } from '../settle/patience.js';
import { requestRecords } from './records.js';

/** A call that has been open for longer is taken for a long poll. */
const LONGEST_CALL_MS = 5000;
/** For the page to draw what an answer has brought, or to make its next call. */
const AFTERMATH_MS = 50;
const CHECK_MS = 5 * POLL_MS;

/**
 * @param {import('../call.js').Call} call
 * @param {Document[]} documents
 * @param {number} waitMs
 * @returns {Promise<RequestSummary[]>} Those that are still open.
 */
export async function awaitOpenCalls(call, documents, waitMs) {
  const end = performance.now() + Math.min(waitMs, LONGEST_CALL_MS);
  for (let quietAt = 0; ; await call.pause(CHECK_MS)) {
    const time = performance.now();
    const open = requestRecords(documents).records.filter(isOpen);
    if (open.some(each => time - each.time < LONGEST_CALL_MS)) quietAt = time + AFTERMATH_MS;
    if (time >= Math.min(quietAt, end)) return open;
  }
}

/** @param {RequestSummary} request The overlay of Next.js makes calls of its own. */
function isOpen({ type, ms, url }) {
  return ms === undefined && CALL_TYPES.includes(type) && !url.includes('/__nextjs');
}
