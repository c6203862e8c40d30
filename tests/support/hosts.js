// Runs the same tests on every host: a standalone Chromium, and the simulated Cursor in its modes.

import { after, before, describe } from 'node:test';
import { findChromium } from './chromium.js';
import { MODES } from './cursor/behaviour.js';
import { SimulatedCursor } from './cursor/index.js';
import { Machine, Shell } from './machine.js';
import { Site } from './site.js';

export const HOSTS = ['chromium', ...Object.keys(MODES)];

/**
 * A shell in a project folder whose commands reach one browser. Once started it also has `machine`,
 * and on the simulated Cursor `cursor` and `window`.
 */
export class Host extends Shell {
  site = new Site();
  #options;
  #pages = 0;

  /**
   * @param name One of `HOSTS`.
   * @param options `env` for every process, `chromiumFlags`, and `behaviour`, which changes the
   * mode's choices (see cursor/behaviour.js).
   */
  constructor(name, options = {}) {
    super();
    if (!HOSTS.includes(name)) throw new Error(`no host "${name}"; there are ${HOSTS.join(', ')}`);
    this.name = name;
    this.isCursor = name !== 'chromium';
    this.#options = options;
  }

  async start() {
    await this.site.start();
    const { env, cwd } = await (this.isCursor ? this.#startCursor() : this.#prepareChromium());
    return Object.assign(this, { env, cwd });
  }

  async stop() {
    this.site.stop();
    if (this.isCursor) return this.cursor?.stop();
    if (this.env) await this.run('stop');
    await this.machine?.remove();
  }

  /** Serves `html` at a new path and opens it. Resolves with what `open` printed. */
  open(html, ...args) {
    return this.ok('open', this.site.page(`/page-${++this.#pages}`, html), ...args);
  }

  async #startCursor() {
    const behaviour = { ...MODES[this.name], ...this.#options.behaviour };
    this.cursor = new SimulatedCursor({ ...this.#options, behaviour });
    this.machine = this.cursor.machine;
    await this.cursor.setUp();
    this.window = await this.cursor.openWindow('project');
    return this.window.shell;
  }

  #prepareChromium() {
    const { env, chromiumFlags } = this.#options;
    this.machine = new Machine({ CURSOR_BROWSER_SESSION: 'test', ...env });
    if (chromiumFlags) {
      const browser = this.machine.program('test-chromium', [findChromium(), ...chromiumFlags]);
      this.machine.env.CURSOR_BROWSER_BROWSER = browser;
    }
    return this.machine.shell.with({ cwd: this.machine.folder('project') });
  }
}

/**
 * Declares one suite a host. `declare(host)` runs at once and the host starts before the first
 * test, so use `host.site.url` and `host.env` only inside tests and hooks. `TEST_HOSTS=a,b` narrows
 * `hosts`; the other options are those of `Host`.
 */
export function onEveryHost(title, declare, { hosts = HOSTS, ...options } = {}) {
  const wanted = process.env.TEST_HOSTS?.split(',') ?? HOSTS;
  const unknown = wanted.find(name => !HOSTS.includes(name));
  if (unknown) throw new Error(`TEST_HOSTS names "${unknown}"; there are ${HOSTS.join(', ')}`);
  for (const name of hosts.filter(name => wanted.includes(name))) {
    describe(`${title} (${name})`, () => {
      const host = new Host(name, options);
      before(() => host.start());
      declare(host);
      after(() => host.stop());
    });
  }
}
