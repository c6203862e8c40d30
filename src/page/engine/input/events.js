// The events that a person's input causes, each with the class and flags that Chromium gives it.

const FULL = { bubbles: true, cancelable: true, composed: true };
const UNCANCELABLE = { bubbles: true, composed: true };

/** @type {[kind: string, flags: EventInit, types: string][]} */
const TABLE = [
  ['PointerEvent', FULL, 'pointerover pointerout pointermove pointerdown pointerup'],
  ['PointerEvent', FULL, 'click auxclick contextmenu'],
  ['PointerEvent', UNCANCELABLE, 'pointercancel gotpointercapture lostpointercapture'],
  ['PointerEvent', {}, 'pointerenter pointerleave'],
  ['MouseEvent', FULL, 'mouseover mouseout mousemove mousedown mouseup dblclick'],
  ['MouseEvent', {}, 'mouseenter mouseleave'],
  ['WheelEvent', FULL, 'wheel'],
  ['DragEvent', FULL, 'dragstart drag dragenter dragover drop'],
  ['DragEvent', UNCANCELABLE, 'dragleave dragend'],
  ['KeyboardEvent', FULL, 'keydown keypress keyup'],
  ['InputEvent', FULL, 'beforeinput'],
  ['ClipboardEvent', FULL, 'copy cut paste'],
  ['FocusEvent', { composed: true }, 'focus blur'],
  ['FocusEvent', UNCANCELABLE, 'focusin focusout'],
  ['Event', UNCANCELABLE, 'input'],
  ['Event', { bubbles: true }, 'change'],
  ['Event', {}, 'scroll scrollend search'],
  ['AnimationEvent', { bubbles: true }, 'animationend'],
  ['TransitionEvent', { bubbles: true }, 'transitionend'],
];

const EVENTS = Object.fromEntries(
  TABLE.flatMap(([kind, flags, types]) => types.split(' ').map(type => [type, { kind, flags }])),
);

/**
 * @param {Node} node
 * @returns {Window & typeof globalThis} The window of the frame that holds it.
 */
export function windowOf(node) {
  const owner = node.ownerDocument ?? /** @type {Document} */ (node);
  return owner.defaultView ?? window;
}

/**
 * @param {Node} target
 * @param {string} type
 * @param {object} [init]
 * @returns {boolean} False if the page cancelled it.
 */
export function fire(target, type, init) {
  const { kind, flags } = EVENTS[type];
  const view = windowOf(target);
  const Kind = /** @type {typeof Event} */ (Reflect.get(view, kind));
  return target.dispatchEvent(new Kind(type, Object.assign({ view }, flags, init)));
}

/**
 * Tells the page that a control has a new value.
 * @param {Element} control
 */
export function fireValueChange(control) {
  fire(control, 'input');
  fire(control, 'change');
}

/**
 * Sees events on their way down, for as long as `work` takes.
 * @template T
 * @param {EventTarget[]} scopes
 * @param {string[]} types
 * @param {(event: Event) => void} listener
 * @param {() => T | Promise<T>} work
 * @returns {Promise<T>}
 */
export async function listening(scopes, types, listener, work) {
  const stop = listen(scopes, types, listener);
  try {
    return await work();
  } finally {
    stop();
  }
}

/**
 * @param {EventTarget[]} scopes
 * @param {string[]} types
 * @param {(event: Event) => void} listener
 * @returns {() => void} Stops listening.
 */
export function listen(scopes, types, listener) {
  const stopper = new AbortController();
  const options = { capture: true, signal: stopper.signal };
  for (const scope of scopes) {
    for (const type of types) scope.addEventListener(type, listener, options);
  }
  return () => stopper.abort();
}

/**
 * @param {Event} event
 * @returns {Element} Its target, inside open shadow roots too.
 */
export function innerTarget(event) {
  return /** @type {Element} */ (event.composedPath()[0]);
}
