// setup, doctor and ensure, against the stand-in for Cursor's program.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { SimulatedCursor, cursorFor } from '../support/cursor/index.js';
import { isRunning } from '../support/processes.js';
import { until } from '../support/wait.js';

const readJson = file => JSON.parse(fs.readFileSync(file, 'utf8'));
const listed = ({ machine }, folder = 'extensions') =>
  readJson(path.join(machine.home, '.cursor', folder, 'extensions.json'));
const bridgeFile = ({ machine }) => path.join(machine.state, 'bin', 'cursor-browser');
const programFile = ({ machine }) => path.join(machine.root, 'bin', 'cursor');

/** The findings of a command as `topic status`. */
async function summary(shell, ...words) {
  const { result } = JSON.parse((await shell.run('--json', ...words)).stdout);
  return result.findings.map(({ topic, status }) => `${topic} ${status}`);
}

function freshCursor(t) {
  const cursor = new SimulatedCursor();
  t.after(() => cursor.stop());
  return cursor;
}

test('setup installs privately, prints the MCP lines, and is safe to repeat', async t => {
  const cursor = freshCursor(t);
  const { shell, home, state } = cursor.machine;
  cursor.machine.folder('home/.claude');
  assert.match(
    await shell.with({ env: { CURSOR_BROWSER_CURSOR: undefined } }).ok('setup'),
    /claude mcp add .* mcp\n/,
  );
  assert.deepEqual(
    listed(cursor).map(entry => entry.identifier.id),
    ['local.cursor-browser-cli'],
  );
  assert.equal(fs.statSync(state).mode & 0o777, 0o700);
  assert.ok(fs.existsSync(path.join(home, '.claude/skills/cursor-browser/SKILL.md')));
  assert.deepEqual(fs.readdirSync(home).sort(), ['.claude', '.cursor', '.cursor-browser-cli']);

  cursor.machine.program('cursor', ['false']);
  assert.deepEqual(await summary(shell, 'setup'), [
    'bridge ok',
    'extension ok',
    'skill ok',
    'skill ok',
  ]);
});

test('setup repairs an extension that has lost a file', async t => {
  const cursor = await cursorFor(t);
  const file = path.join(listed(cursor)[0].location.path, 'relay.js');
  fs.rmSync(file);
  assert.ok((await summary(cursor.machine.shell, 'doctor')).includes('extension problem'));
  await cursor.setUp();
  assert.ok(fs.existsSync(file));
});

test('--profile installs into that profile, and a wrong name is Cursor’s error', async t => {
  const cursor = freshCursor(t);
  cursor.machine.folder('home/.cursor/profiles/My Work');
  await cursor.machine.shell.ok('setup', '--profile', 'My Work');
  assert.equal(listed(cursor, 'profiles/My Work').length, 1);
  const { message } = await cursor.machine.shell.error('setup', '--profile', 'Play');
  assert.match(message, /Profile 'Play' not found/);
});

test('a remote server’s program is used when the one on PATH only pretends', async t => {
  const cursor = freshCursor(t);
  const release = cursor.machine.folder('home/.cursor-server/bin/linux-x64/abc123/bin');
  fs.renameSync(programFile(cursor), path.join(release, 'cursor-server'));
  cursor.machine.program('cursor', ['echo', 'Command is only available inside a terminal']);
  await cursor.setUp();
  assert.equal(listed(cursor).length, 1);
});

