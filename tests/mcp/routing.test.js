// Which window a tool call reaches.

import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { SimulatedCursor } from '../support/cursor/index.js';
import { connect } from './clients.js';

const cursor = new SimulatedCursor();
const { machine } = cursor;
const [shop, blog] = ['shop', 'blog, old'].map(name => machine.folder(name));
const from = (cwd, env) => machine.shell.with({ cwd, env });
const page = title => `data:text/html,<title>${title}</title>`;

before(async () => {
  await cursor.setUp();
  for (const [folder, title] of [
    [shop, 'Shop'],
    [blog, 'Blog'],
  ]) {
    await (await cursor.openWindow(folder)).shell.ok('open', page(title));
  }
});
after(() => cursor.stop());

test('the argument, then flags and variables, then the working directory', async t => {
  const claude = { CLAUDE_PROJECT_DIR: shop };
  for (const [cwd, env, flags, workspace, expected] of [
    [machine.folder('shop/src'), {}, [], undefined, 'Shop'],
    [shop, claude, ['-w', 'shop'], 'blog, old', 'Blog'],
    [shop, { CURSOR_BROWSER_CLI_PORT: `${cursor.windows[0].port}` }, [], blog, 'Blog'],
    [shop, claude, ['-w', blog], undefined, 'Blog'],
    [shop, { ...claude, CURSOR_BROWSER_WORKSPACE: blog }, [], undefined, 'Blog'],
    [blog, claude, [], undefined, 'Shop'],
    [shop, { WORKSPACE_FOLDER_PATHS: `${blog},${machine.root}` }, [], undefined, 'Blog'],
    [shop, { WORKSPACE_FOLDER_PATHS: '' }, [], undefined, 'Shop'],
  ]) {
    const { ok } = await connect(t, from(cwd, env), { args: ['mcp', ...flags] });
    assert.equal(await ok('title', { workspace }), expected, JSON.stringify([env, flags]));
  }
});

test('without a sure match it fails and lists the windows', async t => {
  const { ok, error } = await connect(t, from(machine.home));
  assert.match(await error('title'), /no_window(?=[^]*shop)(?=[^]*blog)/);
  assert.match(await error('title', { workspace: 'shpo' }), /did you mean "shop"/);
  assert.equal(await ok('command', { command: 'title', workspace: 'shop' }), 'Shop');
  // The home folder is no workspace, so files belong to the window's.
  const shot = file => ({ workspace: 'shop', path: file });
  assert.equal(await ok('screenshot', shot('a.png')), path.join(shop, 'a.png'));
  assert.match(await error('screenshot', shot('~/a.png')), /outside the workspace/);
  assert.match(await error('screenshot', shot(path.join(blog, 'a.png'))), /outside the workspace/);
});

test('a pin holds for a handshake connection, and says that it cannot for a stateless one', async t => {
  const { ok, error } = await connect(t, from(shop));
  await ok('resolve', { workspace: blog });
  assert.equal(await ok('title'), 'Shop');
  const [pinned, title] = await Promise.all([ok('pin', { workspace: blog }), ok('title')]);
  assert.match(pinned, /^pinned: .*workspace: "blog, old"$/m);
  assert.equal(title, 'Blog');
  await error('pin', { workspace: 'nowhere' });
  assert.equal(await ok('title'), 'Blog');
  assert.equal(await ok('title', { workspace: 'shop' }), 'Shop');
  await ok('pin');
  assert.equal(await ok('title'), 'Shop');

  const stateless = await connect(t, from(shop), { kind: 'stateless' });
  assert.match(await stateless.ok('pin', { workspace: blog }), /^not pinned.*"blog, old"/m);
  assert.equal(await stateless.ok('title'), 'Shop');
});

test('session:NAME is a standalone browser beside the windows', async t => {
  t.after(() => machine.shell.run('stop', '--all'));
  const { ok } = await connect(t, from(shop));
  const workspace = 'session:side';
  await ok('open', { workspace, url: page('Side') });
  assert.equal(await ok('title'), 'Shop');
  await ok('pin', { workspace });
  assert.equal(await ok('title'), 'Side');
  assert.equal(await ok('command', { command: 'pdf a.pdf' }), path.join(shop, 'a.pdf'));
  assert.match(await ok('command', { command: 'stop' }), /side/);
});

test('the only window never stands in for another project', async t => {
  const pinned = await connect(t, from(machine.home));
  await pinned.ok('pin', { workspace: blog });
  await cursor.windows.pop().close();
  assert.match(await pinned.error('title'), /no_window/);
  for (const shell of [from(blog), from(shop, { CLAUDE_PROJECT_DIR: blog })]) {
    assert.match(await (await connect(t, shell)).error('title'), /the only live one is shop/);
  }
  const { ok } = await connect(t, from(machine.home));
  assert.match(await ok('title'), /^Shop\nusing the only live window: shop/);
});
