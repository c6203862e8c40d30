// A mouse made of DOM events, in Chromium's order. A dispatched click already toggles, follows and
// submits; focus, the caret, light dismiss, pointer capture and dragging are supplied here.

import { nextTask } from '../../call.js';
import { coordinates, hitTest, localPoint } from '../aim/geometry.js';
import { skipAnimations } from '../animations.js';
import { ancestry, closest } from '../elements.js';
import { deliver } from '../focus.js';
import { lightDismiss } from '../top-layer.js';
import { NativeDrag, draggableAround } from './native-drag.js';
import { pressDefault } from './press-defaults.js';
import { useStandIn } from './stand-ins.js';

/**
 * A button that is down.
 * @typedef {object} Hold
 * @property {Press} press
 * @property {Element[]} chain What it went down on.
 * @property {boolean} muted A cancelled `pointerdown` has no mouse events after it.
 * @property {Element | null} grip What a native drag may yet start from.
 * @property {NativeDrag | null} drag
 * @property {Element | null} capture
 * @property {Element | null} nextCapture Takes effect at the next pointer event.
 * @property {import('./press-defaults.js').Tracker | undefined} tracker
 * @property {() => void} finish
 */

const BUTTONS = { left: { button: 0, buttons: 1 }, right: { button: 2, buttons: 2 } };
const DRAG_THRESHOLD_PX = 4;

/**
 * What the pointer is over, innermost first. It stays there between commands.
 * @type {Element[]}
 */
let hovered = [];
/** @type {Point} */
let position = { x: -1, y: -1 };

/** @implements {Mouse} */
export class DomMouse {
  /** @type {Hold | null} */
  #hold = null;
  #movement = { movementX: 0, movementY: 0 };
  #showHover;

  /** @param {(chain: Element[]) => Promise<void>} showHover Applies CSS `:hover`. */
  constructor(showHover) {
    this.#showHover = showHover;
  }

  /** @param {Point} point */
  async move(point) {
    this.#movement = { movementX: point.x - position.x, movementY: point.y - position.y };
    position = point;
    const hold = this.#hold;
    if (hold?.drag) return hold.drag.moveTo(point);
    await this.#settleCapture();
    const target = await this.#cross();
    await this.#pointer(target, 'pointermove');
    if (!hold?.muted) await this.#mouse(target, 'mousemove');
    hold?.tracker?.move(localPoint(hold.chain[0], point));
    if (hold) return this.#startDrag(hold);
    await this.#showHover(hovered);
    await nextTask();
    skipAnimations(target);
  }

