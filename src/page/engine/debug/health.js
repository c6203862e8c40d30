// The findings of `verify`.

import { STYLE_FILE } from '../../shared/styles.js';
import { allRoots } from '../dom.js';
import { findText } from '../see/text.js';
import { isBlank } from '../settle/placeholders.js';
import { earlierMessages } from './logs.js';
import { mask } from './mask.js';
import { awaitOpenCalls } from './open-calls.js';
import { findOverflow } from './overflow.js';
import { isOverlay } from './overlays.js';
import { documentsIn, faultsSince, isRecordedLate } from './records.js';
import { buildError, devServer, isStuck } from './updates.js';

const MOST_IMAGES = 20;
const MOST_PENDING = 5;

/**
 * @param {import('../call.js').Call} call
 * @param {{ texts: string[], absentTexts: string[], waitMs: number }} args
 */
export async function checkHealth(call, { texts, absentTexts, waitMs }) {
  const pendingRequests = await awaitOpenCalls(call, documentsIn(), waitMs);
  const { updatedAt = 0, scriptsUpdatedAt: since = updatedAt } = devServer() ?? {};
  const missed = since ? [] : (await earlierMessages(call)).records;
  const roots = allRoots();
  const counts = (/** @type {ConsoleRecord | RequestSummary} */ fault) =>
    fault.time >= updatedAt || !updatedAt || isOfScripts(fault);
  const faults = faultsSince(documentsIn(roots), since, missed, counts);
  const images = brokenImages(roots);
  const blank = document.body ? isBlank(document.body, isOverlay) : false;
  const [needsReload, error] = [isStuck(), buildError()];
  const { isCutOff = false, hasPassedOverFailure = false } = devServer() ?? {};
  const isInDoubt = hasPassedOverFailure || faults.failedRequests.some(isDeletedModule);
  return {
    url: mask(location.href),
    title: document.title,
    late: isRecordedLate(),
    blank,
    buildError: error,
    needsReload,
    // A blank page has no state to lose, and one that is cut off says nothing about the code.
    reloadsFirst: (needsReload && (blank || isCutOff)) || (isInDoubt && !error),
    lostServer: devServer()?.connected === false,
    ...faults,
    failedRequests: faults.failedRequests.filter(({ url }) => !images.includes(url)),
    pendingRequests: pendingRequests.slice(0, MOST_PENDING),
    hadFaults: updatedAt > 0 && hadFaultsAsLoaded(roots),
    brokenImages: images,
    overflow: findOverflow(),
    missingTexts: texts.filter(text => !findText(text).length),
    unwantedTexts: absentTexts.filter(text => findText(text).length),
  };
}

/** @param {RequestSummary} request Vite also tries to update a file that nothing imports any more. */
function isDeletedModule({ url, status }) {
  return status === 404 && devServer()?.name === 'Vite' && /[?&]t=\d{13}\b/.test(url);
}

/** @param {(Document | ShadowRoot)[]} roots */
function hadFaultsAsLoaded(roots) {
  const until = devServer()?.firstUpdatedAt ?? 0;
  const isEarly = (/** @type {{ time: number }} */ { time }) => time < until;
  const { errors, failedRequests } = faultsSince(documentsIn(roots), 0, [], isEarly);
  return errors.length + failedRequests.length > 0;
}

/**
 * @param {ConsoleRecord | RequestSummary} fault
 * @returns {boolean} Whether no edit of a style sheet could mend it.
 */
function isOfScripts(fault) {
  if ('text' in fault) return !(fault.text.startsWith('[vite]') && STYLE_FILE.test(fault.text));
  return !/^(?:css|link|image|other)$/.test(fault.type) && !STYLE_FILE.test(fault.url);
}

/**
 * @param {(Document | ShadowRoot)[]} roots
 * @returns {string[]}
 */
function brokenImages(roots) {
  const broken = roots
    .flatMap(root => [...root.querySelectorAll('img')])
    .filter(image => image.complete && image.currentSrc && !image.naturalWidth)
    .filter(image => image.checkVisibility())
    .map(image =>
      mask(image.currentSrc.slice(0, image.currentSrc.startsWith('data:') ? 40 : 2000)),
    );
  return [...new Set(broken)].slice(0, MOST_IMAGES);
}
