// The tools that are compared. Each has a browser of its own, from the same Chromium build, and
// `run(words)`, which resolves with `{ ms, endedAt, output }`.

import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { findChromium } from '../support/chromium.js';
import { Host } from '../support/hosts.js';
import { BINARY, Machine, ROOT } from '../support/machine.js';
import { prepareFlows } from './fixtures.js';
import { Stopwatch } from './stopwatch.js';

const MODULES = path.join(ROOT, 'tests/bench/node_modules');
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync'];
const CHROMIUM_FLAGS = [...QUIET, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])];

function commandLine(name, dialect, program, shell, cleanUp) {
  const stopwatch = new Stopwatch(shell);
  fs.writeFileSync(path.join(shell.cwd, 'sample.txt'), 'For the upload.');
  return {
    name,
    dialect,
    program,
    folder: shell.cwd,
    run: words => stopwatch.run([...program, ...words]),
    peakMemory: words => stopwatch.peakMemory([...program, ...words]),
    async stop() {
      await cleanUp(this);
      stopwatch.stop();
    },
  };
}

async function closePeer(peer, machine) {
  await peer.run(['close']);
  await machine.remove();
}

/** Ours on one host, through the CLI and through MCP. */
async function ours(hostName) {
  const host = await new Host(hostName).start();
  prepareFlows(host);
  const cli = commandLine(`${hostName} CLI`, 'ours', [BINARY], host, () => host.stop());
  return [Object.assign(cli, { host }), mcp(`${hostName} MCP`, host)];
}

function mcp(name, host) {
  const server = host.spawn('mcp');
  const lines = readline.createInterface({ input: server.stdout });
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  async function run([command, ...args]) {
    const params = {
      name: 'browser_command',
      arguments: { command, args: args.map(String) },
      _meta,
    };
    const from = performance.now();
    server.stdin.write(
      `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`,
    );
    const [line] = await once(lines, 'line');
    const to = performance.now();
    const { result } = JSON.parse(line);
    if (!result || result.isError) throw new Error(`${name}: ${command} failed: ${line}`);
    const output = result.content.map(block => block.text ?? '').join('');
    return { ms: to - from, endedAt: performance.timeOrigin + to, output };
  }
  return { name, dialect: 'ours', run, stop: () => server.stdin.end() };
}

function agentBrowser() {
  const program = path.join(MODULES, `agent-browser/bin/agent-browser-linux-${process.arch}`);
  fs.chmodSync(program, 0o755);
  const machine = new Machine({
    AGENT_BROWSER_EXECUTABLE_PATH: findChromium(),
    AGENT_BROWSER_ARGS: CHROMIUM_FLAGS.join(','),
  });
  const cleanUp = peer => closePeer(peer, machine);
  return commandLine('agent-browser', 'ab', [program], machine.shell, cleanUp);
}

async function playwright() {
  const machine = new Machine({ NO_UPDATE_NOTIFIER: '1', CI: '1' });
  const launchOptions = { executablePath: findChromium(), args: CHROMIUM_FLAGS };
  const config = JSON.stringify({ browser: { browserName: 'chromium', launchOptions } });
  fs.writeFileSync(path.join(machine.folder('elsewhere/.playwright'), 'cli.config.json'), config);
  const program = [process.execPath, path.join(MODULES, '@playwright/cli/playwright-cli.js')];
  const peer = commandLine('Playwright', 'pw', program, machine.shell, it =>
    closePeer(it, machine),
  );
  await peer.run(['open']);
  return peer;
}

export const CONTESTANTS = {
  chromium: () => ours('chromium'),
  cursor: () => ours('cursor'),
  ab: agentBrowser,
  pw: playwright,
};