  /** @type {Mouse['down']} */
  async down(press, guard) {
    if (press.count === 1) await this.move(press.point);
    else await nextTask();
    const target = await this.#cross();
    if (!guard(target)) return false;
    /** @type {Hold} */
    const hold = {
      press,
      chain: ancestry(target),
      muted: false,
      grip: null,
      drag: null,
      capture: null,
      nextCapture: null,
      tracker: undefined,
      finish: useStandIn(target, 'pointerCapture', element => (hold.nextCapture = element)),
    };
    this.#hold = hold;
    const { button } = BUTTONS[press.button];
    hold.muted = !(await this.#pointer(target, 'pointerdown', { button }));
    const pressed = hold.chain.find(link => link.isConnected) ?? target;
    // Cancelling `pointerdown` takes away `mousedown`, and with it what that does by default.
    if (!hold.muted && (await this.#mouse(pressed, 'mousedown', { button, detail: press.count }))) {
      hold.tracker = pressDefault({ element: pressed, ...localPoint(pressed, position) }, press);
      hold.grip = press.button === 'left' ? pressed : null;
    }
    if (press.button === 'right') await this.#pointer(this.#target(), 'contextmenu', { button });
    await nextTask();
    return true;
  }

  /** @type {Mouse['up']} */
  async up(press, guard) {
    if (press.point.x !== position.x || press.point.y !== position.y) await this.move(press.point);
    const hold = this.#hold;
    if (!hold) return false;
    try {
      if (hold.drag) await hold.drag.drop();
      else if (guard(this.#target())) await this.#release(hold);
      else return false;
      return true;
    } finally {
      this.#hold = null;
      hold.finish();
    }
  }

  /** @param {Hold} hold */
  async #release(hold) {
    await this.#settleCapture();
    const target = await this.#cross();
    const { button } = BUTTONS[hold.press.button];
    const released = { button, buttons: 0, pressure: 0 };
    const counted = { ...released, detail: hold.press.count };
    if (target === hold.chain[0] && hold.press.button === 'left')
      lightDismiss({ element: target, ...localPoint(target, position) });
    await this.#pointer(target, 'pointerup', released);
    if (!hold.muted) await this.#mouse(target, 'mouseup', counted);
    hold.tracker?.release();
    const clicked = hold.capture ?? commonAncestor(hold.chain[0], target);
    hold.nextCapture = null;
    await this.#settleCapture();
    if (!clicked?.isConnected || closest(clicked, ':is(button,input,select,textarea):disabled'))
      return;
    await this.#pointer(clicked, button ? 'auxclick' : 'click', { ...counted, isPrimary: false });
    if (hold.press.count === 2) await this.#mouse(clicked, 'dblclick', counted);
  }

  /** @param {Hold} hold */
  async #startDrag(hold) {
    const { point } = hold.press;
    const distance = Math.hypot(position.x - point.x, position.y - point.y);
    if (!hold.grip || distance < DRAG_THRESHOLD_PX) return;
    // Looked for only now, since a long press is what makes some items draggable.
    const source = draggableAround(hold.grip);
    hold.grip = null;
    hold.drag = source && (await NativeDrag.from(source, point));
    if (hold.drag) await this.#pointer(this.#target(), 'pointercancel', { buttons: 0 });
  }

  #target() {
    const capture = this.#hold?.capture;
    if (capture?.isConnected) return capture;
    return hitTest(position)?.element ?? document.documentElement;
  }

  async #settleCapture() {
    const hold = this.#hold;
    if (!hold || hold.capture === hold.nextCapture) return;
    const previous = hold.capture;
    hold.capture = hold.nextCapture;
    if (previous) await this.#pointer(previous, 'lostpointercapture');
    if (hold.capture) await this.#pointer(hold.capture, 'gotpointercapture');
  }

  /** @returns {Promise<Element>} What is under the pointer, after the events of getting there. */
  async #cross() {
    const target = this.#target();
    const [before, after] = [hovered, ancestry(target)];
    const [from] = before;
    if (from === target) return target;
    hovered = after;
    const left = before.filter(link => link.isConnected && !after.includes(link));
    const entered = after.filter(link => !before.includes(link)).reverse();
    /** @type {(link: Element, other: Element | undefined) => object} */
    const related = (link, other) => ({
      relatedTarget:
        other?.isConnected && other.ownerDocument === link.ownerDocument ? other : null,
    });
    for (const kind of ['pointer', 'mouse']) {
      const send = (kind === 'pointer' ? this.#pointer : this.#mouse).bind(this);
      if (from?.isConnected) await send(from, `${kind}out`, related(from, target));
      for (const link of left) await send(link, `${kind}leave`, related(link, target));
      await send(target, `${kind}over`, related(target, from));
      for (const link of entered) await send(link, `${kind}enter`, related(link, from));
    }
    return target;
  }

  /** @type {(target: Element, type: string, init?: object) => Promise<boolean>} */
  #mouse(target, type, init) {
    const buttons = this.#hold ? BUTTONS[this.#hold.press.button].buttons : 0;
    const movement = type.endsWith('move') ? this.#movement : {};
    return deliver(target, type, {
      ...coordinates(target, position),
      buttons,
      ...movement,
      ...init,
    });
  }

  /** @type {(target: Element, type: string, init?: object) => Promise<boolean>} */
  #pointer(target, type, init) {
    const pointer = { pointerId: 1, pointerType: 'mouse', isPrimary: true, button: -1 };
    return this.#mouse(target, type, { ...pointer, pressure: this.#hold ? 0.5 : 0, ...init });
  }
}

/**
 * @param {Element} pressed
 * @param {Element} released
 * @returns {Element | undefined} What gets the click. Nothing does once `pressed` has been removed.
 */
function commonAncestor(pressed, released) {
  if (!pressed.isConnected || pressed.ownerDocument !== released.ownerDocument) return undefined;
  const chain = ancestry(released);
  return ancestry(pressed).find(link => chain.includes(link));
}
