// Routing, the registry and the guard, with real bridges behind simulated windows.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { SimulatedCursor } from '../support/cursor/index.js';
import { BINARY } from '../support/machine.js';
import { Site } from '../support/site.js';
import { until } from '../support/wait.js';

const ODD_NAME = `it's  a "b" * $(c)`;
const cursor = new SimulatedCursor();
const { machine } = cursor;
const registryFile = path.join(machine.state, 'instances.json');
let alpha, beta;

before(async () => {
  await cursor.setUp();
  [alpha, beta] = await Promise.all(['alpha', ODD_NAME].map(name => cursor.openWindow(name)));
});
after(() => cursor.stop());

const project = async (shell, ...args) => (await shell.json('probe', ...args)).project;

async function post(headers, body = '{"command":{"route":"health"}}') {
  const options = { host: '127.0.0.1', port: alpha.port, path: '/command', method: 'POST' };
  const [response] = await once(http.request({ ...options, headers }).end(body), 'response');
  response.resume();
  return response.statusCode;
}

test('the working directory, a name, a path, a symlink and a port each pick their window', async () => {
  assert.equal(await project(alpha.shell.with({ cwd: machine.folder('alpha/src') })), 'alpha');
  assert.equal(await project(alpha.shell, '-w', ODD_NAME), ODD_NAME);
  assert.equal(await project(alpha.shell, '-w', `../${ODD_NAME}`), ODD_NAME);
  assert.equal(await project(alpha.shell, '-p', beta.port), ODD_NAME);
  const link = path.join(machine.root, 'link');
  fs.symlinkSync(machine.folder('alpha'), link);
  assert.equal(await project(beta.shell, '-w', link), 'alpha');
  assert.equal(await project(beta.shell.with({ cwd: link })), 'alpha');
});

test('doubt is an error that lists the windows', async () => {
  for (const [shell, ...args] of [[machine.shell], [alpha.shell, '-w', 'alpah']]) {
    const error = await shell.error('title', ...args);
    assert.deepEqual([error.exit, error.code], [5, 'no_window']);
    assert.ok(error.message.includes(`port ${beta.port}`), error.message);
  }
  assert.equal((await alpha.shell.error('title', '-w', './typo')).code, 'no_window');
  assert.equal((await alpha.shell.error('title', '-w', 'alpha', '-p', beta.port)).exit, 5);
});

test('a pin holds for any folder name, outlives its port, and fails its eval when it fails', async () => {
  const script = 'eval $("$0" pin --export -w "$1") && "$0" --json probe';
  const pinned = await alpha.shell.exec('sh', '-c', script, BINARY, ODD_NAME);
  assert.equal(JSON.parse(pinned.stdout).result.project, ODD_NAME);
  for (const failing of [script, script.replace('"$1"', '')]) {
    const failed = await alpha.shell.exec('sh', '-c', failing, BINARY, 'missing');
    assert.deepEqual([failed.code, failed.stdout], [1, '']);
  }

  const env = { CURSOR_BROWSER_WORKSPACE: 'alpha', CURSOR_BROWSER_CLI_PORT: String(beta.port) };
  assert.equal(await project(beta.shell.with({ env })), 'alpha');
  assert.equal(await project(beta.shell.with({ env }), '-w', ODD_NAME), ODD_NAME);
  assert.match(await alpha.shell.ok('whoami'), /live, chosen by working directory\nexport /);
});

test("an entry that names another window's port reaches nothing there", async () => {
  const ghost = { ...alpha.bridge, token: 'old', workspacePaths: [machine.folder('ghost')] };
  const old = { port: alpha.port, workspacePaths: [], workspaceNames: ['older'] };
  const others = { ghost: { ...ghost, workspaceNames: ['ghost'] }, old, unreadable: 7 };
  const entries = machine.registry();
  const replace = content => {
    fs.writeFileSync(`${registryFile}.new`, JSON.stringify(content), { mode: 0o600 });
    fs.renameSync(`${registryFile}.new`, registryFile);
  };
  replace({ ...entries, ...others });
  const env = { CURSOR_BROWSER_NO_AUTO_RECOVER: '1' };
  const inGhost = machine.shell.with({ cwd: machine.folder('ghost'), env });
  assert.equal((await inGhost.error('probe')).code, 'bridge_down');
  const listed = await machine.shell.ok('windows');
  assert.match(listed, /older .*needs `cursor-browser setup`/);
  assert.doesNotMatch(listed, /ghost/);
  replace(entries);
});

