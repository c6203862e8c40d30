// Hands a tab's mock rules to the recorder of a new document, before the page's first request.

import { query } from '../shared/channel.js';

/** @param {string} rules JSON. */
export function install(rules) {
  query(document, 'setMocks', JSON.parse(rules));
}
