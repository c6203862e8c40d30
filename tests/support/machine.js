// A user's machine in a scratch folder, and a shell on it that runs the real binary.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BINARY = path.resolve(ROOT, process.env.TEST_BINARY ?? 'target/debug/cursor-browser');

/** The rest is left out, so that the developer's own pins, proxies and sandbox do not leak in. */
const INHERITED = ['PATH', 'LANG', 'LD_LIBRARY_PATH', 'CURSOR_BROWSER_BROWSER'];
const LONGEST_COMMAND_MS = 120_000;

export const shellQuote = word => `'${word.replaceAll("'", `'\\''`)}'`;

/**
 * Runs the binary with `env` in `cwd`. Never use `spawnSync` instead: the site and the simulated
 * workbench live in this process, and could not answer.
 */
export class Shell {
  constructor({ env, cwd, input = '' } = {}) {
    Object.assign(this, { env, cwd, input });
  }

  /** The same shell with more variables (`undefined` unsets one), another folder, or some stdin. */
  with({ env, cwd = this.cwd, input } = {}) {
    return new Shell({ env: { ...this.env, ...env }, cwd, input });
  }

  /** The running binary, for tests that talk to it or hang up on it. */
  spawn(...args) {
    return spawn(BINARY, args.map(String), { env: this.env, cwd: this.cwd });
  }

  /** Runs any program. Resolves with `{ code, stdout, stderr }`. */
  exec(program, ...args) {
    const { env, cwd } = this;
    const child = spawn(program, args.map(String), { env, cwd, timeout: LONGEST_COMMAND_MS });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', text => (output[stream] += text));
    }
    // A program may exit without reading its input.
    child.stdin.on('error', () => {}).end(this.input);
    return new Promise((resolve, reject) => {
      child.on('error', reject).on('close', code => resolve({ code, ...output }));
    });
  }

  run(...args) {
    return this.exec(BINARY, ...args);
  }

  /** Stdout of a command that must succeed. */
  async ok(...args) {
    const { code, stdout, stderr } = await this.run(...args);
    assert.equal(code, 0, `\`${args.join(' ')}\` exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  /** The `result` of a command that must succeed. */
  async json(...args) {
    return JSON.parse(await this.ok('--json', ...args)).result;
  }

  /** The `error` of a command that must fail, with its `exit` code added. */
  async error(...args) {
    const { code, stdout } = await this.run('--json', ...args);
    assert.notEqual(code, 0, `\`${args.join(' ')}\` succeeded:\n${stdout}`);
    return { exit: code, ...JSON.parse(stdout).error };
  }

  /** The value of a script in the page's main world. */
  eval(script) {
    return this.json('eval', '--', script);
  }
}

export class Machine {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cb-')));
  home = this.folder('home');
  state = path.join(this.home, '.cursor-browser-cli');

  constructor(env = {}) {
    const inherited = INHERITED.filter(name => name in process.env);
    this.env = {
      ...Object.fromEntries(inherited.map(name => [name, process.env[name]])),
      HOME: this.home,
      TMPDIR: this.folder('tmp'),
      PATH: this.folder('bin') + path.delimiter + process.env.PATH,
      // The developer's own Cursor stays out of it, whether or not a stand-in is put here.
      CURSOR_BROWSER_CURSOR: path.join(this.root, 'bin', 'cursor'),
      ...env,
    };
    this.shell = new Shell({ env: this.env, cwd: this.folder('elsewhere') });
  }

  /** Makes a folder below the root and returns its path. */
  folder(...parts) {
    const folder = path.resolve(this.root, ...parts);
    fs.mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** Puts a program on PATH that runs `words` followed by its own arguments. */
  program(name, words) {
    const file = path.join(this.root, 'bin', name);
    const script = `#!/bin/sh\nexec ${words.map(shellQuote).join(' ')} "$@"\n`;
    fs.writeFileSync(file, script, { mode: 0o755 });
    return file;
  }

  /** The entries of `instances.json`, by window id. */
  registry() {
    const file = path.join(this.state, 'instances.json');
    return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  }

  remove() {
    return fs.promises.rm(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
