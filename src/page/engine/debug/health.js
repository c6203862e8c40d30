// The findings of `verify`, and the page's own measurements for `profile`.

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
  const missed = since ? [] : await earlierMessages(call);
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

/**
 * @param {unknown} _call
 * @param {{ lastMs: number }} args How long the profile ran.
 */
export function readVitals(_call, { lastMs }) {
  const since = performance.now() - lastMs;
  const longTasks = buffered('longtask').filter(task => task.startTime + task.duration >= since);
  return {
    longTasksMs: longTasks.map(task => task.duration),
    lcpMs: buffered('largest-contentful-paint').at(-1)?.startTime,
    cls: worstShiftBurst(/** @type {any[]} */ (buffered('layout-shift'))),
  };
}

/** @param {string} type */
function buffered(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/**
 * CLS is the largest sum of shifts that are under a second apart, within five seconds.
 * @param {{ startTime: number, value: number, hadRecentInput: boolean }[]} shifts
 */
function worstShiftBurst(shifts) {
  let worst = 0;
  let burst = { first: -Infinity, last: -Infinity, sum: 0 };
  for (const { startTime, value } of shifts.filter(shift => !shift.hadRecentInput)) {
    const goesOn = startTime - burst.last < 1000 && startTime - burst.first < 5000;
    if (!goesOn) burst = { first: startTime, last: startTime, sum: 0 };
    burst.last = startTime;
    burst.sum += value;
    worst = Math.max(worst, burst.sum);
  }
  return worst;
}
