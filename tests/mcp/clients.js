// Ways to talk to the server: the official clients in each era, and bare lines.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import readline from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as FirstClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as FirstTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { BINARY } from '../support/machine.js';
import { until } from '../support/wait.js';

export const STATELESS = '2026-07-28';
const INFO = { name: 'tests', version: '1' };
const negotiating = mode => () => [
  new Client(INFO, { versionNegotiation: { mode } }),
  StdioClientTransport,
];

export const CLIENTS = {
  'sdk 1': () => [new FirstClient(INFO), FirstTransport],
  handshake: () => [new Client(INFO), StdioClientTransport],
  auto: negotiating('auto'),
  stateless: negotiating({ pin: STATELESS }),
};

export const textOf = ({ content }) =>
  content.flatMap(block => (block.type === 'text' ? [block.text] : [])).join('\n');

/** An official client on a server that was started from `shell`. It closes with the test `t`. */
export async function connect(t, shell, { kind = 'sdk 1', command = BINARY, args = ['mcp'] } = {}) {
  const [client, Transport] = CLIENTS[kind]();
  const faults = [];
  client.onerror = fault => faults.push(fault);
  t.after(async () => {
    await client.close();
    assert.deepEqual(faults, []);
  });
  await client.connect(new Transport({ command, args, env: shell.env, cwd: shell.cwd }));

  const called = new Set();
  const call = (tool, input) => {
    called.add(`browser_${tool}`);
    return client.callTool({ name: `browser_${tool}`, arguments: input });
  };
  const expecting = isError => async (tool, input) => {
    const result = await call(tool, input);
    assert.equal(result.isError, isError, `${tool} ${JSON.stringify(input)}: ${textOf(result)}`);
    return textOf(result);
  };
  return { client, called, call, ok: expecting(false), error: expecting(true) };
}

/** The server with nothing in between, for what no official client would send. */
export class Wire {
  /** Every line so far, parsed. */
  received = [];

  constructor(t, shell) {
    this.child = shell.spawn('mcp');
    this.exited = once(this.child, 'close');
    readline
      .createInterface(this.child.stdout)
      .on('line', line => this.received.push(JSON.parse(line)));
    t.after(() => this.child.kill());
  }

  send(message) {
    const isRaw = typeof message === 'string' || Buffer.isBuffer(message);
    this.child.stdin.write(isRaw ? message : JSON.stringify({ jsonrpc: '2.0', ...message }));
    this.child.stdin.write('\n');
  }

  call(id, tool, input, _meta) {
    const params = { name: `browser_${tool}`, arguments: input, _meta };
    this.send({ id, method: 'tools/call', params });
  }

  answer(id) {
    return until(`the answer to ${id}`, () => this.received.find(line => line.id === id));
  }

  /** Sends a message and resolves with the next line. */
  exchange(message) {
    const count = this.received.length;
    this.send(message);
    return until('a line', () => this.received[count]);
  }

  /** Ends the input and resolves with the exit code. */
  async end() {
    this.child.stdin.end();
    return (await this.exited)[0];
  }
}
