// What a chord becomes on each platform. No browser here runs on macOS, so the tables are run alone.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commandFor, inLocalSpelling } from '../../src/page/engine/input/keyboard/commands.js';
import { chordStrokes } from '../../src/page/engine/input/keyboard/keys.js';

for (const [platform, given, pressed, command] of [
  ['MacIntel', 'Control+a', 'Meta+a', 'SelectAll'],
  ['MacIntel', 'ControlOrMeta+a', 'Meta+a', 'SelectAll'],
  ['MacIntel', 'Control+y', 'Meta+Shift+Z', 'Redo'],
  ['MacIntel', 'Control+Shift+ArrowLeft', 'Alt+Shift+ArrowLeft', 'MoveWordLeft'],
  ['MacIntel', 'Control+End', 'Meta+ArrowDown', 'MoveToEndOfDocument'],
  ['MacIntel', 'Shift+Home', 'Shift+Home', 'MoveToBeginningOfLine'],
  ['MacIntel', 'Meta+Backspace', 'Meta+Backspace', 'DeleteToBeginningOfLine'],
  ['MacIntel', 'Control+k', 'Control+k', undefined],
  ['Win32', 'Meta+a', 'Control+a', 'SelectAll'],
  ['Win32', 'ControlOrMeta+ArrowLeft', 'Control+ArrowLeft', 'MoveWordLeft'],
  ['Win32', 'Meta+k', 'Meta+k', undefined],
  ['Linux x86_64', 'Alt+ArrowLeft', 'Alt+ArrowLeft', undefined],
]) {
  test(`${given} in a field on ${platform} is ${pressed}`, () => {
    Object.defineProperty(globalThis, 'navigator', { value: { platform }, configurable: true });
    const modifiers = given.split('+');
    const key = modifiers.pop();
    const stroke = chordStrokes(inLocalSpelling({ modifiers, key })).findLast(({ down }) => down);
    assert.equal([...stroke.modifiers, stroke.key].join('+'), pressed);
    assert.equal(commandFor(stroke)?.name, command);
  });
}
