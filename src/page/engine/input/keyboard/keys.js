// A US keyboard: the `code` and `keyCode` of each key, and the strokes of a chord or a text.

/** @typedef {{ code: string, keyCode: number, shifted?: boolean }} Key */

const NAMED_KEY_CODES = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ContextMenu: 93,
};
const MODIFIER_KEY_CODES = { Shift: 16, Control: 17, Alt: 18, Meta: 91 };
/** @type {[plainAndShifted: string, code: string, keyCode: number][]} */
const PUNCTUATION = [
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];

/** @type {Map<string, Key>} */
const KEYS = new Map([[' ', { code: 'Space', keyCode: 32 }]]);
/** @type {Map<string, string>} */
const WITH_SHIFT = new Map();

for (const [key, keyCode] of Object.entries(NAMED_KEY_CODES)) KEYS.set(key, { code: key, keyCode });
for (const [key, keyCode] of Object.entries(MODIFIER_KEY_CODES)) {
  KEYS.set(key, { code: `${key}Left`, keyCode });
}
for (let n = 1; n <= 12; n++) KEYS.set(`F${n}`, { code: `F${n}`, keyCode: 111 + n });
for (let n = 0; n <= 9; n++) addPair(n + ')!@#$%^&*('[n], `Digit${n}`, 48 + n);
for (let keyCode = 65; keyCode <= 90; keyCode++) {
  const letter = String.fromCharCode(keyCode);
  addPair(letter.toLowerCase() + letter, `Key${letter}`, keyCode);
}
for (const row of PUNCTUATION) addPair(...row);

/**
 * @param {string} characters
 * @param {string} code
 * @param {number} keyCode
 */
function addPair([plain, shifted], code, keyCode) {
  KEYS.set(plain, { code, keyCode }).set(shifted, { code, keyCode, shifted: true });
  WITH_SHIFT.set(plain, shifted);
}

/** The page's machine decides, which over Remote-SSH is not the bridge's. */
export function isMac() {
  return /^(Mac|iP)/.test(navigator.platform);
}

/**
 * @param {Chord} chord
 * @returns {(Stroke | string)[]}
 */
export function chordStrokes(chord) {
  const shortcutKey = isMac() ? 'Meta' : 'Control';
  const held = [
    ...new Set(chord.modifiers.map(key => (key === 'ControlOrMeta' ? shortcutKey : key))),
  ];
  const key = held.includes('Shift') ? (WITH_SHIFT.get(chord.key) ?? chord.key) : chord.key;
  return [
    ...held.map((modifier, at) => stroke(true, modifier, held.slice(0, at + 1))),
    ...keyStrokes(key, held),
    ...held.map((modifier, at) => stroke(false, modifier, held.slice(0, at))).reverse(),
  ];
}

/**
 * @param {string} text
 * @returns {(Stroke | string)[]} One key for each character as a person sees it. A tab is entered
 *   as text, since its key would take the rest to another field.
 */
export function textStrokes(text) {
  return [...new Intl.Segmenter().segment(text)].flatMap(({ segment }) =>
    /[^\P{Cc}\n]/u.test(segment) ? [segment] : keyStrokes(segment === '\n' ? 'Enter' : segment, []),
  );
}

/**
 * @param {string} key
 * @param {Modifier[]} held
 * @returns {(Stroke | string)[]}
 */
function keyStrokes(key, held) {
  // No key gives an emoji or a letter with combining marks; an input method does.
  if (key.length > 1 && !KEYS.has(key)) return [key];
  const modifiers = KEYS.get(key)?.shifted && !held.includes('Shift') ? [...held, 'Shift'] : held;
  const whileDown = Object.hasOwn(MODIFIER_KEY_CODES, key) ? [...held, key] : modifiers;
  return [
    stroke(true, key, /** @type {Modifier[]} */ (whileDown)),
    stroke(false, key, /** @type {Modifier[]} */ (modifiers)),
  ];
}

/**
 * @param {boolean} down
 * @param {string} key
 * @param {Modifier[]} modifiers
 * @returns {Stroke}
 */
function stroke(down, key, modifiers) {
  const { code, keyCode } = KEYS.get(key) ?? { code: '', keyCode: 0 };
  const location = Object.hasOwn(MODIFIER_KEY_CODES, key) ? 1 : 0;
  const character = key === 'Enter' ? '\r' : key;
  const types = down && character.length === 1 && modifiers.every(held => held === 'Shift');
  return { down, key, code, keyCode, location, modifiers, text: types ? character : undefined };
}
