// The `wait` method: checks conditions each time the page changes, and says which does not hold.

import { CONNECTION_TYPES } from '../../shared/request-types.js';
import { matchesUrl } from '../../shared/urls.js';
import { mask } from '../debug/mask.js';
import { documentsIn, requestRecords } from '../debug/records.js';
import { observeAll } from '../dom.js';
import { PageError } from '../errors.js';
import { pageHeader } from './addresses.js';
import { describe } from './describe.js';
import { inOnePass } from './pass.js';
import { staleRef } from './refs.js';
import { clip, squeeze } from './strings.js';
import { isMalformedSelector, resolveAll, spell } from './targets.js';
import { showsText, visibleText } from './text.js';
import { isShown } from './visibility.js';

/** Styles, addresses and shadow roots change without a mutation of the document. */
const POLL_MS = 12;
/** How long the network must have been quiet for a page to be idle. */
const QUIET_MS = 300;
const LONGEST_EXCERPT = 400;

/**
 * @typedef {object} Conditions
 * @property {string | null} [url]
 * @property {string[]} texts
 * @property {Target[]} targets
 * @property {boolean} gone The texts and the targets must be absent.
 * @property {string[]} absentTexts
 * @property {boolean} load
 * @property {boolean} idle
 */

/**
 * @param {import('../call.js').Call} call
 * @param {{ conditions: Conditions, waitMs: number}} args
 * @returns {Promise<{ unmet?: MessagePart[], found?: Line[], malformed?: boolean }>}
 */
export async function wait(call, { conditions, waitMs }) {
  const end = performance.now() + waitMs;
  let wake = () => {};
  let wasWoken = false;
  const observer = new MutationObserver(() => wake());
  observeAll(observer, [document]);
  try {
    for (;;) {
      const started = performance.now();
      const unmet = inOnePass(() => firstUnmet(conditions));
      const { gone, targets } = conditions;
      if (!unmet && gone) return { malformed: targets.some(isMalformedSelector) };
      if (!unmet) return { found: targets.flatMap(firstShown) };
      if (performance.now() >= end) return { unmet };
      // A large page that keeps changing must have most of the time for itself.
      const rest = 2 * (performance.now() - started);
      const isChurning = wasWoken && rest > POLL_MS / 2;
      wasWoken = false;
      const change = new Promise(resolve => (wake = () => resolve((wasWoken = true))));
      await (isChurning ? call.pause(rest) : call.pause(Math.max(rest, POLL_MS), change));
    }
  } finally {
    observer.disconnect();
  }
}

/**
 * @param {Conditions} conditions
 * @returns {MessagePart[] | undefined}
 */
function firstUnmet({ url, texts, targets, gone, absentTexts, load, idle }) {
  if (url && !matchesAddress(url)) return ['the URL does not match ', { quote: url }];
  if ((load || idle) && document.readyState !== 'complete') return ['the page is still loading'];
  const wanted = gone ? [] : texts;
  const unwanted = gone ? [...texts, ...absentTexts] : absentTexts;
  // What a page has not drawn yet has not gone.
  if ((gone || unwanted.length) && document.readyState === 'loading')
    return ['the page is still loading'];
  const missing = wanted.find(text => !showsText(text));
  if (missing !== undefined) return ['the text ', { quote: missing }, ' is not shown'];
  const present = unwanted.find(showsText);
  if (present !== undefined) return ['the text ', { quote: present }, ' is still shown'];
  for (const target of targets) {
    const matches = resolveAll(target);
    if (matches.some(isShown) !== gone) continue;
    if (gone) return [...spell(target), ' is still shown'];
    if (!matches.length && target.by === 'ref') throw staleRef(target.ref);
    return matches.length
      ? [...spell(target), ' is hidden']
      : ['nothing matches ', ...spell(target)];
  }
  return idle ? networkActivity() : undefined;
}

/** @param {string} pattern A substring, a glob or `/regex/flags`. */
function matchesAddress(pattern) {
  if (matchesUrl(pattern, location.href)) return true;
  const [, source, flags] = /^\/(.+)\/(i?)$/.exec(pattern) ?? [];
  if (!source) return false;
  try {
    return new RegExp(source, flags).test(location.href);
  } catch {
    throw new PageError(
      'usage',
      [{ quote: pattern }, ' is not a valid regular expression'],
      'correct it, or give part of the URL',
    );
  }
}

/** @returns {MessagePart[] | undefined} A stream that has begun to answer does not count. */
function networkActivity() {
  const all = requestRecords(documentsIn()).records;
  const records = all.filter(({ type }) => !CONNECTION_TYPES.includes(type));
  const open = records.find(({ ms, status, failure }) => ms == null && !status && !failure);
  const recent = records.findLast(
    ({ time, ms }) => performance.now() - time - (ms ?? 0) < QUIET_MS,
  );
  if (open) return ['a request is still open: ', { quote: open.url }];
  return recent && ['requests keep being made, last ', { quote: recent.url }];
}

/** @param {Target} target */
function firstShown(target) {
  const element = resolveAll(target).find(isShown);
  return element ? [describe(element)] : [];
}

/** For the message of a wait that timed out. */
export function showing() {
  return { ...pageHeader(), text: excerpt() };
}

/** @returns {string} The start of what a person would read first. */
function excerpt() {
  /** @param {string} selector */
  const textsOf = selector =>
    [...document.querySelectorAll(selector)].slice(0, 3).map(element => visibleText(element));
  const notices = textsOf('dialog[open], [role=dialog], [role=alertdialog], [role=alert]');
  const text = [...notices, textsOf('main, [role=main]').join(' ').trim() || visibleText()];
  return mask(clip(squeeze(text.join(' ').slice(0, 4 * LONGEST_EXCERPT)), LONGEST_EXCERPT));
}
