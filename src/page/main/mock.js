// Hands a tab's mock rules to the recorder of a new document, before the page's first request.

import { query } from '../shared/channel.js';

/** The twin of `Site::is_local`. */
const LOCAL =
  /^https?:\/\/(((.+\.)?localhost|.+\.test)\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1\])(:\d+)?$/;

/** @param {string} message JSON of the rules, and of the other sites they hold on: null for all. */
export function install(message) {
  const { rules, sites } = JSON.parse(message);
  const { origin } = window;
  if (!sites || sites.includes(origin) || LOCAL.test(origin)) query(document, 'setMocks', rules);
}
