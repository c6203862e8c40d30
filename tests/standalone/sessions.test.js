// The life of a session: starting, keeping a sign-in, saving it, dying and stopping.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { Machine } from '../support/machine.js';
import { killIfRunning } from '../support/processes.js';
import { Site } from '../support/site.js';
import { until } from '../support/wait.js';
import { bridgeOf, browsersOf, callInFlight, processesWith, serveAccounts } from './support.js';

const machine = new Machine();
const site = new Site();
const session = (name, env) =>
  machine.shell.with({ env: { CURSOR_BROWSER_SESSION: name, ...env } });
const [work, other] = [session('work'), session('other')];
const fileOf = (...parts) => path.join(machine.state, ...parts);
const greeting = async shell =>
  /Hello Ada|Signed out/.exec(await shell.ok('open', site.url('/me')))[0];

before(async () => serveAccounts(await site.start()));
after(async () => {
  await machine.shell.run('stop', '--all');
  site.stop();
  await machine.remove();
});

test('bad input is refused before anything starts', async () => {
  const url = site.url('/me');
  for (const name of ['../x', 'a/b', '.', 'two words']) {
    assert.match((await session(name).error('open', url)).message, /cannot be a session name/);
  }
  assert.equal((await work.error('session', 'save', '../x')).exit, 2);
  assert.match((await work.error('title')).message, /session work is not running/);
  assert.match((await work.error('session', 'save')).message, /not running/);
  assert.match(await work.ok('stop'), /was not running/);
  assert.equal(fs.existsSync(fileOf('sessions')), false);

  const missing = await work.error('launch', '--browser', '/no/such/browser');
  assert.deepEqual([missing.exit, missing.code], [5, 'no_browser']);
  const broken = machine.program('broken', ['sh', '-c', 'echo no libnss here >&2']);
  assert.match((await work.error('launch', '--browser', broken)).message, /quit.*no libnss here/);
  assert.match((await work.error('login', url)).message, /quit.*(X server|DISPLAY|platform)/i);
  assert.match(await work.ok('session', 'list'), /^session work: stopped\n$/);
});

