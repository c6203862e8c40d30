// The rules by which the page's fetch and XHR calls are answered in its server's place.

import { matchesUrl } from '../shared/urls.js';

const WITHOUT_BODY = [204, 205, 304];

/** @type {MockRule[]} The latest rule that matches wins. */
let rules = [];

/** @param {MockRule[]} all */
export function setMocks(all) {
  rules = all;
}

/**
 * @param {RequestSummary} request Marked if a rule takes it.
 * @returns {MockRule | undefined}
 */
export function findMock(request) {
  const rule = rules.findLast(({ pattern }) => matchesUrl(pattern, request.url));
  if (rule) request.mocked = true;
  return rule;
}

/**
 * @param {MockRule} rule
 * @returns {{ status: number, body: string | null, headers: [string, string][] } | null} Null for a
 *   rule that only delays the real request.
 */
export function mockedReply(rule) {
  if (rule.status == null && rule.body == null) return null;
  const status = rule.status ?? 200;
  const body = WITHOUT_BODY.includes(status) ? null : (rule.body ?? '');
  const type = /^\s*[[{]/.test(body ?? '') ? 'application/json' : 'text/plain';
  return { status, body, headers: [['content-type', type]] };
}