test('without Cursor’s program, setup says what to do', async t => {
  const cursor = freshCursor(t);
  const { shell } = cursor.machine;
  fs.rmSync(programFile(cursor));
  assert.match(await shell.ok('setup'), /Cursor was not found/);
  await shell.ok('ensure');
  const noBrowser = shell.with({ env: { CURSOR_BROWSER_BROWSER: '/nowhere/chrome' } });
  assert.deepEqual(await summary(noBrowser, 'doctor'), ['cursor note', 'browser problem']);

  cursor.machine.folder('home/.cursor/extensions');
  const { next } = await shell.error('setup');
  assert.ok(fs.existsSync(/Install from VSIX…" on (.*)/.exec(next)[1]));
});

test('an upgrade restarts the bridge and reloads no window', async t => {
  const cursor = await cursorFor(t);
  fs.appendFileSync(bridgeFile(cursor), 'an earlier build');
  const window = await cursor.openWindow('project');
  const { pid } = window.bridge;
  assert.ok((await summary(window.shell, 'doctor')).includes('bridge problem'));

  assert.deepEqual(await summary(window.shell, 'setup'), [
    'bridge done',
    'window done',
    'extension ok',
    'skill ok',
  ]);
  assert.ok(!isRunning(pid));
  await window.shell.ok('doctor');
  assert.ok(!window.calls.some(call => call.name === 'reloadWindow'));
});

test('a changed extension needs a reload, which only --reload performs', async t => {
  const cursor = await cursorFor(t);
  const manifest = path.join(listed(cursor)[0].location.path, 'package.json');
  fs.writeFileSync(manifest, JSON.stringify({ ...readJson(manifest), fingerprint: 'earlier' }));
  const stale = await cursor.openWindow('stale');
  assert.match(await stale.shell.ok('setup'), /stale .* has loaded another version/);
  const fresh = await cursor.openWindow('fresh');
  const { pid } = fresh.bridge;

  assert.match((await stale.shell.error('ensure')).next, /ensure --reload/);
  assert.match(await stale.shell.ok('ensure', '--reload'), /reloaded stale/);
  assert.equal(fresh.bridge.pid, pid, 'a healthy window is not disturbed');
  assert.deepEqual(await summary(fresh.shell, 'ensure'), [
    'extension ok',
    'bridge ok',
    'window ok',
    'window ok',
  ]);
});

test('a window without a bridge program says so, and starts one once it is there', async t => {
  const cursor = await cursorFor(t);
  fs.rmSync(bridgeFile(cursor));
  const window = cursor.addWindow('project');
  window.onPrompt = () => undefined;
  await until('the cause', () => {
    window.runCommand('cursorBrowserCli.status');
    return window.prompts.some(prompt => /ENOENT/.test(prompt.message));
  });
  assert.match(await window.shell.ok('ensure'), /project .* answers/);
});

for (const command of ['setup', 'ensure', 'recover']) {
  test(`a restart that ${command} asked for spares a bridge that has started since`, async t => {
    const cursor = await cursorFor(t);
    const window = await cursor.openWindow('project');
    fs.rmSync(bridgeFile(cursor));
    if (command === 'recover') await cursor.setUp();
    await window.shell.ok(command);
    const { pid } = await window.ready();

    // As if the window, having started this bridge unasked, came to the request only now.
    const now = new Date();
    fs.utimesSync(path.join(cursor.machine.state, 'request-restart'), now, now);
    await pause(700);
    await window.shell.ok('doctor');
    assert.equal(window.bridge.pid, pid);
  });
}

test('the bridge turns away a person, and an extension of another protocol', async t => {
  const { shell } = freshCursor(t).machine;
  assert.match((await shell.run('serve')).stderr, /for the editor extension to start/);
  const { code, stderr } = await shell.with({ input: '{"protocol":99}\n' }).run('serve');
  assert.equal(code, 5);
  assert.match(stderr, /different versions\nnext: run `cursor-browser ensure --reload`/);
});

test('doctor names the Agents window and a stale pin', async t => {
  const cursor = await cursorFor(t);
  const env = { CURSOR_BROWSER_CLI_PORT: `${cursor.firstPort}` };
  const { code, stdout } = await cursor.machine.shell.with({ env }).run('doctor');
  assert.equal(code, 1);
  assert.match(stdout, /Agents window loads no extensions\n +fix: open the project/);
  assert.match(stdout, /CURSOR_BROWSER_CLI_PORT is \d+, where no bridge listens/);
});

test('--uninstall removes the extension, the bridge and the skill, and is safe to repeat', async t => {
  const cursor = await cursorFor(t);
  const window = await cursor.openWindow('project');
  const { pid } = window.bridge;
  await window.shell.ok('setup', '--uninstall');
  assert.deepEqual(listed(cursor), []);
  assert.ok(!fs.existsSync(bridgeFile(cursor)));
  assert.ok(!fs.existsSync(path.join(cursor.machine.state, 'retired')));
  assert.ok(!fs.existsSync(path.join(cursor.machine.home, '.cursor/skills/cursor-browser')));
  await until('the bridge to exit', () => !isRunning(pid));
  assert.deepEqual(await summary(window.shell, 'setup', '--uninstall'), ['extension ok']);
});
