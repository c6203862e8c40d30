// What the recorder tells the engine. Times are on the frame's own `performance.now()` clock.

/** Something that the page has started and that has not finished. */
interface WorkFacts {
  /** A `reply` is expected from a socket, a worker, a database or the browser. */
  kind: 'request' | 'stream' | 'timer' | 'interval' | 'frame' | 'task' | 'reply';
  label: string;
  /** For timers and intervals. */
  delay: number;
  age: number;
  /** How often the same work already occurs among its causes. */
  repeats: number;
}

interface DialogRecord {
  type: string;
  message: string;
  accepted: boolean;
}

interface LayoutWork {
  /** It has an IntersectionObserver or a ResizeObserver. */
  observesLayout: boolean;
  /** By script, since the last survey. */
  hasScrolled: boolean;
}

/** The state of the watch on one action or load. */
interface Survey extends Partial<LayoutWork> {
  started: number;
  isAction: boolean;
  pending: WorkFacts[];
  /** Grows whenever watched work runs. */
  turns: number;
  dialogs: DialogRecord[];
  /** Addresses given to `window.open`. */
  opened: string[];
}

interface DialogAnswer {
  accept: boolean;
  text?: string | null;
}

type ConsoleLevel = 'debug' | 'log' | 'info' | 'warning' | 'error';

interface ConsoleRecord {
  level: ConsoleLevel;
  text: string;
  /** V8's `at …` lines. */
  stack?: string;
  /** Identical messages in a row share a record, which has the time of the last. */
  count: number;
  time: number;
}

interface BodyRecord {
  text: string;
  /** Why `text` is not the whole body. */
  cut?: string;
}

interface RequestSummary {
  id: number;
  /** Unknown for a call that only the browser's timing list saw. */
  method?: string;
  url: string;
  type: string;
  time: number;
  /** Absent while the request is open. */
  ms?: number;
  status?: number;
  /** Why no response came. */
  failure?: string;
  mocked?: boolean;
  /** The start of an error response. */
  excerpt?: string;
}

interface RequestDetail {
  requestHeaders: [string, string][];
  responseHeaders: [string, string][];
  requestBody?: BodyRecord;
  responseBody?: BodyRecord;
}

interface MockRule {
  pattern: string;
  status?: number | null;
  body?: string | null;
  delayMs: number;
  abort: boolean;
}

interface BuildError {
  message: string;
  file?: string;
  line?: number;
}

interface DevServerState {
  name: 'Vite' | 'Next.js' | 'webpack';
  connected: boolean;
  updating: boolean;
  /** When the last hot update began, or 0. */
  updatedAt: number;
  firstUpdatedAt?: number;
  /** When the last one began that was not of styles alone, where that is known. */
  scriptsUpdatedAt?: number;
  /** A module's update failed, and later ones were of others. It may or may not be in use still. */
  hasPassedOverFailure?: boolean;
  /** When the server last spoke of a change, or 0. */
  heardAt: number;
  /** The server has taken in the edits up to this time. */
  noticedAt: number;
  /** Next.js with webpack says nothing while it compiles the server's code. */
  buildsSilently?: boolean;
  /** The page of Next.js is mere markup until React has taken it over. */
  isStarting?: boolean;
  /** Next.js has yet to send all of what its server components now draw. */
  isRefreshing?: boolean;
  /** Updates no longer reach what the page shows. */
  isCutOff?: boolean;
  error?: BuildError;
}

/** Where a component is used, as far as its framework tells. */
interface ComponentUse {
  name: string;
  /** React 19: a stack that leads to the element's JSX. */
  stack?: string;
  file?: string;
  line?: number;
  column?: number;
  /** Vue gives no lines, so the tag is looked up in the file. */
  tag?: { values: string[]; index: number; of: number };
}
