// A small app on a real development server, in a project folder that the simulated Cursor has open.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { until } from '../support/wait.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));

/** `packages` is the folder whose `node_modules` hold the program. */
const VITE = {
  packages: HERE,
  program: 'vite/bin/vite.js',
  command: 'dev',
  flags: ['--strictPort', '--host'],
};
const NEXT = { ...VITE, app: 'next', program: 'next/dist/bin/next', flags: ['--hostname'] };
const WEBPACK = {
  app: 'react',
  packages: path.join(HERE, '../webpack'),
  program: 'webpack/bin/webpack.js',
  command: 'serve',
  flags: ['--host'],
};
const SERVERS = {
  react: { ...VITE, app: 'react' },
  'react 18': { ...VITE, app: 'react', env: { REACT_HOME: `${WEBPACK.packages}/node_modules` } },
  vue: { ...VITE, app: 'vue' },
  svelte: { ...VITE, app: 'svelte' },
  next: NEXT,
  'next --webpack': { ...NEXT, flags: ['--webpack', ...NEXT.flags] },
  webpack: WEBPACK,
  'webpack with eval': { ...WEBPACK, flags: ['--devtool', 'eval-source-map', ...WEBPACK.flags] },
};

export class DevServer {
  #kind;
  #process;
  #output = '';

  /** Copies its app from `apps` to a folder from where the frameworks can be resolved. */
  constructor(name) {
    this.#kind = SERVERS[name];
    this.app = this.#kind.app;
    this.project = fs.mkdtempSync(path.join(this.#kind.packages, 'scratch-'));
    // Below the workspace's root, as in a monorepo.
    this.root = path.join(this.project, 'web');
    fs.cpSync(path.join(HERE, 'apps', this.app), this.root, { recursive: true });
  }

  /** `apiUrl` gets the app's requests for /api. `command` may be Vite's `preview`. */
  async start(apiUrl, command = this.#kind.command) {
    const port = await freePort();
    this.#process = this.#spawn([command, ...this.#kind.flags, '127.0.0.1', '--port', port], {
      API_URL: apiUrl,
      ...this.#kind.env,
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
    const program = path.join(this.#kind.packages, 'node_modules', this.#kind.program);
    const child = spawn(process.execPath, [program, ...args], {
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
