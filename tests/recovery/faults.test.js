// Each fault gives a clear error before the caller's patience ends, and the same bridge serves on.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { MODES } from '../support/cursor/behaviour.js';
import { inOwnWindows } from '../support/cursor/scenes.js';
import { never } from '../support/wait.js';

const PAGE = '<title>Fine</title><button onclick="for (;;);">Freeze</button>';
const BRIEFLY = ['--timeout', 1];

const TAB_FAULTS = {
  async 'a frozen page'({ shell }) {
    const click = await shell.error('click', 'button', ...BRIEFLY);
    assert.deepEqual([click.exit, click.retryable], [6, false]);
    assert.match(click.message, /frozen/);
    const [{ id, title }] = await shell.json('tabs');
    assert.equal(title, 'Fine');
    // Without DevTools nothing can end the script, short of closing its tab.
    const { devtools } = (await shell.json('probe')).capabilities;
    await (devtools ? shell.ok('reload') : shell.ok('close', id));
  },

  async 'a crashed tab'({ window, shell }) {
    await window.tab.crash();
    const error = await shell.error('snapshot', ...BRIEFLY);
    assert.match(error.message, /crashed/);
    assert.match(error.next, /reload/);
    assert.match(await shell.ok('reload'), /button "Freeze"/);
  },

  async 'a host call that never returns'({ window, shell, site }) {
    window.intercept = never;
    const commands = [
      'tabs',
      'snapshot',
      'click button',
      'screenshot',
      'lock',
      `open ${site.url()}`,
    ];
    const codeOf = async words => (await shell.error(...words.split(' '), ...BRIEFLY)).code;
    assert.deepEqual(new Set(await Promise.all(commands.map(codeOf))), new Set(['timeout']));
    window.intercept = undefined;
  },
};

async function halfSentRequest({ window, shell }) {
  const { port, token } = window.bridge;
  const head = `POST /command HTTP/1.1\r\nhost: 127.0.0.1:${port}\r\nauthorization: Bearer ${token}\r\n`;
  const replies = [head, `${head}content-length: 100\r\n\r\n{"comm`].map(async half => {
    const socket = net.connect(port, '127.0.0.1').setEncoding('utf8');
    socket.write(half);
    const [reply] = await once(socket, 'data');
    socket.destroy();
    return reply;
  });
  assert.equal(await shell.ok('title'), 'Fine\n');
  for (const reply of await Promise.all(replies)) assert.match(reply, /^HTTP\/1.1 408/);
}

async function unwritableState({ window, shell, site }) {
  // A file in the folder's place stops root too, which permissions do not.
  const folder = path.join(window.cursor.machine.state, 'windows');
  fs.rmSync(folder, { recursive: true });
  fs.writeFileSync(folder, '');
  const { code, message } = await shell.error('open', site.url(), '--new-tab');
  assert.equal(code, 'file');
  assert.ok(message.includes(folder));
  assert.equal(await shell.ok('title'), 'Fine\n');
  assert.ok((await shell.error('doctor')).message.includes(folder));
  fs.rmSync(folder);
}

const survives = fault => async scene => {
  const { pid } = scene.window.bridge;
  await scene.open(PAGE);
  await fault(scene);
  assert.match(await scene.open(PAGE), /button "Freeze"/);
  assert.equal(scene.window.bridge.pid, pid);
};

inOwnWindows('faults', scene => {
  scene('a half-sent request', {}, survives(halfSentRequest));
  for (const [name, fault] of Object.entries(TAB_FAULTS)) {
    for (const mode of ['cursor', 'cursor-no-cdp']) {
      scene(`${name} (${mode})`, MODES[mode], survives(fault));
    }
  }
});

inOwnWindows('a fault that all windows share', scene => {
  scene('an unwritable state folder', {}, survives(unwritableState));
});
