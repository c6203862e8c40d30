// The extension in several windows: each command reaches its own, and the editor's side behaves.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { SimulatedCursor, cursorFor } from '../support/cursor/index.js';
import { BINARY } from '../support/machine.js';
import { isRunning } from '../support/processes.js';
import { Site, siteFor } from '../support/site.js';
import { until } from '../support/wait.js';
import { signIn } from './sign-in.js';

describe('two windows', () => {
  const cursor = new SimulatedCursor();
  const site = new Site();
  let shop, blog;
  before(async () => {
    await Promise.all([cursor.setUp(), site.start()]);
    [shop, blog] = await Promise.all(
      ['shop', `Bob's "blog" $x`].map(name => cursor.openWindow(name)),
    );
    await blog.openTab({ url: site.page('/post', '<title>A post</title><input name=email>') });
  });
  after(() => Promise.all([cursor.stop(), site.stop()]));

  test('a sign-in from the working directory leaves the other window untouched', async () => {
    await signIn(shop.shell.with({ cwd: cursor.machine.folder('shop/src/deep') }), site, 'ada');
    assert.equal((await shop.tab.facts()).title, 'Welcome');
    assert.deepEqual(blog.calls, []);
    assert.equal(shop.focusTaken, 0);
  });

  test('after `pin --export` a sign-in reaches the pinned window from the other project', async () => {
    const script = 'eval $("$0" pin --export) && env';
    const { stdout } = await blog.shell.exec('sh', '-c', script, BINARY);
    const pinned = [...stdout.matchAll(/^(CURSOR_BROWSER_(?:WORKSPACE|CLI_PORT))=(.*)$/gm)];
    const env = Object.fromEntries(pinned.map(([, name, value]) => [name, value]));
    assert.equal(env.CURSOR_BROWSER_CLI_PORT, `${blog.port}`);

    shop.calls = [];
    await signIn(shop.shell.with({ env }), site, 'bob');
    assert.equal((await blog.tab.facts()).url, site.url('/welcome?email=bob'));
    assert.equal(blog.tabs.size, 1, 'the tab that was open is reused');
    assert.deepEqual(shop.calls, []);
  });

  test('the status bar and Show Status name the project and its port', async () => {
    assert.match(shop.status, new RegExp(` shop :${shop.bridge.port}$`));
    const { pid } = shop.bridge;
    shop.runCommand('cursorBrowserCli.status');
    const prompt = await shop.nextPrompt();
    assert.match(prompt.message, new RegExp(`127.0.0.1:${shop.port}`));
    prompt.answer('Restart Server');
    await shop.ready(pid);
  });

  test('the current tab and the ref counter outlive a reload', async () => {
    const lastRef = text => Number([...text.matchAll(/ref=e(\d+)/g)].pop()[1]);
    const url = site.page('/button', '<title>Ours</title><button>Go</button>');
    const earlier = lastRef(await shop.shell.ok('open', url));
    await shop.openTab({ url: site.url('/post') });
    const { pid } = shop.bridge;
    await shop.reload();
    await shop.ready(pid);
    assert.equal(await shop.shell.ok('title'), 'Ours\n');
    assert.ok(lastRef(await shop.shell.ok('reload')) > earlier);
  });

  test('line separators and long text cross the extension whole', async () => {
    const text = `a\u2028b\u2029${'é'.repeat(200_000)}`;
    assert.equal(await shop.shell.with({ input: `'${text}'` }).json('eval', '--stdin'), text);
  });

  test('the port setting moves the bridge', async () => {
    const port = cursor.firstPort + 35;
    shop.changeSettings({ 'cursorBrowserCli.port': port });
    await until('the new port', () => shop.port === port);
    assert.equal((await shop.shell.json('probe')).port, port);
  });

  test('a folder added to a window routes to it', async () => {
    const { pid } = shop.bridge;
    const api = cursor.machine.folder('api');
    shop.changeFolders([...shop.folders, api]);
    await shop.ready(pid);
    assert.equal((await shop.shell.with({ cwd: api }).json('pin')).project, 'shop');
  });

  test('commands from a window that is switched off go to no other', async () => {
    const { pid } = shop.bridge;
    shop.changeSettings({ 'cursorBrowserCli.enabled': false });
    await until('the bridge to exit', () => !isRunning(pid));
    const shell = shop.shell.with({ env: { CURSOR_BROWSER_NO_AUTO_RECOVER: '1' } });
    assert.equal((await shell.error('title')).code, 'bridge_down');
    shop.changeSettings({ 'cursorBrowserCli.enabled': true });
    await shop.ready();
  });

  test('a command sent while its window reloads waits for it, and goes to no other', async () => {
    await shop.close();
    blog.calls = [];
    const title = shop.shell.ok('title');
    await blog.shell.ok('windows');
    await shop.reload();
    assert.equal(await title, 'Ours\n');
    assert.deepEqual(
      blog.calls.filter(call => call.name !== 'listTabs'),
      [],
    );
  });

  test('an empty window is served too', async () => {
    const empty = await cursor.openWindow([]);
    assert.deepEqual(await empty.shell.json('--port', empty.port, 'tabs'), []);
  });
});

test('over Remote-SSH', async t => {
  const cursor = await cursorFor(t, { behaviour: { remote: true } });
  const [site, window] = await Promise.all([siteFor(t), cursor.openWindow('project')]);

  await t.test('loopback addresses are forwarded with their path and query intact', async () => {
    await signIn(window.shell, site, 'ada');
    const forwarded = window.forwards.get(site.port).address().port;
    await window.shell.ok('open', site.url('/welcome?q=a%26b%2Fc#x'));
    const url = await window.shell.json('url');
    assert.equal(url, `http://127.0.0.1:${forwarded}/welcome?q=a%26b%2Fc#x`);
  });

  await t.test('a disconnected window is not live, and returns when it reconnects', async () => {
    const { pid } = window.bridge;
    const reconnect = window.disconnect();
    assert.deepEqual(await window.shell.json('windows'), []);
    await until('the bridge to exit', () => !isRunning(pid));
    assert.deepEqual(cursor.machine.registry(), {});
    reconnect();
    await window.ready(pid);
    assert.equal(await window.shell.ok('title'), 'Welcome\n');
  });
});
