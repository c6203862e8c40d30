// What the input code is asked to do, and the devices it does it with.

/** The twin of `Command` in `src/command/act.rs`. */
type Action =
  | { kind: 'click' | 'dblclick' | 'rightclick' | 'hover' | 'focus'; target: Target }
  | { kind: 'check'; target: Target; checked: boolean }
  | ({ kind: 'type'; submit: boolean } & Entry)
  | { kind: 'fill'; entries: Entry[]; submit: boolean }
  | { kind: 'submit'; target?: Target }
  | { kind: 'select_text'; target: Target; text: string }
  | { kind: 'select_option'; target: Target; options: OptionName[] }
  | { kind: 'press'; chords: Chord[] }
  | { kind: 'scroll'; target?: Target; x: number; y: number; pages: number; top: number | null }
  | { kind: 'drag'; from: Target; to: Target }
  | { kind: 'upload'; target: Target; files: UploadedFile[] };

type ActionOf<Kind extends Action['kind']> = Action & { kind: Kind };

/** Text for one field. A secret is never repeated in a reply. */
interface Entry {
  target: Target;
  text: string;
  secret?: boolean;
}

/** A value or label, or a position counted from zero. */
type OptionName = string | number;

interface UploadedFile {
  name: string;
  mime: string;
  base64: string;
}

type Modifier = 'Control' | 'Alt' | 'Shift' | 'Meta';

/** A key, as `KeyboardEvent.key` spells it, and what is held down around it. */
interface Chord {
  modifiers: (Modifier | 'ControlOrMeta')[];
  key: string;
}

/** One key going down or up. */
interface Stroke {
  down: boolean;
  key: string;
  code: string;
  keyCode: number;
  location: number;
  modifiers: Modifier[];
  /** What it types. */
  text?: string;
}

/** In the viewport of the engine's own document. */
interface Point {
  x: number;
  y: number;
}

/** The element under a point, and that point in the viewport of the element's own frame. */
interface Hit extends Point {
  element: Element;
}

interface Press {
  point: Point;
  button: 'left' | 'right';
  /** 2 for the second press of a double click. */
  count: number;
}

/** Decides, at the last moment, whether input may go to the element that it is about to reach. */
type Guard = (element: Element) => boolean;

/** `down` and `up` move there first. They answer false if the guard kept the page from seeing them. */
interface Mouse {
  move(point: Point): Promise<void>;
  down(press: Press, guard: Guard): Promise<boolean>;
  up(press: Press, guard: Guard): Promise<boolean>;
  /**
   * Both in one go, for a mouse to which each costs a round trip. `released` is undefined if the
   * release never reached its guard.
   */
  click?: (
    press: Press,
    guards: { down: Guard; up: Guard },
  ) => Promise<{ pressed: boolean; released: boolean | undefined }>;
}

interface Keyboard {
  /** A string is entered in one piece, as an input method would. The guard judges each key. */
  send(input: (Stroke | string)[], guard: Guard): Promise<boolean>;
}

/** Lines for the reply. */
type Notes = MessagePart[][];

interface PreparedAction<Subject = Element | null> {
  target: Subject;
  perform: () => Promise<Notes>;
  /** Called once the page is at rest. Throws if the page has undone the action. */
  confirm?: (changes: () => import('../see/changes.js').Changes) => void;
}

/** The part of the EditContext API that we use. TypeScript's library lacks it. */
interface EditContext extends EventTarget {
  text: string;
  selectionStart: number;
  selectionEnd: number;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}
declare const TextUpdateEvent: new (type: string, init: object) => Event;
