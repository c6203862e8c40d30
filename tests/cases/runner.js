// Takes the steps of one case, as README.md describes them.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const FOLDER = path.dirname(fileURLToPath(import.meta.url));
const FILES = fs.readdirSync(FOLDER);
/** Generous, since a value that is right ends the wait at once. */
const LONGEST_RETRY_MS = 5000;

export const CASES = FILES.filter(file => /-[a-z]\.json$/.test(file)).map(file => ({
  name: path.basename(file, '.json'),
  ...JSON.parse(fs.readFileSync(path.join(FOLDER, file), 'utf8')),
}));

export function serveCases(site) {
  for (const file of FILES.filter(file => file.endsWith('.html'))) {
    site.page(`/${file}`, fs.readFileSync(path.join(FOLDER, file), 'utf8'));
  }
}

export async function runCase(host, { name, steps }) {
  await host.ok('open', host.site.url(`/${name}.html`));
  const saved = new Map();
  for (const [index, step] of steps.entries()) {
    try {
      await takeStep(host, step, saved);
    } catch ({ message }) {
      assert.fail(`step ${index + 1}, ${JSON.stringify(step)}: ${message}`);
    }
  }
}

async function takeStep(host, step, saved) {
  if (step.save) saved.set(step.save, await refOf(host, step.target));
  else if (step.do) await host.eval(`void (${step.do})`);
  else if (step.eval) await check(host, step);
  else await run(host, step, saved);
}

async function run(host, { run, fails, either, has = [], lacks = [] }, saved) {
  const args = [];
  for (const arg of run) {
    args.push(typeof arg === 'string' ? arg : (saved.get(arg.saved) ?? (await refOf(host, arg))));
  }
  // What must fail need not be awaited for the default three seconds.
  const hurry = fails && !args.includes('--timeout') ? ['--timeout', '200'] : [];
  const { code, stdout, stderr } = await host.run(...hurry, ...args);
  const output = stdout + stderr;
  // A refusal is about the target or a timeout, never a usage error or a fault of the bridge.
  const allowed = [...(fails ? [] : [0]), ...(fails || either ? [4, 6] : [])];
  assert.ok(allowed.includes(code), `exit ${code}:\n${output}`);
  for (const text of has) assert.ok(output.includes(text), `no ${text} in:\n${output}`);
  for (const text of lacks) assert.ok(!output.includes(text), `${text} is in:\n${output}`);
}

async function check(host, { eval: script, equals, settle }) {
  if (settle) await pause(settle);
  const end = Date.now() + (settle ? 0 : LONGEST_RETRY_MS);
  let value = await host.eval(script);
  while (value !== equals && Date.now() < end) {
    await pause(20);
    value = await host.eval(script);
  }
  assert.equal(value, equals);
}

async function refOf(host, { name, role, nth = 0 }) {
  const snapshot = await host.ok('snapshot');
  const refIn = line => /\[ref=(e\d+)\]/.exec(line)?.[1];
  const lines = snapshot.split('\n').map(line => line.trim());
  const candidates = lines.filter(line => refIn(line) && (!role || line.startsWith(`- ${role} `)));
  const named = candidates.filter(line => line.includes(`"${name}"`));
  const line = (named.length ? named : candidates.filter(line => line.includes(name)))[nth];
  assert.ok(line, `no such line in:\n${snapshot}`);
  return refIn(line);
}
