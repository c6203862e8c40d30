// The findings of `verify`.

import { allRoots } from '../dom.js';
import { findText } from '../see/text.js';
import { isBlank } from '../settle/placeholders.js';
import { earlierMessages } from './logs.js';
import { mask } from './mask.js';
import { findOverflow } from './overflow.js';
import { isOverlay } from './overlays.js';
import { documentsIn, faultsSince, isRecordedLate } from './records.js';
import { buildError, devServer, isStuck } from './updates.js';

const MOST_IMAGES = 20;

/**
 * @param {import('../call.js').Call} call
 * @param {{ texts: string[], absentTexts: string[] }} args
 */
export async function checkHealth(call, { texts, absentTexts }) {
  const since = devServer()?.updatedAt ?? 0;
  const missed = since ? [] : (await earlierMessages(call)).records;
  const roots = allRoots();
  const faults = faultsSince(documentsIn(roots), since, missed);
  const images = brokenImages(roots);
  const blank = document.body ? isBlank(document.body, isOverlay) : false;
  const needsReload = isStuck();
  return {
    url: mask(location.href),
    title: document.title,
    late: isRecordedLate(),
    blank,
    buildError: buildError(),
    needsReload,
    // A blank page has no state to lose, and one that is cut off says nothing about the code.
    reloadsFirst: needsReload && (blank || devServer()?.isCutOff === true),
    lostServer: devServer()?.connected === false,
    ...faults,
    failedRequests: faults.failedRequests.filter(({ url }) => !images.includes(url)),
    brokenImages: images,
    overflow: findOverflow(),
    missingTexts: texts.filter(text => !findText(text).length),
    unwantedTexts: absentTexts.filter(text => findText(text).length),
  };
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
