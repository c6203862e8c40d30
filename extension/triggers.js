// The files through which the CLI reaches a window whose bridge is down. Every window reads them,
// so none deletes them: a request is a change to the file.

const fs = require('node:fs');

/** Polling outlives a deleted state folder and works on network homes, where watching does not. */
const POLL_MS = 200;

/**
 * Calls `act` for each request to this window. A line is `<window id> <bridge pid>`, with 0 for
 * "none is registered" and `*` for any window that no line names. An empty file addresses all.
 * @param {string} file
 * @param {string} windowId
 * @param {(pid: number | undefined) => void} act
 */
function watchTrigger(file, windowId, act) {
  /** @param {fs.Stats} now */
  const onChange = now => {
    if (!now.isFile()) return;
    fs.readFile(file, 'utf8', (error, text) => {
      if (error) return;
      if (text.trim() === '') return act(undefined);
      const lines = text.split('\n').map(line => line.trim().split(/\s+/));
      const lineFor = (/** @type {string} */ name) => lines.findLast(([id]) => id === name);
      const own = lineFor(windowId) ?? lineFor('*');
      if (own) act(own.length > 1 ? Number(own[1]) : undefined);
    });
  };
  fs.watchFile(file, { interval: POLL_MS }, onChange);
  return { dispose: () => fs.unwatchFile(file, onChange) };
}

module.exports = { watchTrigger };
