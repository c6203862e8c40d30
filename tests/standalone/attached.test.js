// `connect`: working in somebody's running browser without disturbing them.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { Chromium } from '../support/chromium.js';
import { Machine } from '../support/machine.js';
import { Site } from '../support/site.js';
import { until } from '../support/wait.js';
import { callInFlight, serveAccounts } from './support.js';

const machine = new Machine({ CURSOR_BROWSER_SESSION: 'theirs' });
const { shell } = machine;
const site = new Site();
const sockets = new Set();
let chromium, port, socketPath, theirTab;

/** Stands between us and the browser, so that a test can cut the line. */
const relay = net.createServer(near => {
  const far = net.connect(port, '127.0.0.1');
  near.pipe(far).pipe(near);
  for (const socket of [near, far]) sockets.add(socket.on('error', () => {}).setNoDelay());
});

const theirPages = async () =>
  (await chromium.browser.send('Target.getTargets')).targetInfos.filter(
    ({ type }) => type === 'page',
  );

before(async () => {
  serveAccounts(await site.start());
  chromium = new Chromium(machine, [
    '--remote-debugging-port=0',
    '--host-resolver-rules=MAP *.example 127.0.0.1',
  ]);
  const url = site.page(
    '/mail',
    '<title>Mail</title><button onclick="this.remove()">Archive</button>',
  );
  theirTab = (await chromium.browser.send('Target.createTarget', { url })).targetId;
  const profile = fs.readdirSync(machine.root).find(name => name.startsWith('chromium-'));
  const file = path.join(machine.root, profile, 'DevToolsActivePort');
  const text = await until('the port', () => fs.existsSync(file) && fs.readFileSync(file, 'utf8'));
  [port, socketPath] = text.split('\n');
  await once(relay.listen(0, '127.0.0.1'), 'listening');
});

after(async () => {
  await shell.run('stop');
  await chromium.stop();
  relay.close();
  site.stop();
  await machine.remove();
});

test('an address that is wrong gets a clear error', async () => {
  assert.equal((await shell.error('connect', 'chrome')).exit, 2);
  site.page('/json/version', 'A web page');
  assert.match((await shell.error('connect', site.port)).message, /not a debugging port/);
  const closed = await new Site().start();
  closed.stop();
  const refused = await shell.error('connect', `127.0.0.1:${closed.port}`);
  assert.equal(refused.exit, 5);
  assert.match(refused.message, /refused/i);
  assert.match(await shell.ok('session', 'list'), /theirs: stopped/);
});

test('it works in a tab of its own', async () => {
  assert.match(await shell.ok('connect', relay.address().port), /attached to/);
  await shell.ok('open', site.url('/sign-in'));
  assert.match(await shell.ok('click', 'Sign in'), /Hello Ada/);
  await shell.ok('close', '--all');
  const tabs = await shell.json('tabs');
  assert.deepEqual(tabs.map(({ url, current }) => [url, current]).sort(), [
    [site.url('/mail'), false],
    [site.url('/me'), true],
  ]);
  assert.equal((await theirPages()).find(({ targetId }) => targetId === theirTab).attached, false);
});

test("the person's cookies are neither listed whole, replaced nor cleared", async () => {
  assert.match(await shell.ok('session', 'save'), /1 cookie /);
  for (const args of [
    ['cookies', '--all'],
    ['session', 'load'],
    ['session', 'clear'],
  ]) {
    assert.equal((await shell.error(...args)).code, 'unsupported');
  }
});

test("another site's frame is read freely, and acted in only with consent", async () => {
  site.page(
    '/bank',
    '<input aria-label=Amount autofocus><button onclick="this.remove()">Transfer</button>',
  );
  await shell.ok(
    'open',
    site.page('/embeds', `<iframe src="${site.url('/bank', 'bank.example')}"></iframe>`),
  );
  await shell.ok('wait', '--text', 'Transfer');
  for (const args of [
    ['click', 'Transfer'],
    ['fill', 'Amount', '9'],
  ]) {
    const { code, message } = await shell.error(...args);
    assert.equal(code, 'permission_denied');
    assert.match(message, /bank\.example/);
  }
  assert.match(await shell.ok('snapshot'), /"Amount" \[ref=e\d+\]\n.*"Transfer"/);
});

test('a popup of our tab is ours too', async () => {
  await shell.ok('open', site.page('/opener', '<a href=/me target=_blank>Account</a>'));
  const [{ id }] = (await shell.json('click', 'Account')).newTabs;
  assert.match(await shell.ok('--tab', id, 'snapshot'), /Hello Ada/);
  assert.equal(await shell.ok('close'), `closed ${id}\n`);
});

test('a detached debugger fails the call in flight, and the next command attaches again', async () => {
  const { failure } = await callInFlight(shell, site);
  for (const socket of sockets) socket.destroy();
  assert.equal((await failure).code, 'browser_gone');
  assert.equal(await shell.ok('url'), `${site.url('/opener')}\n`);
  assert.match(await shell.ok('open', site.url('/me')), /Hello Ada/);
  assert.equal((await theirPages()).length, 2);
});

test('select claims a tab, and stop only detaches', async () => {
  await shell.ok('select', (await shell.json('tabs')).find(({ title }) => title === 'Mail').id);
  assert.match(await shell.ok('click', 'Archive'), /- button "Archive"/);
  assert.match(await shell.ok('stop'), /detached/);
  await until('the tabs to be let go', async () =>
    (await theirPages()).every(tab => !tab.attached),
  );
  assert.equal((await theirPages()).length, 2);
});

test('a WebSocket URL works too, and starts in a tab of its own again', async () => {
  await shell.ok('connect', `ws://127.0.0.1:${port}${socketPath}`);
  assert.equal(await shell.ok('url'), 'about:blank\n');
});
