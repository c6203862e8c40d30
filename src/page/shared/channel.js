// The synchronous link between the engine, in its isolated world, and the recorder, in the page's.
// DOM events are the only thing that the two worlds share; `detail` is copied from one to the other.

const QUERY = 'cursor-browser:query';
const ANSWER = 'cursor-browser:answer';

// Taken before the page's scripts run, where the host lets the recorder in that early.
const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
const Message = CustomEvent;

/**
 * Asks the recorder of the frame that holds `about`.
 * @param {Node} about A document, or an element to hand to the recorder.
 * @param {string} name
 * @param {unknown} [input]
 * @returns {any} The answer, or undefined where that frame has no recorder.
 */
export function query(about, name, input) {
  const view = (about.ownerDocument ?? /** @type {Document} */ (about)).defaultView;
  if (!view) return undefined;
  let output;
  /** @param {Event} event */
  const receive = event => (output = /** @type {CustomEvent} */ (event).detail?.output);
  addEventListener.call(view, ANSWER, receive);
  dispatchEvent.call(about, new Message(QUERY, { detail: { name, input }, composed: true }));
  removeEventListener.call(view, ANSWER, receive);
  return output;
}

/**
 * Answers queries in the page's world.
 * @param {Record<string, (input: any, about: Node) => unknown>} handlers
 */
export function serveQueries(handlers) {
  /** @param {Event} event */
  const reply = event => {
    const { name, input } = /** @type {CustomEvent} */ (event).detail;
    if (!Object.hasOwn(handlers, name)) return;
    const output = handlers[name](input, /** @type {Node} */ (event.composedPath()[0]));
    if (output !== undefined)
      dispatchEvent.call(window, new Message(ANSWER, { detail: { output } }));
  };
  addEventListener.call(window, QUERY, reply, true);
}