test('a corrupt registry is rebuilt with every window in it', async () => {
  fs.writeFileSync(registryFile, '{"half');
  const listed = async () => JSON.parse((await machine.shell.run('windows', '--json')).stdout);
  await until('both windows', async () => (await listed()).result?.length === 2);
  assert.equal(await project(alpha.shell), 'alpha');
});

test('state is private, and the guard turns away all but this user', async () => {
  assert.equal(fs.statSync(machine.state).mode & 0o777, 0o700);
  assert.equal(fs.statSync(registryFile).mode & 0o777, 0o600);
  const authorization = `Bearer ${alpha.bridge.token}`;
  assert.equal(await post({}), 401);
  assert.equal(await post({ authorization: `Bearer ${beta.bridge.token}` }), 401);
  assert.equal(await post({ authorization, origin: 'http://app.test' }), 403);
  assert.equal(await post({ authorization, host: `app.test:${alpha.port}` }), 403);
  assert.equal(await post({ authorization }, '{"command":'), 400);
  assert.equal(await post({ authorization, 'content-length': 2 ** 40 }), 413);
  assert.equal(await post({ authorization, padding: 'x'.repeat(100_000) }), 431);
  const socket = net.connect(alpha.port, '127.0.0.1').end('\0\xff nonsense\r\n\r\n');
  assert.match(String(await once(socket, 'data')), /^HTTP\/1.1 400/);
  assert.equal(await post({ authorization }), 200);
});

test('no proxy sees a request to the bridge', async t => {
  const proxy = await new Site().start();
  t.after(() => proxy.stop());
  const env = { HTTP_PROXY: proxy.url(), http_proxy: proxy.url(), ALL_PROXY: proxy.url() };
  assert.equal(await project(alpha.shell.with({ env })), 'alpha');
  assert.deepEqual(proxy.requests, []);
});

test('the only live window stands in for a closed one, and never for a crashed one', async () => {
  const env = { CURSOR_BROWSER_NO_AUTO_RECOVER: '1' };
  const inBeta = beta.shell.with({ env });
  await beta.crash();
  await until('its entry to go', () => Object.keys(machine.registry()).length === 1);
  assert.equal((await inBeta.error('probe')).code, 'bridge_down');
  await beta.reload();
  await beta.ready();
  await beta.close();
  await until('its entry to go', () => Object.keys(machine.registry()).length === 1);
  assert.match((await inBeta.run('probe')).stderr, /using the only live window: alpha/);
});

test(
  'output that cannot be written is a failure',
  { skip: process.platform !== 'linux' },
  async () => {
    const { code, stderr } = await machine.shell.exec('sh', '-c', '"$0" help > /dev/full', BINARY);
    assert.equal(code, 2);
    assert.match(stderr, /could not write to standard output/);
  },
);

test('help, the version and usage errors need no window', async () => {
  const { shell } = machine;
  assert.match(await shell.ok('--help'), /open <url>/);
  assert.equal(await shell.ok('help', 'nav'), await shell.ok('navigate', '-h'));
  assert.match(await shell.ok('-V'), /^cursor-browser \d+\.\d+\.\d+\n$/);
  const { code, stdout, stderr } = await shell.run('open', '--bogus');
  assert.deepEqual([code, stdout], [2, '']);
  assert.match(stderr, /unknown flag --bogus\nnext: /);
  assert.equal((await shell.error('open', 'file:///notes.txt')).exit, 7);
  const complete = `eval "$("$0" completions bash)"; COMP_WORDS=(x open --new); COMP_CWORD=2
    _cursor_browser; echo "\${COMPREPLY[@]}"`;
  assert.equal((await shell.exec('bash', '-c', complete, BINARY)).stdout, '--new-tab\n');
});
