// code-server, a real extension host, standing in for Cursor on a scratch machine.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { Chromium } from '../support/chromium.js';
import { SimulatedCursor } from '../support/cursor/index.js';
import { Workbench } from '../support/cursor/workbench.js';
import { ROOT } from '../support/machine.js';
import { Site } from '../support/site.js';
import { until } from '../support/wait.js';

const PREFIX = path.join(ROOT, '.cache', 'code-server');
const ENTRY = path.join(PREFIX, 'share/code-server/out/node/entry.js');
const SERVER_FLAGS = [
  '--bind-addr=127.0.0.1:0',
  '--auth=none',
  '--disable-telemetry',
  '--disable-update-check',
  '--reconnection-grace-time=3',
];
const QUIET = {
  'workbench.startupEditor': 'none',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

async function install() {
  if (fs.existsSync(ENTRY)) return;
  const channel = ['--override-channels', '-c', 'conda-forge'];
  await promisify(execFile)('micromamba', [
    'create',
    '-qy',
    '-p',
    PREFIX,
    ...channel,
    'code-server=4.114',
  ]);
}

export class CodeServer {
  /** Lends its machine, and the tabs behind the stand-in commands. */
  #cursor = new SimulatedCursor({ env: { EXTENSIONS_GALLERY: '{}' } });
  machine = this.#cursor.machine;
  site = new Site();
  #workbenches = new Map();
  #server;
  #browser;
  #address;

  async start() {
    await Promise.all([install(), this.site.start()]);
    const { machine } = this;
    const settings = { ...QUIET, 'cursorBrowserCli.port': this.#cursor.firstPort };
    fs.writeFileSync(
      path.join(machine.folder('data/User'), 'settings.json'),
      JSON.stringify(settings),
    );
    const extensions = machine.folder('home/.cursor/extensions');
    this.#addStandIn(extensions);
    const program = machine.program('cursor', [
      path.join(PREFIX, 'bin/node'),
      ENTRY,
      `--user-data-dir=${machine.folder('data')}`,
      `--extensions-dir=${extensions}`,
    ]);
    assert.match(await machine.shell.ok('setup'), /installed the extension/);

    const options = { env: machine.env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] };
    this.#server = spawn(program, SERVER_FLAGS, options);
    let log = '';
    this.#server.stdout.on('data', chunk => (log += chunk));
    this.#browser = new Chromium(machine);
    [, this.#address] = await until('code-server', () => /listening on (http:\S+)/.exec(log));
  }

  /** Opens a folder, which stays untrusted. */
  async openWindow(project) {
    const workbench = new Workbench(this.#cursor);
    this.#workbenches.set(project, workbench);
    const cwd = this.machine.folder(project);
    const url = `${this.#address}?folder=${cwd}`;
    const { targetId } = await this.#browser.browser.send('Target.createTarget', {
      url,
      newWindow: true,
    });
    const page = await this.#browser.attach(targetId);
    const entries = () => Object.values(this.machine.registry());
    return {
      workbench,
      shell: this.machine.shell.with({ cwd }),
      bridge: () => entries().find(entry => entry.workspacePaths[0] === cwd),
      close: () => page.send('Page.close'),
      async statusBar() {
        const expression = 'document.querySelector(".statusbar")?.innerText ?? ""';
        return (await page.send('Runtime.evaluate', { expression })).result.value;
      },
    };
  }

  async stop() {
    await this.#browser?.stop();
    if (this.#server?.exitCode === null) {
      process.kill(-this.#server.pid, 'SIGKILL');
      await once(this.#server, 'exit');
    }
    this.site.stop();
    await this.#cursor.stop();
  }

  /** A folder that is there before the first list of extensions is written gets into that list. */
  #addStandIn(extensions) {
    const address = this.site.route('/execute', async (request, response) => {
      const { project, id, args } = JSON.parse(await text(request));
      const answer = await this.#workbenches
        .get(project)
        .execute(id, args)
        .then(
          result => ({ result }),
          error => ({ error: error.message }),
        );
      response.writeHead(200, { 'access-control-allow-origin': '*' }).end(JSON.stringify(answer));
    });
    const all = new Workbench(this.#cursor).availableCommands();
    const commands = all.filter(id => id !== 'workbench.action.reloadWindow');
    const folder = path.join(extensions, 'local.browser-view-stand-in-1.0.0');
    fs.cpSync(path.join(ROOT, 'tests/code-server/stand-in'), folder, { recursive: true });
    const manifest = path.join(folder, 'package.json');
    const fields = JSON.parse(fs.readFileSync(manifest, 'utf8'));
    fs.writeFileSync(manifest, JSON.stringify({ ...fields, standIn: { address, commands } }));
  }
}
