// The engine's methods, by the names that the bridge calls them.

import { toJson } from '../shared/json.js';
import { act, follow, watchForFrame } from './act.js';
import { combinedChanges } from './combined.js';
import { checkHealth } from './debug/health.js';
import { readConsole, readNetwork, readRequest, setMocks } from './debug/logs.js';
import { findComponents, loadSourceMap } from './debug/sources.js';
import { followUpdate } from './debug/updates.js';
import { readVitals } from './debug/vitals.js';
import { foreignFrame } from './frames/keys.js';
import { locate } from './frames/locate.js';
import { passPoint } from './frames/points.js';
import { hovered } from './input/mouse/css-hover.js';
import { Runtime } from './runtime.js';
import { get } from './see/facts.js';
import { find, links } from './see/find.js';
import { inspect } from './see/inspect.js';
import { read } from './see/read.js';
import { snapshot } from './see/snapshot.js';
import { showing, wait } from './see/wait.js';
import { followLoad } from './settle/load.js';
import { hello, state } from './state.js';
import { survey } from './survey.js';
import { frameCapture, recodeCapture } from './view/capture.js';
import { annotatedRefs, drawLabels, removeLabels } from './view/labels.js';
import { viewport } from './view/viewport.js';

const runtime = new Runtime({
  ...{ act, combinedChanges, follow, followLoad, survey },
  ...{ locate, passPoint, watchForFrame },
  ...{ find, get, inspect, links, read, showing, snapshot, state, wait },
  ...{ annotatedRefs, drawLabels, frameCapture, recodeCapture, removeLabels, viewport },
  ...{ readConsole, readNetwork, readRequest, setMocks },
  ...{ checkHealth, findComponents, followUpdate, loadSourceMap, readVitals },
});

/**
 * @param {string} message JSON. `null` asks who is there.
 * @returns {string | Promise<string> | Element | null} An element only for DevTools to take hold of.
 */
export function enter(message) {
  const parsed = JSON.parse(message);
  if (parsed?.hovered !== undefined) return hovered(parsed.hovered);
  if (parsed?.frame) return foreignFrame(parsed.frame);
  return parsed ? runtime.enter(parsed) : toJson(hello());
}
