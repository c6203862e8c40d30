// A headless Chromium for tests to drive themselves, with DevTools over a pipe. It exits when the
// pipe closes, so it cannot outlive the tests.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_APPS = ['Chromium', 'Google Chrome'].map(
  name => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--no-proxy-server',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--disable-extensions',
  '--disable-breakpad',
  '--disable-dev-shm-usage',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-component-extensions-with-background-pages',
  '--disable-features=Translate,HttpsUpgrades,MediaRouter,OptimizationHints,WebUIOmniboxPopup,WebUIOmniboxAimPopup',
  '--password-store=basic',
  '--use-mock-keychain',
  '--window-size=1280,860',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export function findChromium() {
  const chosen = process.env.CURSOR_BROWSER_BROWSER;
  const folders = process.env.PATH.split(path.delimiter);
  const onPath = (chosen ? [chosen] : NAMES).flatMap(name =>
    folders.map(folder => path.resolve(folder, name)),
  );
  const found = [...onPath, ...MAC_APPS].find(file => fs.existsSync(file));
  if (!found) throw new Error('no Chromium: put one on PATH or set CURSOR_BROWSER_BROWSER');
  return found;
}

/** One DevTools session. It emits the protocol's events under their own names. */
class Session extends EventEmitter {
  constructor(id, send) {
    super().setMaxListeners(0);
    this.id = id;
    this.send = (method, params = {}) => send({ method, params, sessionId: id });
  }
}

export class Chromium {
  #process;
  #lastId = 0;
  #waiting = new Map();
  #sessions = new Map();

  constructor(machine, flags = []) {
    const profile = `--user-data-dir=${fs.mkdtempSync(path.join(machine.root, 'chromium-'))}`;
    this.#process = spawn(findChromium(), [...FLAGS, profile, ...flags], {
      env: machine.env,
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
      detached: true,
    });
    this.exited = once(this.#process, 'exit').then(() => this.#fail(() => true));
    this.browser = this.#addSession(undefined);
    this.browser.on('Target.detachedFromTarget', ({ sessionId }) => {
      this.#sessions.delete(sessionId);
      this.#fail(call => call.sessionId === sessionId);
    });
    // A broken pipe means that Chromium has exited, which fails the calls in flight.
    for (const pipe of this.#process.stdio.slice(3)) pipe.on('error', () => {});
    let partial = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = text.split('\0');
      messages[0] = partial + messages[0];
      partial = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  async attach(targetId) {
    const attached = await this.browser.send('Target.attachToTarget', { targetId, flatten: true });
    return this.#addSession(attached.sessionId);
  }

  get #isRunning() {
    return this.#process.exitCode === null && this.#process.signalCode === null;
  }

  /** Kills the whole process group, since a frozen page would hold up an orderly exit. */
  async stop() {
    if (this.#isRunning) process.kill(-this.#process.pid, 'SIGKILL');
    await this.exited;
  }

  #addSession(id) {
    const session = new Session(id, message => this.#send(message));
    this.#sessions.set(id, session);
    return session;
  }

  #send(message) {
    return new Promise((resolve, reject) => {
      if (!this.#isRunning) throw new Error('target closed');
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject, sessionId: message.sessionId });
      this.#process.stdio[3].write(`${JSON.stringify({ id, ...message })}\0`);
    });
  }

  #receive({ id, result, error, method, params, sessionId }) {
    if (method) return void this.#sessions.get(sessionId)?.emit(method, params);
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) call?.reject(new Error(error.message));
    else call?.resolve(result);
  }

  #fail(isAffected) {
    for (const [id, call] of this.#waiting) {
      if (isAffected(call))
        this.#receive({ id, error: { message: 'target closed while handling command' } });
    }
  }
}
