// Hides credentials in what the recorder kept, before it leaves the page.

import { isTag } from '../dom.js';
import { isSecretField } from '../see/secrets.js';
import { readingsOf } from './secrets/escapes.js';
import { couldBeSecret, isSecretName, namedSecretsIn } from './secrets/named.js';
import { knownShapesIn } from './secrets/shapes.js';
import { SHORTEST_SECRET, addTypedSecret, typedSecretsIn } from './secrets/typed.js';

const HIDDEN = '***';

/** @param {ParentNode[]} roots */
export function rememberSecrets(roots) {
  for (const root of roots) {
    for (const field of root.querySelectorAll('input')) remember(field);
  }
}

/** @param {HTMLInputElement} field */
function remember(field) {
  if (field.value.length >= SHORTEST_SECRET && isSecretField(field)) addTypedSecret(field.value);
}

/**
 * One action may fill a form and send it, after which the page empties it.
 * @param {Document} page
 * @param {AbortSignal} signal
 */
export function rememberSentSecrets(page, signal) {
  /** @param {Event} event */
  const onLeaving = event => {
    const field = /** @type {Node} */ (event.composedPath()[0]);
    const isDone = event.type !== 'keydown' || /** @type {KeyboardEvent} */ (event).key === 'Enter';
    if (isDone && isTag(field, 'input')) remember(field);
  };
  for (const type of ['change', 'focusout', 'keydown']) {
    page.addEventListener(type, onLeaving, { capture: true, signal });
  }
}

/**
 * @param {string} text A message, an address or a body, with an ellipsis wherever it was cut.
 * @returns {string}
 */
export function mask(text) {
  return hideSecrets(text, false);
}

/**
 * @param {string} body
 * @returns {string} With what the server says of a field, as in `"password": "is too short"`.
 */
export function maskErrorBody(body) {
  return hideSecrets(body, true);
}

/**
 * @param {BodyRecord | undefined} body
 * @param {(text: string) => string} how
 * @returns {BodyRecord | undefined}
 */
export function maskBody(body, how = mask) {
  if (!body) return undefined;
  return { ...body, text: body.cut ? how(`${body.text}…`).replace(/…$/, '') : how(body.text) };
}

/**
 * @param {[string, string]} header
 * @returns {[string, string]}
 */
export function maskHeader([name, value]) {
  const isSecret = (isSecretName(name) || /-key$/.test(name)) && couldBeSecret(value);
  return [name, isSecret ? HIDDEN : mask(value)];
}

/**
 * Each search sees the whole text, since hiding a part of a secret would keep the next from
 * finding the rest.
 * @param {string} text
 * @param {boolean} keepsSentences
 */
function hideSecrets(text, keepsSentences) {
  const readings = readingsOf(text);
  /** @type {Uint8Array | undefined} */
  let hidden;
  for (const reading of readings) {
    const spans = namedSecretsIn(reading.text, keepsSentences).map(reading.locate);
    // Where a value ends is plain only while the quotes in it are still escaped.
    for (const span of spans.filter(([start]) => !hidden?.[start])) {
      (hidden ??= new Uint8Array(text.length)).fill(1, ...span);
    }
  }
  for (const reading of readings) {
    for (const span of [...knownShapesIn(reading.text), ...typedSecretsIn(reading.text)]) {
      (hidden ??= new Uint8Array(text.length)).fill(1, ...reading.locate(span));
    }
  }
  return (hidden ? without(text, hidden) : text).toWellFormed();
}

/**
 * @param {string} text
 * @param {Uint8Array} hidden 1 for each position to hide.
 */
function without(text, hidden) {
  let masked = '';
  for (let copied = 0; copied >= 0;) {
    const start = hidden.indexOf(1, copied);
    if (start < 0) return masked + text.slice(copied);
    masked += text.slice(copied, start) + HIDDEN;
    copied = hidden.indexOf(0, start);
  }
  return masked;
}
