// Times whole processes. Node takes longer to start a child than some of ours take to run, so a
// waiting shell starts them and reads the clock.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { shellQuote } from '../support/machine.js';

export class Stopwatch {
  #shell;
  #lines;
  #output;

  constructor({ env, cwd }) {
    this.#shell = spawn('bash', [], { env, cwd, stdio: ['pipe', 'pipe', 'inherit'] });
    this.#lines = readline.createInterface({ input: this.#shell.stdout });
    this.#output = path.join(env.TMPDIR, 'stopwatch-output');
  }

  /** Resolves with `{ ms, endedAt, output }`. A program that fails is an error, never a timing. */
  async run(words) {
    const command = `${words.map(String).map(shellQuote).join(' ')} >${this.#output} 2>&1 </dev/null`;
    this.#shell.stdin.write(`from=$EPOCHREALTIME; ${command}; echo $? $from $EPOCHREALTIME\n`);
    const [code, from, to] = (await once(this.#lines, 'line'))[0].split(' ').map(Number);
    const output = fs.readFileSync(this.#output, 'utf8');
    fs.rmSync(this.#output);
    if (code !== 0) throw new Error(`${words.join(' ')} exited with ${code}:\n${output}`);
    return { ms: (to - from) * 1000, endedAt: to * 1000, output };
  }

  /** Peak resident memory of one run, in megabytes. */
  async peakMemory(words) {
    const { output } = await this.run(['/usr/bin/time', '-f', '\n%M', ...words]);
    return Number(output.trim().split('\n').at(-1)) / 1024;
  }

  stop() {
    this.#shell.stdin.end();
  }
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
