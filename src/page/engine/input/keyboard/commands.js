// Which editing command a key stands for on each platform, under the name that Chromium gives it.

import { isMac } from './keys.js';

/**
 * @typedef {object} Command
 * @property {string} name
 * @property {string} pc Its chord on Windows and Linux.
 * @property {string} mac
 * @property {[direction: string, granularity: string]} [motion] How far it moves or deletes.
 */

/** @type {[name: string, pc: string, mac: string, motion?: string][]} */
const TABLE = [
  ['MoveLeft', 'ArrowLeft', 'ArrowLeft', 'left character'],
  ['MoveRight', 'ArrowRight', 'ArrowRight', 'right character'],
  ['MoveUp', 'ArrowUp', 'ArrowUp', 'backward line'],
  ['MoveDown', 'ArrowDown', 'ArrowDown', 'forward line'],
  ['MoveWordLeft', 'Control+ArrowLeft', 'Alt+ArrowLeft', 'left word'],
  ['MoveWordRight', 'Control+ArrowRight', 'Alt+ArrowRight', 'right word'],
  ['MoveToBeginningOfLine', 'Home', 'Meta+ArrowLeft', 'backward lineboundary'],
  ['MoveToEndOfLine', 'End', 'Meta+ArrowRight', 'forward lineboundary'],
  ['MoveToBeginningOfDocument', 'Control+Home', 'Meta+ArrowUp', 'backward documentboundary'],
  ['MoveToEndOfDocument', 'Control+End', 'Meta+ArrowDown', 'forward documentboundary'],
  ['DeleteBackward', 'Backspace', 'Backspace', 'backward character'],
  ['DeleteForward', 'Delete', 'Delete', 'forward character'],
  ['DeleteWordBackward', 'Control+Backspace', 'Alt+Backspace', 'backward word'],
  ['DeleteWordForward', 'Control+Delete', 'Alt+Delete', 'forward word'],
  ['DeleteToBeginningOfLine', '', 'Meta+Backspace', 'backward lineboundary'],
  ['SelectAll', 'Control+a', 'Meta+a'],
  ['Copy', 'Control+c', 'Meta+c'],
  ['Cut', 'Control+x', 'Meta+x'],
  ['Paste', 'Control+v', 'Meta+v'],
  ['Undo', 'Control+z', 'Meta+z'],
  ['Redo', 'Control+Shift+z', 'Meta+Shift+z'],
  ['Redo', 'Control+y', 'Meta+Shift+z'],
];

/** @type {Command[]} */
const COMMANDS = TABLE.map(([name, pc, mac, motion]) => ({
  name,
  pc,
  mac,
  motion: /** @type {Command['motion']} */ (motion?.split(' ')),
}));

/**
 * @param {{ key: string, modifiers: string[] }} chord
 * @param {'pc' | 'mac'} platform
 * @returns {Command | undefined} Shift does not change which command a moving key is.
 */
function lookUp({ key, modifiers }, platform) {
  const held = ['Control', 'Meta', 'Alt'].filter(modifier => modifiers.includes(modifier));
  const isCharacter = key.length === 1;
  if (isCharacter && modifiers.includes('Shift')) held.push('Shift');
  const spelling = [...held, isCharacter ? key.toLowerCase() : key].join('+');
  return COMMANDS.find(command => command[platform] === spelling);
}

/**
 * @param {Stroke} stroke
 * @returns {Command | undefined}
 */
export function commandFor(stroke) {
  const local = lookUp(stroke, isMac() ? 'mac' : 'pc');
  // Home and End only scroll on macOS, which is never what an agent in a field wants.
  return local ?? (isBare(stroke) ? lookUp(stroke, 'pc') : undefined);
}

/** @param {{ modifiers: string[] }} chord */
export function isBare({ modifiers }) {
  return modifiers.every(modifier => modifier === 'Shift');
}

/**
 * An agent writes `Control+a` without knowing whose machine shows the page. In a text field, an
 * editing chord of the other platform is pressed as this platform's.
 * @param {Chord} chord
 * @returns {Chord}
 */
export function inLocalSpelling(chord) {
  const [here, there] = /** @type {('pc' | 'mac')[]} */ (isMac() ? ['mac', 'pc'] : ['pc', 'mac']);
  // Alt is left alone: off macOS it is the page's own, and moves through the history.
  const isForeign = !isBare(chord) && !lookUp(chord, here) && !chord.modifiers.includes('Alt');
  const isPortable = chord.modifiers.includes('ControlOrMeta');
  const command = isForeign && !isPortable ? lookUp(chord, there) : undefined;
  if (!command?.[here]) return chord;
  const local = parse(command[here]);
  if (command.motion && chord.modifiers.includes('Shift')) local.modifiers.push('Shift');
  return local;
}

/**
 * @param {string} name
 * @returns {Chord} How a person at this machine gives that command.
 */
export function chordFor(name) {
  const [{ pc, mac }] = COMMANDS.filter(command => command.name === name);
  return parse(isMac() ? mac : pc);
}

/**
 * @param {string} spelling
 * @returns {Chord}
 */
function parse(spelling) {
  const keys = spelling.split('+');
  return { modifiers: /** @type {Modifier[]} */ (keys.slice(0, -1)), key: keys[keys.length - 1] };
}
