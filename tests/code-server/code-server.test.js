// The real VSIX in a real extension host. Only Cursor's own commands are stood in for.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, before, test } from 'node:test';
import { signIn } from '../cursor/sign-in.js';
import { isRunning } from '../support/processes.js';
import { until } from '../support/wait.js';
import { CodeServer } from './code-server.js';

const START_MS = 180_000;
const editor = new CodeServer();
let shop, blog;

/** Resolves with the window's entry once a bridge other than `former` reaches the stand-in. */
async function working(window, former) {
  const isNew = () => ![undefined, former?.pid].includes(window.bridge()?.pid);
  await until('a bridge', isNew, START_MS);
  await until('the browser commands', async () => (await window.shell.run('probe')).code === 0);
  return window.bridge();
}

/** The registry and this machine's running bridges are both exactly those of `windows`. */
async function assertOnly(...windows) {
  const sorted = entries => entries.map(entry => entry?.pid).sort();
  await until('no other entries or bridges', () => {
    const expected = `${sorted(windows.map(window => window.bridge()))}`;
    const lines = execFileSync('ps', ['-eww', '-o', 'pid=,args='], { encoding: 'utf8' }).split(
      '\n',
    );
    const bridges = lines.filter(line => line.includes(`${editor.machine.state}/bin/`));
    const found = [
      sorted(Object.values(editor.machine.registry())),
      bridges.map(line => parseInt(line)).sort(),
    ];
    return found.every(pids => `${pids}` === expected);
  });
}

before(async () => {
  await editor.start();
  [shop, blog] = await Promise.all(['shop', 'blog'].map(project => editor.openWindow(project)));
  await Promise.all([working(shop), working(blog)]);
});
after(() => editor.stop());

test('two untrusted windows get two bridges, each shown in its status bar', async () => {
  await assertOnly(shop, blog);
  for (const [name, window] of Object.entries({ shop, blog })) {
    const label = `${name} :${window.bridge().port}`;
    await until(label, async () => (await window.statusBar()).includes(label));
  }
});

test('doctor and setup recognise what the editor installed and loaded', async () => {
  await shop.shell.ok('doctor');
  assert.match(await shop.shell.ok('setup'), /extension .* is up to date/);
});

test('a sign-in crosses real RPC and port forwarding, in the right window', async () => {
  blog.workbench.calls = [];
  await signIn(shop.shell, editor.site, 'ada');
  assert.match(await shop.shell.ok('url'), new RegExp(`/proxy/${editor.site.port}/welcome`));
  assert.deepEqual(blog.workbench.calls, []);
});

test('errors keep their meaning across RPC', async () => {
  shop.workbench.behaviour.allowlist = ['https://allowed.test'];
  assert.equal((await shop.shell.error('snapshot')).code, 'blocked');
  shop.workbench.behaviour.allowlist = null;
});

test('a window that closes is forgotten', async () => {
  const { pid } = blog.bridge();
  await blog.close();
  await until('its bridge to exit', () => !isRunning(pid));
  await assertOnly(shop);
});

test('a reload leaves no orphan and no stale entry, and keeps the current tab', async () => {
  const former = shop.bridge();
  assert.match(await shop.shell.ok('recover', '--reload'), /reloaded shop/);
  await working(shop, former);
  await assertOnly(shop);
  assert.equal(await shop.shell.ok('title'), 'Welcome\n');
});

test('nor does a killed extension host', async () => {
  const former = shop.bridge();
  process.kill(Number(execFileSync('ps', ['-o', 'ppid=', '-p', former.pid])), 'SIGKILL');
  await working(shop, former);
  await assertOnly(shop);
  assert.equal(await shop.shell.ok('title'), 'Welcome\n');
});
