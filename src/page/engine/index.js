// The engine's methods, by the names that the bridge calls them.

import { toJson } from '../shared/json.js';
import { act, follow } from './act.js';
import { hovered } from './input/mouse/css-hover.js';
import { Runtime } from './runtime.js';
import { hello, state } from './state.js';

const runtime = new Runtime({ act, follow, state });

/**
 * @param {string} message JSON. `null` asks who is there.
 * @returns {string | Promise<string> | Element} An element only for DevTools to take hold of.
 */
export function enter(message) {
  const parsed = JSON.parse(message);
  if (parsed?.hovered !== undefined) return hovered(parsed.hovered);
  return parsed ? runtime.enter(parsed) : toJson(hello());
}
