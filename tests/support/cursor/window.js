// One window of the simulated Cursor: a workbench, its extension host, and what a person sees and does.

import { fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { killIfRunning } from '../processes.js';
import { until } from '../wait.js';
import { Workbench } from './workbench.js';

const EXTENSION_HOST = new URL('extension-host.js', import.meta.url);

export class Window extends Workbench {
  /** The text of the status bar item, or null. */
  status = null;
  /** Each message shown, as `{ message, choices, answer(choice), answered }`. */
  prompts = [];
  /** Set to `prompt => choice` to answer prompts as they come. */
  onPrompt;
  /** Forwarding servers by the remote port that they stand for. */
  forwards = new Map();

  #host;
  #connected = Promise.resolve();

  constructor(cursor, folders, behaviour) {
    super(cursor, behaviour);
    this.folders = folders;
    this.settings = { 'cursorBrowserCli.port': cursor.firstPort };
    this.shell = cursor.machine.shell.with({ cwd: folders[0] });
    const twins = cursor.windows.filter(
      other => other.#host && `${other.folders}` === `${folders}`,
    );
    const hash = createHash('md5').update(`${folders}`).digest('hex');
    this.storageId = folders.length ? hash + (twins.length ? `-${twins.length}` : '') : null;
    this.#startHost();
  }

  /** The port in the status bar. */
  get port() {
    return Number(/:(\d+)$/.exec(this.status)?.[1]) || undefined;
  }

  /** This window's entry in the registry. */
  get bridge() {
    return Object.values(this.cursor.machine.registry()).find(entry => entry.port === this.port);
  }

  /** Resolves with the registry entry once a bridge is up, other than the process `formerPid`. */
  ready(formerPid) {
    return until(`the bridge of ${this.folders}`, () => {
      const { bridge } = this;
      return bridge?.pid !== formerPid && bridge;
    });
  }

  /** Kills the bridge and returns its registry entry. Does nothing if none is up. */
  killBridge(signal = 'SIGKILL') {
    const { bridge } = this;
    // The entry of a bridge that has just been killed stays until the next one registers.
    if (bridge) killIfRunning(bridge.pid, signal);
    return bridge;
  }

  /** The oldest prompt that has no answer, once there is one. */
  nextPrompt() {
    return until('a prompt', () => this.prompts.find(prompt => !prompt.answered));
  }

  /** Runs one of the extension's commands, as from the palette. */
  runCommand(id) {
    this.#host.send({ kind: 'run', value: id });
  }

  changeSettings(changed) {
    Object.assign(this.settings, changed);
    this.#host.send({ kind: 'settings', value: changed });
  }

  changeFolders(folders) {
    this.folders = folders;
    this.#host.send({ kind: 'folders', value: folders });
  }

  /** Cuts a remote window off from its extension host, until the returned function is called. */
  disconnect() {
    let reconnect;
    this.#connected = new Promise(resolve => (reconnect = resolve));
    return reconnect;
  }

  async reload() {
    await this.#stopHost(host => host.disconnect());
    this.#startHost();
  }

  /** Kills the extension host, which gets no chance to deactivate. `reload` starts another. */
  crash() {
    return this.#stopHost(host => host.kill('SIGKILL'));
  }

  async close() {
    await this.#stopHost(host => host.disconnect());
    for (const server of this.forwards.values()) server.close();
  }

  #startHost() {
    const { folders, settings, storageId } = this;
    const facts = JSON.stringify({ folders, settings, storageId, remote: this.behaviour.remote });
    const host = fork(EXTENSION_HOST, [facts], {
      env: this.cursor.machine.env,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    host.on('message', async ({ id, method, args }) => {
      await this.#connected;
      const answer = await this.#answer(method, args).then(
        result => ({ id, result }),
        error => ({ id, error: error.message }),
      );
      // The host may have gone meanwhile.
      host.send({ kind: 'answer', value: answer }, () => {});
    });
    this.#host = host;
  }

  async #stopHost(stop) {
    const host = this.#host;
    this.#host = undefined;
    if (host?.connected) {
      stop(host);
      await once(host, 'exit');
    }
    this.status = null;
  }

  async #answer(method, [first, second]) {
    switch (method) {
      case 'status':
        return void (this.status = first);
      case 'commands':
        return this.availableCommands();
      case 'execute':
        return this.execute(first, second);
      case 'prompt':
        return this.#prompt(first, second);
      case 'forward':
        return this.#forward(new URL(first));
    }
  }

  #prompt(message, choices) {
    return new Promise(resolve => {
      const answer = choice => {
        prompt.answered = true;
        resolve(choice);
      };
      const prompt = { message, choices, answer, answered: false };
      this.prompts.push(prompt);
      if (this.onPrompt) answer(this.onPrompt(prompt));
    });
  }

  async #forward(url) {
    if (!this.behaviour.remote || !['localhost', '127.0.0.1'].includes(url.hostname))
      return url.href;
    const port = Number(url.port);
    if (!this.forwards.has(port)) {
      const server = net.createServer(near => {
        const far = net.connect(port, '127.0.0.1').on('error', () => near.destroy());
        near.on('error', () => far.destroy());
        near.pipe(far).pipe(near);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      this.forwards.set(port, server);
    }
    url.port = this.forwards.get(port).address().port;
    return url.href;
  }
}
