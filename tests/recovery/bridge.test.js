// A bridge that dies, hangs or loses its entry comes back, and nothing drifts meanwhile.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cursorFor } from '../support/cursor/index.js';
import { isRunning } from '../support/processes.js';
import { siteFor } from '../support/site.js';
import { until } from '../support/wait.js';

const NO_RECOVERY = { env: { CURSOR_BROWSER_NO_AUTO_RECOVER: '1' } };
const stateFile = (cursor, name) => path.join(cursor.machine.state, name);

async function oneWindow(t) {
  const cursor = await cursorFor(t);
  fs.rmSync(stateFile(cursor, 'request-restart'));
  return { cursor, window: await cursor.openWindow('project') };
}

/** Leaves a registry entry that nothing will answer for, as a power cut does. */
async function loseWindow(window) {
  const { pid } = window.killBridge('SIGSTOP');
  await window.crash();
  process.kill(pid, 'SIGKILL');
  await until('the bridge to exit', () => !isRunning(pid));
}

// Most of the time here is spent waiting for the product's own timers.
describe('recovery', { concurrency: 4 }, () => {
  test('a bridge that stops answering is replaced without any command', async t => {
    const { window } = await oneWindow(t);
    const { pid } = window.killBridge('SIGSTOP');
    await window.ready(pid);
    assert.ok(!isRunning(pid));
  });

  test('a change sent to a bridge that never takes it goes to the next bridge, once', async t => {
    const { window } = await oneWindow(t);
    const tab = await window.openTab();
    window.killBridge('SIGSTOP');
    await window.shell.ok('lock');
    assert.ok(tab.locked);
    assert.equal(window.calls.filter(call => call.name === 'setLocked').length, 1);
  });

  test('a look that loads an address is not sent again', async t => {
    const [{ window }, site] = await Promise.all([oneWindow(t), siteFor(t)]);
    let visits = 0;
    const link = site.route('/once', (_, response) => {
      if (visits++ === 0) window.killBridge();
      response.end('Confirmed');
    });
    assert.equal((await window.shell.error('snapshot', link)).code, 'outcome_unknown');
    assert.equal(visits, 1);
  });

  test('a restart does not move commands from a closed tab to the tab in front', async t => {
    const [{ window }, site] = await Promise.all([oneWindow(t), siteFor(t)]);
    const { tab } = await window.shell.json('open', site.page('/ours', '<title>Ours</title>'));
    await window.openTab({ url: site.page('/theirs', '<title>Theirs</title>') });
    await window.execute('cursor.browserView.closeTab', [tab]);
    await window.ready(window.killBridge().pid);
    assert.equal((await window.shell.error('title')).code, 'tab_closed');
  });

  test('a bridge at its limit says so, and is not restarted', async t => {
    const { window } = await oneWindow(t);
    const { pid, port } = window.bridge;
    await until('a refusal', async () => {
      const idle = Array.from({ length: 128 }, () => net.connect(port, '127.0.0.1'));
      await Promise.all(idle.map(socket => once(socket, 'connect')));
      const { stderr } = await window.shell.run('tabs');
      idle.forEach(socket => socket.destroy());
      return stderr.includes('at its limit');
    });
    assert.equal(window.bridge.pid, pid);
  });

  test('commands from a lost window go nowhere else, and recover prunes its entry', async t => {
    const { cursor, window: lost } = await oneWindow(t);
    await loseWindow(lost);
    const other = await cursor.openWindow('other');
    const error = await lost.shell.with(NO_RECOVERY).error('tabs');
    assert.deepEqual([error.exit, error.code], [5, 'bridge_down']);
    assert.ok(!fs.existsSync(stateFile(cursor, 'request-restart')));
    assert.deepEqual(other.calls, [], 'though it has taken over the port');
    assert.match((await other.shell.error('doctor')).next, /recover/);

    const { pid } = other.bridge;
    assert.match(await other.shell.ok('recover'), /pruned .* project[^]*restarted .* other/);
    assert.deepEqual(Object.values(cursor.machine.registry()), [await other.ready(pid)]);
    assert.ok(!other.calls.some(call => call.name === 'reloadWindow'));
    assert.equal((await lost.shell.with(NO_RECOVERY).error('tabs')).code, 'bridge_down');
  });

  test('in a sandbox the error names it, and nothing is pruned or restarted', async t => {
    const { cursor, window } = await oneWindow(t);
    // From inside a network namespace, a live bridge looks just like this.
    await loseWindow(window);
    const registry = cursor.machine.registry();
    const shell = window.shell.with({ env: { SANDBOX_RUNTIME: '1' } });
    for (const command of ['tabs', 'windows', 'recover', 'ensure', 'doctor']) {
      const { message, next } = await shell.error(command);
      assert.match(message, /Claude Code's sandbox/, command);
      assert.match(next, /sandbox.excludedCommands.*MCP/, command);
    }
    assert.deepEqual(cursor.machine.registry(), registry);
    assert.ok(!fs.existsSync(stateFile(cursor, 'request-restart')));
  });

  test('a killed bridge is restarted, and the next command succeeds from any folder', async t => {
    const { cursor, window } = await oneWindow(t);
    await window.ready(window.killBridge().pid);
    // Enough kills in a row for the backoff to outlast a command's patience.
    for (let kills = 0; kills < 9; kills++) {
      const { pid } = window.killBridge();
      const shell = kills % 2 ? window.shell : cursor.machine.shell;
      assert.deepEqual(await shell.json('tabs'), []);
      await window.ready(pid);
    }
  });

  test('a bridge that keeps failing is restarted ever more slowly', async t => {
    const cursor = await cursorFor(t);
    const starts = path.join(cursor.machine.root, 'starts');
    fs.writeFileSync(starts, '');
    fs.writeFileSync(stateFile(cursor, 'bin/cursor-browser'), `#!/bin/sh\nprintf x >> ${starts}\n`);
    cursor.addWindow('project');
    const begun = Date.now();
    await until('seven starts', () => fs.statSync(starts).size >= 7);
    assert.ok(Date.now() - begun >= 1900, 'the pauses before the seventh add up to that');
  });

  test('a bridge registers again when its entry is damaged or the state folder is deleted', async t => {
    const { cursor, window } = await oneWindow(t);
    const entry = window.bridge;
    const isBack = async () => (await window.shell.with(NO_RECOVERY).run('tabs')).code === 0;
    fs.writeFileSync(stateFile(cursor, 'instances.json'), '{"half": ');
    await until('a sound registry', isBack);
    // In one step, since the bridge writes there again at any moment.
    fs.renameSync(cursor.machine.state, `${cursor.machine.state}.gone`);
    await until('a new registry', isBack);
    assert.deepEqual(window.bridge, entry);
  });

  test('a trigger reaches the window and the bridge that it names; an empty one, all', async t => {
    const { cursor, window } = await oneWindow(t);
    const other = await cursor.openWindow('other');
    const [ours, theirs] = [window.bridge.pid, other.bridge.pid];
    const request = text => {
      fs.writeFileSync(stateFile(cursor, 'draft'), text);
      fs.renameSync(stateFile(cursor, 'draft'), stateFile(cursor, 'request-restart'));
    };
    request(`\ufeff${window.storageId} ${ours}\r\n\r\n${other.storageId} ${theirs + 1}\r\n`);
    const { pid } = await window.ready(ours);
    await other.shell.ok('probe');
    assert.equal(other.bridge.pid, theirs);
    request(`* ${theirs}\n`);
    const next = await other.ready(theirs);
    assert.equal(window.bridge.pid, pid);
    request('');
    await Promise.all([window.ready(pid), other.ready(next.pid)]);
  });

  test('recover --reload reloads every window, an empty one too', async t => {
    const { cursor, window } = await oneWindow(t);
    const empty = await cursor.openWindow([]);
    assert.equal((await window.shell.ok('recover', '--reload')).match(/reloaded/g).length, 2);
    for (const { calls } of [window, empty]) {
      assert.equal(calls.filter(call => call.name === 'reloadWindow').length, 1);
    }
  });

  test('recover --reload waits for a window whose browser commands come late', async t => {
    const { window } = await oneWindow(t);
    let refusals = 0;
    window.intercept = (call, proceed) => {
      if (call.name === 'reloadWindow') refusals = 3;
      return call.name === 'listTabs' && refusals-- > 0
        ? Promise.reject(new Error('loading'))
        : proceed();
    };
    assert.match(await window.shell.ok('recover', '--reload'), /reloaded project/);
    assert.ok(refusals < 0);
  });

  test('a restart of the outer window does not take over a nested project', async t => {
    const { cursor, window: outer } = await oneWindow(t);
    const inner = await cursor.openWindow('project/inner');
    const { pid } = inner.bridge;
    await inner.crash();
    await until('the orphan to exit', () => !isRunning(pid));
    await outer.ready(outer.killBridge().pid);
    assert.equal((await inner.shell.with(NO_RECOVERY).error('tabs')).code, 'bridge_down');
  });

  test('a window on the home folder does not take over a crashed project in it', async t => {
    const cursor = await cursorFor(t);
    const crashed = await cursor.openWindow('home/project');
    const { pid } = crashed.bridge;
    await crashed.crash();
    await until('the orphan to exit', () => !isRunning(pid));
    await cursor.openWindow('home');
    assert.equal((await crashed.shell.with(NO_RECOVERY).error('tabs')).code, 'bridge_down');
  });

  test('the older Node tool is listed as needing setup, and pruned once it has gone', async t => {
    const { cursor, window } = await oneWindow(t);
    const older = net.createServer(socket => socket.destroy());
    await once(older.listen(0, '127.0.0.1'), 'listening');
    t.after(() => older.close());
    const entry = {
      port: older.address().port,
      workspacePaths: [cursor.machine.folder('old')],
      workspaceNames: ['old'],
    };
    fs.writeFileSync(
      stateFile(cursor, 'instances.json'),
      JSON.stringify({ ...cursor.machine.registry(), old: entry }),
    );
    assert.match((await window.shell.error('doctor')).message, /old .* older Node tool/);
    older.close();
    assert.match(await window.shell.ok('ensure'), /pruned the dead entry of old/);
  });
});
