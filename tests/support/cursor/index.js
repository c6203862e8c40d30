// A simulated Cursor: the contract of docs/cursor.md over real Chromium. The workbench lives in the
// test's process; each window has an extension host process that loads what `setup` installed.

import { randomInt } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { Chromium } from '../chromium.js';
import { Machine } from '../machine.js';
import { DEFAULT_BEHAVIOUR } from './behaviour.js';
import { Window } from './window.js';

const CURSOR_PROGRAM = fileURLToPath(new URL('program.js', import.meta.url));

/** A Cursor with our extension installed, which lasts as long as the test `t`. */
export function cursorFor(t, options) {
  const cursor = new SimulatedCursor(options);
  t.after(() => cursor.stop());
  return cursor.setUp();
}

export class SimulatedCursor {
  windows = [];
  /** Away from the developer's own bridges and, most likely, from those of other tests. */
  firstPort = 20_000 + 40 * randomInt(300);
  #chromium;
  #chromiumFlags;

  constructor({ behaviour, env, chromiumFlags = [] } = {}) {
    this.behaviour = { ...DEFAULT_BEHAVIOUR, ...behaviour };
    this.machine = new Machine(env);
    this.machine.program('cursor', [process.execPath, CURSOR_PROGRAM]);
    this.#chromiumFlags = chromiumFlags;
  }

  /** Starts with the first tab, so tests that open none do not pay for it. */
  get chromium() {
    return (this.#chromium ??= this.#startChromium());
  }

  async setUp() {
    await this.machine.shell.ok('setup');
    return this;
  }

  /**
   * Opens a window, without waiting for its bridge.
   * @param folders A folder below the machine's root, several, or `[]` for an empty window.
   * @param behaviour Where this window differs from the others.
   */
  addWindow(folders, behaviour) {
    const paths = [folders].flat().map(folder => this.machine.folder(folder));
    const window = new Window(this, paths, behaviour);
    this.windows.push(window);
    return window;
  }

  /** Opens a window and waits until its bridge is up. */
  async openWindow(folders, behaviour) {
    const window = this.addWindow(folders, behaviour);
    await window.ready();
    return window;
  }

  async stop() {
    await Promise.all(this.windows.map(window => window.close()));
    await this.#chromium?.stop();
    await this.machine.remove();
  }

  /** Cursor opens a tab of its own for a popup, so Chromium's is closed before it loads. */
  #startChromium() {
    const chromium = new Chromium(this.machine, this.#chromiumFlags);
    const { browser } = chromium;
    const sortOut = async ({ sessionId, targetInfo: { targetId, openerId } }) => {
      if (!openerId) return browser.send('Target.detachFromTarget', { sessionId });
      await browser.send('Target.closeTarget', { targetId });
      await Promise.all(this.windows.map(window => window.restack()));
    };
    // These calls fail only when Chromium is being stopped.
    browser.on('Target.attachedToTarget', event => {
      if (event.waitingForDebugger) sortOut(event).catch(() => {});
    });
    const pauseNewPages = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };
    browser
      .send('Target.setAutoAttach', { ...pauseNewPages, filter: [{ type: 'page' }] })
      .catch(() => {});
    return chromium;
  }
}