test('in a sandbox that denies the state folder, the error names the sandbox', async () => {
  // A folder in the lock's place stops root too, which permissions do not.
  const HOME = machine.folder('confined');
  machine.folder(HOME, '.cursor-browser-cli/sessions/work/turn.lock');
  const error = await session('work', { HOME, CODEX_SANDBOX: 'seatbelt' }).error('launch');
  assert.match(error.message, /Codex's sandbox \(CODEX_SANDBOX is set\)/);
});

test('two first commands start one browser, which has no port and calls nobody', async () => {
  const log = path.join(machine.root, 'net.json');
  const flags = `--log-net-log=${log} '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'`;
  const first = session('work', { CURSOR_BROWSER_BROWSER_ARGS: `${flags} --no-proxy-server` });
  await Promise.all([1, 2].map(() => first.ok('open', site.url('/sign-in'))));
  const browsers = browsersOf(machine, 'work');
  assert.equal(browsers.length, 1);
  assert.doesNotMatch(browsers[0].args, /--remote-debugging-port/);
  assert.equal((await work.json('tabs')).length, 1);
  assert.deepEqual(await work.eval('[innerWidth, innerHeight]'), [1280, 720]);
  assert.match((await work.error('launch', '--headed')).message, /already running/);

  assert.match(await work.ok('click', 'Sign in'), /Hello Ada/);
  await work.eval(`localStorage.draft = 'Dear Bob'`);
  assert.match(await work.ok('stop'), /stopped session work/);
  assert.deepEqual(processesWith(machine.root), []);
  assert.deepEqual(machine.registry(), {});
  const hosts = fs.readFileSync(log, 'utf8').match(/(?<="url":"https?:\/\/)[^/:"]+/g);
  assert.deepEqual([...new Set(hosts)], ['127.0.0.1']);
});

test('a sign-in outlasts a stop, in that session alone', async () => {
  assert.equal(await greeting(work), 'Hello Ada');
  assert.equal(await work.eval('localStorage.draft'), 'Dear Bob');
  assert.equal(await greeting(other), 'Signed out');
});

test('saved state carries a sign-in to another session', async () => {
  await work.ok('open', 'about:blank');
  const requests = site.requests.length;
  assert.match(
    await work.ok('session', 'save', 'ada'),
    /1 cookie and the local storage of 1 origin/,
  );
  assert.equal(fs.statSync(fileOf('saved', 'ada.json')).mode & 0o777, 0o600);
  await other.ok('session', 'load', 'ada');
  assert.equal(site.requests.length, requests);
  assert.equal(await greeting(other), 'Hello Ada');
  assert.deepEqual(await other.eval('[localStorage.draft, document.cookie]'), ['Dear Bob', '']);
  assert.equal((await other.json('tabs')).length, 1);

  await other.ok('session', 'clear');
  assert.equal(await greeting(other), 'Signed out');
  assert.equal(await other.eval('localStorage.length'), 0);
  assert.match(await other.ok('session', 'list'), /other: running[^]*saved state ada/);
});

test('a damaged state is refused and left alone, and one from an editor is read', async () => {
  const good = fs.readFileSync(fileOf('saved', 'ada.json'), 'utf8');
  const file = path.join(machine.root, 'state.json');
  const foreign = good.replace(site.url(''), 'file://');
  for (const text of [
    '',
    good.slice(0, -40),
    good.replace('"format": 1', '"format": 9'),
    foreign,
  ]) {
    fs.writeFileSync(file, text);
    const error = await other.error('session', 'load', file);
    assert.equal(error.code, 'file');
    assert.doesNotMatch(error.message, /ada-9431/);
    assert.equal(fs.readFileSync(file, 'utf8'), text);
  }
  assert.equal(await greeting(other), 'Signed out');
  fs.writeFileSync(file, `\ufeff${good.replaceAll('\n', '\r\n')}\r\n`);
  await other.ok('session', 'load', file);
  assert.equal(await greeting(other), 'Hello Ada');

  await other.ok('stop');
  const jar = fileOf('sessions', 'other', 'cookies.json');
  fs.writeFileSync(jar, '{');
  assert.match((await other.error('open', site.url('/me'))).message, /cookies\.json is damaged/);
  assert.equal(fs.readFileSync(jar, 'utf8'), '{');
  await other.ok('session', 'clear');
});

test('a closed tab fails the call in flight', async () => {
  const { tab } = await work.json('open', site.url('/me'), '--new-tab');
  const { failure } = await callInFlight(work, site);
  await work.ok('close', tab);
  assert.equal((await failure).code, 'tab_closed');
  assert.equal(await greeting(work), 'Hello Ada');
});

test('closing the last tab signs nobody out', async () => {
  await work.ok('cookies', 'set', 'fresh', '1');
  for (const { id } of await work.json('tabs')) await work.ok('close', id);
  assert.deepEqual(await work.json('tabs'), []);
  assert.equal(await greeting(work), 'Hello Ada');
  assert.equal(await work.eval('document.cookie'), 'fresh=1');
});

test('a crashed tab fails the call in flight, and reloads', async () => {
  const { failure } = await callInFlight(work, site);
  const helpers = processesWith(fileOf('sessions', 'work', 'profile'));
  for (const { pid, args } of helpers)
    if (args.includes('--type=renderer')) killIfRunning(pid, 'SIGKILL');
  assert.equal((await failure).code, 'tab_crashed');
  assert.equal((await work.error('title')).code, 'tab_crashed');
  assert.match(await work.ok('reload'), /Hello Ada/);
});

test('a browser that quit fails the call in flight, and the next command starts another', async () => {
  const waiting = work.error('wait', '--fn', `(fetch('/waiting'), false)`);
  await until('the wait', () => site.requests.includes('/waiting'));
  const { failure } = await callInFlight(work, site);
  process.kill(browsersOf(machine, 'work')[0].pid, 'SIGKILL');
  const [script, wait] = await Promise.all([failure, waiting]);
  assert.deepEqual([script.code, script.retryable], ['browser_gone', false]);
  assert.deepEqual([wait.code, wait.retryable, wait.exit], ['browser_gone', true, 5]);
  const { stdout, stderr } = await work.run('url');
  assert.equal(stdout, 'about:blank\n');
  assert.match(stderr, /started anew/);
  assert.equal(await greeting(work), 'Hello Ada');
});

test('a killed bridge takes its browser along, and the next command starts both', async () => {
  const [{ pid }] = browsersOf(machine, 'work');
  process.kill(bridgeOf(machine, 'work'), 'SIGKILL');
  assert.equal(await work.eval('1 + 1'), 2);
  assert.equal(await greeting(work), 'Hello Ada');
  assert.notEqual(browsersOf(machine, 'work')[0].pid, pid);
  assert.equal(browsersOf(machine, 'work').length, 1);
  await work.ok('stop');
});

test('an idle session stops by itself', async () => {
  await greeting(session('work', { CURSOR_BROWSER_IDLE_SECONDS: '1' }));
  await until('the browser to end', () => processesWith(machine.root).length === 0);
  assert.match((await work.error('title')).message, /not running/);
});

test('login opens a window, whose sign-in is kept for headless use', async t => {
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => screen.kill());
  const [number] = await once(screen.stdout, 'data');
  const desktop = session('desk', { DISPLAY: `:${String(number).trim()}` });
  assert.match(await desktop.ok('login', site.url('/sign-in')), /a window is open/);
  assert.doesNotMatch(browsersOf(machine, 'desk')[0].args, /--headless/);
  assert.match(await desktop.ok('click', 'Sign in'), /Hello Ada/);
  await desktop.run('close', (await desktop.json('tabs'))[0].id);
  await until('the session to stop', async () => /desk: stopped/.test(await work.ok('session')));

  assert.equal(await greeting(session('desk')), 'Hello Ada');
  assert.match(browsersOf(machine, 'desk')[0].args, /--headless/);
});
