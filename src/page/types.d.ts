// The shapes that cross between the bridge and the page. Their Rust twins are in `src/command`.

/** How the caller named an element. `any` is a CSS selector, visible text, a field name or a label. */
type Target =
  | { by: 'ref'; ref: number }
  | { by: 'css' | 'text' | 'testid' | 'any'; text: string }
  | { by: 'role'; role: string; name?: string };

/** One line of a snapshot, or one element in a message. */
interface Line {
  depth?: number;
  role: string;
  name?: string;
  value?: string;
  /** Such as `checked`, `disabled` or `level=2`. Never text from the page. */
  states?: string[];
  ref?: import('./engine/numbers.js').RefNumber;
  /** For a frame from another origin, the key by which the bridge finds it. */
  frame?: string;
}

/** The `code` of an error, as in `src/command/error.rs`. */
type ErrorCode =
  | 'check_failed'
  | 'usage'
  | 'not_found'
  | 'stale_ref'
  | 'ambiguous'
  | 'not_visible'
  | 'covered'
  | 'disabled'
  | 'rejected'
  | 'timeout'
  | 'permission_denied'
  | 'unsupported';

/** Our own words, text from the page or the caller (which the bridge quotes), or an element. */
type MessagePart = string | { quote: string } | Line;

/** What the host can do, as far as the engine cares. */
interface Abilities {
  /** DevTools calls work, so `:hover` can be forced and a script may wait in the page. */
  devtools: boolean;
  /** The host can send real mouse and keyboard input. */
  realInput: boolean;
}

/** Something that only the bridge can do. It has one key, which names the `Question` in Rust. */
type Question = Record<string, unknown>;
