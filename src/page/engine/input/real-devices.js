// The mouse and keyboard of a host that has real input. The page runs on between our checks and
// the input's arrival, so a guard in the page stops input that is about to reach something else.

import { nextTask } from '../call.js';
import { keepInputOnSite } from '../permits.js';
import { ancestry } from './elements.js';
import { innerTarget, listening, windowOf } from './events.js';
import { keyTarget } from './focus.js';
import { hitTest } from './aim/geometry.js';
import { commandFor } from './keyboard/commands.js';
import { isMac } from './keyboard/keys.js';

/** @typedef {import('../call.js').Call} Call */

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'contextmenu'];
const RELEASE_EVENTS = ['pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'keyup'];
/** Input that has not shown up by then may never, as on a disabled control. */
const ARRIVAL_MS = 8;

/**
 * @param {Call} call
 * @returns {Mouse}
 */
export function realMouse(call) {
  /** @type {Press['button'] | undefined} */
  let held;
  /** @type {Point | undefined} */
  let at;
  /** @param {Point} point */
  const moveTo = point => {
    const isThere = at?.x === point.x && at.y === point.y;
    at = point;
    return isThere ? [] : [{ mouse: { phase: 'move', ...onDevice(point), button: held } }];
  };
  /** @type {(phase: 'down' | 'up', press: Press) => object} */
  const button = (phase, { point, button, count }) => ({
    mouse: { phase, ...onDevice(point), button, count },
  });
  return {
    async move(point) {
      at = undefined;
      await call.ask({ input: moveTo(point) });
    },
    async down(press, guard) {
      const input = [...moveTo(press.point), button('down', press)];
      const near = hitTest(press.point)?.element;
      if (await sendGuarded(call, input, { near, types: PRESS_EVENTS, guard })) {
        held = press.button;
        return true;
      }
      await this.up(press, () => false);
      return false;
    },
    up(press, guard) {
      const input = [...moveTo(press.point), button('up', press)];
      held = undefined;
      const near = hitTest(press.point)?.element;
      return sendGuarded(call, input, { near, types: RELEASE_EVENTS, guard });
    },
  };
}

/**
 * @param {Call} call
 * @returns {Keyboard}
 */
export function realKeyboard(call) {
  return {
    send(items, guard) {
      const input = items.map(item =>
        typeof item === 'string' ? { text: item } : { key: { ...item, command: macCommand(item) } },
      );
      return sendGuarded(call, input, { near: keyTarget(), types: KEY_EVENTS, guard });
    },
  };
}

/**
 * On macOS the window system turns keys into editing commands, and DevTools input bypasses it.
 * @param {Stroke} stroke
 * @returns {string | undefined}
 */
function macCommand(stroke) {
  const name = stroke.down && isMac() ? commandFor(stroke)?.name : undefined;
  const extend = name?.startsWith('Move') && stroke.modifiers.includes('Shift');
  return extend ? `${name}AndModifySelection` : name;
}

/**
 * @param {Point} point
 * @returns {Point} Input is placed in the visual viewport, which zooming pans within the layout's.
 */
function onDevice({ x, y }) {
  return { x: x - (visualViewport?.offsetLeft ?? 0), y: y - (visualViewport?.offsetTop ?? 0) };
}

/**
 * @param {Call} call
 * @param {object[]} input
 * @param {{ near: Element | undefined, types: string[], guard: Guard }} watch The first event of
 *   these types is judged, as is each further key. One refusal stops all the rest.
 * @returns {Promise<boolean>} False if the page was kept from seeing the input.
 */
async function sendGuarded(call, input, { near, types, guard }) {
  if (input.some(isPress)) keepInputOnSite(near);
  /** @type {boolean | undefined} */
  let allowed;
  const arrival = Promise.withResolvers();
  /** @param {Event} event */
  const check = event => {
    if (!event.isTrusted) return;
    arrival.resolve(null);
    if (allowed === undefined || (allowed && event.type === 'keydown')) {
      allowed = guard(innerTarget(event));
    }
    if (allowed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const frames = new Set([window, ...(near ? ancestry(near).map(windowOf) : [])]);
  // A button or a text is handled within the task of its first event. Keys take one each.
  const isOneTask = types !== KEY_EVENTS || (input.length === 1 && 'text' in input[0]);
  await listening([...frames], types, check, async () => {
    if (!isOneTask || document.hidden) return call.ask({ input });
    await call.ask({ inputUnawaited: input });
    if (allowed === undefined) await call.pause(ARRIVAL_MS, arrival.promise.then(nextTask));
    return allowed === undefined && call.ask({ input: [] });
  });
  return allowed ?? true;
}

/** @param {{ mouse?: { phase: string }, key?: { down: boolean }, text?: string }} event */
function isPress({ mouse, key, text }) {
  return mouse?.phase === 'down' || key?.down || text !== undefined;
}
