// `press`: keys for whatever has the focus.

import { nextTask } from '../../call.js';
import { frameDocument } from '../../dom.js';
import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { anywhere, keyboardFor } from '../devices.js';
import { holdsText } from '../elements.js';
import { focusHolder, keyTarget } from '../focus.js';
import { commandFor, inLocalSpelling } from '../keyboard/commands.js';
import { hasCopied } from '../keyboard/editing.js';
import { chordStrokes } from '../keyboard/keys.js';
import { ASKS_FOR_FILE, catchFileChooser } from './file-chooser.js';

/**
 * @param {import('../../call.js').Call} call
 * @param {ActionOf<'press'>} action
 * @returns {PreparedAction}
 */
export function preparePress(call, { chords }) {
  const holder = focusHolder();
  if (holder?.matches('iframe') && !frameDocument(holder) && !call.abilities.realInput) {
    throw new PageError(
      'unsupported',
      ['the focus is in ', describe(holder), ', which is from another origin and out of reach'],
      'open its URL, or use a standalone browser: add `--session NAME`',
    );
  }
  /** @type {Notes} */
  const notes = [];
  const pressAll = async () => {
    for (const [at, chord] of chords.entries()) {
      if (at > 0) await nextTask();
      const strokes = chordStrokes(holdsText(keyTarget()) ? inLocalSpelling(chord) : chord);
      const pastes = strokes.some(
        item => typeof item !== 'string' && commandFor(item)?.name === 'Paste',
      );
      if (pastes && !call.abilities.realInput && !hasCopied()) {
        notes.push(['nothing was copied in this page, and the system clipboard is out of reach']);
      }
      await keyboardFor(call).send(strokes, anywhere);
    }
  };
  const perform = async () => {
    if (await catchFileChooser(keyTarget(), pressAll)) {
      notes.push([ASKS_FOR_FILE]);
    }
    const now = focusHolder();
    if (now && now !== holder) notes.push(['the focus is on ', describe(now)]);
    return notes;
  };
  return { target: holder, perform };
}
