// The choices that the simulated Cursor can make where builds differ or the real one is unknown.
// docs/cursor.md says what is known of each. Tests may change `cursor.behaviour` while it runs.

export const DEFAULT_BEHAVIOUR = {
  /** The window is covered: no tab is visible or focused, whichever is in front. */
  hidden: false,
  /** The extension runs over Remote-SSH, where loopback ports are forwarded under new numbers. */
  remote: false,
  /** Commands that this build lacks, by the last part of their id. */
  missingCommands: [],
  /** DevTools methods or domains denied on top of today's list. */
  alsoDenied: [],
  /** The administrator's origins, exact or with `*`; null when there is no policy. */
  allowlist: null,
  /** Whether `navigate` applies that policy itself. */
  navigateChecksPolicy: false,
  /** The owner of a tab that `newTab` makes without an `agentId`. */
  activeAgent: 'agent-chat',
  /** Whether `executeJavaScript` goes through `eval`, which a page's CSP can forbid. */
  scriptsUseEval: false,
  /** A script that throws: 'generic' rejects with Electron's text, 'message' with its own, 'silent' resolves. */
  scriptErrors: 'generic',
  /** A script whose document goes away: 'hangs', 'rejects', or 'silent' (resolves with nothing). */
  interruptedScript: 'hangs',
  /** A script sent while the page loads: 'runs', 'held' (main world, until loaded) or 'lost' (until parsed). */
  scriptWhileLoading: 'held',
  /** `navigate` after a failed load or at its limit: 'resolves' or 'rejects'. */
  failedLoad: 'resolves',
  /** Whether `navigate` waits out its limit when no load follows: a fragment, a 204, a download. */
  waitsWithoutLoad: true,
  /** Whether a `beforeunload` handler keeps the page, with no prompt. */
  beforeUnloadStays: false,
  /** Whether `takeScreenshot` with `fullPage` reaches beyond the viewport. */
  capturesFullPage: false,
  /** Whether `configureDialogHandling` does more than acknowledge. */
  configuresDialogs: false,
  /** Whether console levels carry the next level's label. */
  shiftedConsoleLabels: true,
  /** The name of a console record's level field: 'type' or 'method'. */
  consoleLevelField: 'type',
  /** Whether a navigation empties the console and network lists. */
  navigationClearsLogs: true,
};

export const MODES = {
  cursor: {},
  'cursor-hidden': { hidden: true },
  'cursor-no-cdp': { missingCommands: ['sendCDPCommand'] },
};
