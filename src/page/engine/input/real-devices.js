// The mouse and keyboard of a host that has real input. The page runs on between our checks and
// the input's arrival, so a guard in the page stops input that is about to reach something else.

import { query } from '../../shared/channel.js';
import { nextTask } from '../call.js';
import { knownRoots } from '../dom.js';
import { keepInputOnSite } from '../permits.js';
import { ancestry } from './elements.js';
import { listen, windowOf } from './events.js';
import { keyTarget } from './focus.js';
import { Gate } from './gate.js';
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
  /** @type {(press: Press, phases: ('down' | 'up')[], gates: Gate[]) => Promise<void>} */
  const send = (press, phases, gates) => {
    const input = [...moveTo(press.point), ...phases.map(phase => button(phase, press))];
    return sendThrough(call, input, hitTest(press.point)?.element, gates);
  };
  /** @type {Mouse['up']} */
  const up = async (press, guard) => {
    const release = new Gate(RELEASE_EVENTS, guard);
    await send(press, ['up'], [release]);
    held = undefined;
    return release.isOpen;
  };
  /** @type {Mouse['click']} */
  const click = async (press, guards) => {
    const down = new Gate(PRESS_EVENTS, guards.down);
    const release = new Gate(RELEASE_EVENTS, guards.up);
    await send(press, ['down', 'up'], [down, release]);
    return { pressed: down.isOpen, released: release.hasJudged ? release.isOpen : undefined };
  };
  return {
    async move(point) {
      at = undefined;
      await call.ask({ input: moveTo(point) });
    },
    async down(press, guard) {
      const gate = new Gate(PRESS_EVENTS, guard);
      await send(press, ['down'], [gate]);
      if (gate.isOpen) held = press.button;
      else await up(press, () => false);
      return gate.isOpen;
    },
    up,
    click: canHideRelease() ? click : undefined,
  };
}

/** A release that is sent with its press may go astray. Frames and earlier listeners would see it. */
function canHideRelease() {
  const hasFrames =
    window.length > 0 || knownRoots().some(root => (root.ownerDocument ?? root) !== document);
  return !hasFrames && query(document, 'mayHearPressesFirst') === false;
}

/**
 * @param {Call} call
 * @returns {Keyboard}
 */
export function realKeyboard(call) {
  return {
    async send(items, guard) {
      const input = items.map(item =>
        typeof item === 'string' ? { text: item } : { key: { ...item, command: macCommand(item) } },
      );
      const gate = new Gate(KEY_EVENTS, guard);
      await sendThrough(call, input, keyTarget(), [gate]);
      return gate.isOpen;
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
 * @param {Element | undefined} near What it is about to reach.
 * @param {Gate[]} gates In the order in which it will pass them.
 */
async function sendThrough(call, input, near, gates) {
  if (input.some(isPress)) keepInputOnSite(near);
  const frames = [...new Set([window, ...(near ? ancestry(near).map(windowOf) : [])])];
  const stops = gates.map(gate => listen(frames, gate.types, gate.check));
  const last = gates[gates.length - 1];
  // A button or a text is handled within the task of its first event. Keys take one each.
  const isOneTask = last.types !== KEY_EVENTS || (input.length === 1 && 'text' in input[0]);
  try {
    if (!isOneTask || document.hidden) return void (await call.ask({ input }));
    await call.ask({ inputUnawaited: input });
    if (!last.hasJudged) await call.pause(ARRIVAL_MS, last.arrived.then(nextTask));
    if (!last.hasJudged) await call.ask({ input: [] });
  } finally {
    for (const stop of stops) stop();
  }
}

/** @param {{ mouse?: { phase: string }, key?: { down: boolean }, text?: string }} event */
function isPress({ mouse, key, text }) {
  return mouse?.phase === 'down' || key?.down || text !== undefined;
}
