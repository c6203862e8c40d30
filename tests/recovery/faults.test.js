// Each fault gives a clear error before the caller's patience ends, and the same bridge serves on.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { afterEach, before, test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { never } from '../support/wait.js';

const PAGE = '<title>Fine</title><button>Go</button>';
const BRIEFLY = ['--timeout', 1];

function tabFaults(host) {
  test('a frozen page', async () => {
    await host.open('<title>Frozen</title><button onclick="for (;;);">Freeze</button>');
    const click = await host.error('click', 'button', ...BRIEFLY);
    assert.deepEqual([click.exit, click.retryable], [6, false]);
    assert.match(click.message, /frozen/);
    const [{ id, title }] = await host.json('tabs');
    assert.equal(title, 'Frozen');
    // Without DevTools nothing can end the script, short of closing its tab.
    if (host.name === 'cursor') assert.match(await host.ok('reload'), /button "Freeze"/);
    else await host.ok('close', id);
  });

  test('a crashed tab', async () => {
    await host.open(PAGE);
    await host.window.tab.crash();
    const error = await host.error('snapshot', ...BRIEFLY);
    assert.match(error.message, /crashed/);
    assert.match(error.next, /reload/);
    assert.match(await host.ok('reload'), /button "Go"/);
  });

  test('a host call that never returns', async () => {
    await host.open(PAGE);
    host.window.intercept = never;
    const commands = ['tabs', 'snapshot', 'click button', 'screenshot', 'lock', `open ${host.site.url()}`];
    const errors = await Promise.all(commands.map(words => host.error(...words.split(' '), ...BRIEFLY)));
    assert.deepEqual(errors.map(error => error.code), commands.map(() => 'timeout'));
  });
}

function bridgeFaults(host) {
  test('an unwritable state folder', async () => {
    await host.open(PAGE);
    // A file in the folder's place stops root too, which permissions do not.
    const folder = path.join(host.machine.state, 'windows');
    fs.renameSync(folder, `${folder}.aside`);
    fs.writeFileSync(folder, '');
    try {
      const { code, message } = await host.error('open', host.site.url(), '--new-tab');
      assert.equal(code, 'file');
      assert.ok(message.includes(folder));
      assert.equal(await host.ok('title'), 'Fine\n');
      assert.ok((await host.error('doctor')).message.includes(folder));
    } finally {
      fs.rmSync(folder);
      fs.renameSync(`${folder}.aside`, folder);
    }
  });

  test('a half-sent request', async () => {
    const { port, token } = host.window.bridge;
    const head = `POST /command HTTP/1.1\r\nhost: 127.0.0.1:${port}\r\nauthorization: Bearer ${token}\r\n`;
    const replies = [head, `${head}content-length: 100\r\n\r\n{"comm`].map(async half => {
      const socket = net.connect(port, '127.0.0.1').setEncoding('utf8');
      socket.write(half);
      const [reply] = await once(socket, 'data');
      socket.destroy();
      return reply;
    });
    assert.equal(await host.ok('title'), 'Fine\n');
    for (const reply of await Promise.all(replies)) assert.match(reply, /^HTTP\/1.1 408/);
  });
}

onEveryHost(
  'faults',
  host => {
    let pid;
    before(() => ({ pid } = host.window.bridge));
    afterEach(async () => {
      host.window.intercept = undefined;
      assert.match(await host.open(PAGE), /button "Go"/);
      assert.equal(host.window.bridge.pid, pid);
    });
    tabFaults(host);
    if (host.name === 'cursor') bridgeFaults(host);
  },
  { hosts: ['cursor', 'cursor-no-cdp'] },
);
