// The engine's methods, by the names that the bridge calls them.

import { toJson } from '../shared/json.js';
import { Runtime } from './runtime.js';
import { hello, state } from './state.js';

const runtime = new Runtime({ state });

/**
 * @param {string} message JSON. `null` asks who is there.
 * @returns {string | Promise<string>}
 */
export function enter(message) {
  const parsed = JSON.parse(message);
  return parsed ? runtime.enter(parsed) : toJson(hello());
}
