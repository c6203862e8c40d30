// A small app on a real development server, in a project folder that the simulated Cursor has open.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { until } from '../support/wait.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));

export class DevServer {
  #process;
  #output = '';

  /** Copies `apps/<app>` to a folder beside it, from where the frameworks can be resolved. */
  constructor(app) {
    this.app = app;
    this.project = fs.mkdtempSync(path.join(HERE, 'scratch-'));
    // Below the workspace's root, as in a monorepo.
    this.root = path.join(this.project, 'web');
    fs.cpSync(path.join(HERE, 'apps', app), this.root, { recursive: true });
  }

  /** `apiUrl` gets the app's requests for /api. `command` is Vite's: `dev`, or `preview`. */
  async start(apiUrl, command = 'dev') {
    const port = await freePort();
    const args = this.app === 'next' ? ['--hostname'] : ['--strictPort', '--host'];
    this.#process = this.#spawn([command, ...args, '127.0.0.1', '--port', port], {
      API_URL: apiUrl,
    });
    this.url = `http://127.0.0.1:${port}/`;
    await until(
      `the ${this.app} server`,
      () => {
        if (this.#process.exitCode !== null) throw new Error(`the server ended:\n${this.#output}`);
        return fetch(this.url).then(
          ({ ok }) => ok,
          () => false,
        );
      },
      120_000,
    );
  }

  async build() {
    const [code] = await once(this.#spawn(['build']), 'close');
    if (code !== 0) throw new Error(`the build failed:\n${this.#output}`);
  }

  #spawn(args, env) {
    const program = this.app === 'next' ? 'next/dist/bin/next' : 'vite/bin/vite.js';
    const child = spawn(process.execPath, [path.join(HERE, 'node_modules', program), ...args], {
      cwd: this.root,
      env: { PATH: process.env.PATH, HOME: this.project, NEXT_TELEMETRY_DISABLED: '1', ...env },
      detached: true,
    });
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', text => (this.#output += text));
    return child;
  }

  /** Writes `file` as it was at first, with `from` replaced. Returns the line of that. */
  edit(file, from = '', to = '') {
    const original = fs.readFileSync(path.join(HERE, 'apps', this.app, file), 'utf8');
    fs.writeFileSync(path.join(this.root, file), original.replace(from, to));
    return this.lineOf(file, from);
  }

  lineOf(file, text) {
    const original = fs.readFileSync(path.join(HERE, 'apps', this.app, file), 'utf8');
    if (!original.includes(text)) throw new Error(`${file} does not hold ${text}`);
    return original.slice(0, original.indexOf(text)).split('\n').length;
  }

  async stop() {
    if (!this.#process || this.#process.exitCode !== null || this.#process.signalCode) return;
    // Next.js serves from a child of its own, so the whole group goes.
    process.kill(-this.#process.pid, 'SIGKILL');
    await once(this.#process, 'close');
  }

  async remove() {
    await this.stop();
    fs.rmSync(this.project, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}
