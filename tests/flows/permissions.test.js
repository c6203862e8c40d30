import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Chromium } from '../support/chromium.js';
import { onEveryHost } from '../support/hosts.js';
import { BINARY, Machine, shellQuote } from '../support/machine.js';
import { Site } from '../support/site.js';
import { until } from '../support/wait.js';
import {
  ALWAYS,
  COUNTER,
  DENY,
  MAPPED_NAMES,
  ONCE,
  asked,
  permissionsFile,
  person,
} from './sites.js';

const count = async shell => (await shell.ok('get', 'text', 'output')).trim();

async function assertDenied(shell, ...args) {
  const error = await shell.error(...args);
  assert.deepEqual([error.exit, error.code, error.retryable], [7, 'permission_denied', false]);
  return error;
}

function visiting(host) {
  return (name, html = COUNTER) => {
    host.site.page('/visit', html);
    return host.ok('open', host.site.url('/visit', name));
  };
}

onEveryHost(
  'consent in the editor',
  host => {
    const visit = visiting(host);
    const origin = name => host.site.url('', name);

    test('local sites and blank tabs need none', async () => {
      person(host);
      for (const name of ['127.0.0.1', 'app.localhost']) {
        await visit(name);
        await host.ok('click', 'Add');
      }
      await host.ok('open', 'about:blank');
      assert.equal(await host.eval('1 + 1'), 2);
      assert.deepEqual(asked(host), []);
    });

    test('reading is free; acting, scripts and bodies are not', async () => {
      person(host);
      host.site.route('/api', (_, response) => response.writeHead(500).end('private words'));
      const opened = await visit('shop.example', `${COUNTER}<script>fetch('/api')</script>`);
      const listed = await host.ok('network');
      assert.match(listed, /\/api/);
      assert.doesNotMatch(opened + listed + (await host.run('verify')).stdout, /private words/);
      assert.deepEqual(asked(host), []);

      const guarded = [
        ['click', 'Add'],
        ['press', 'Tab'],
        ['eval', 'document.querySelector("output").value = 9'],
        ['wait', '--fn', 'document.querySelector("output").value = 9'],
        ['mock', '/api', '--body', '{}'],
        ['network', '1'],
      ];
      for (const command of guarded) await assertDenied(host, ...command);
      assert.equal(asked(host).length, guarded.length);
      assert.deepEqual(host.window.prompts[0].choices, [ONCE, ALWAYS, DENY]);
      assert.equal(await count(host), '0');
    });

    test('once is one command, and always lasts until it is revoked', async () => {
      person(host, ONCE, undefined, ALWAYS);
      await visit('shop.example');
      await host.ok('click', 'Add');
      await assertDenied(host, 'click', 'Add');
      await host.ok('click', 'Add');
      await host.ok('click', 'Add');
      assert.equal(asked(host).length, 3);
      assert.deepEqual((await host.json('permissions')).sites, [origin('shop.example')]);
      await host.ok('permissions', 'revoke-site', origin('shop.example'));
      await assertDenied(host, 'click', 'Add');
      assert.equal(await count(host), '3');
    });

    test('a look-alike name, a subdomain and a redirect inherit nothing', async () => {
      person(host, ALWAYS);
      await host.ok('permissions', 'allow-site', origin('shop.example'));
      const others = ['shop.example.other.example', 'a.shop.example', 'localhost.example'];
      for (const name of others) {
        await visit(name);
        await assertDenied(host, 'click', 'Add');
      }
      const location = host.site.url('/visit', 'bank.example');
      host.site.route('/away', (_, response) => response.writeHead(302, { location }).end());
      await visit('shop.example', `<a href="/away">Away</a>${COUNTER}`);
      await host.ok('click', 'Away');
      await assertDenied(host, 'click', 'Add');
      assert.deepEqual(asked(host), ['shop.example', ...others, 'bank.example']);
      assert.equal(await count(host), '0');
    });

    test("a page that a site makes, as a blob or a blank, is that site's", async () => {
      for (const address of ["'about:blank'", "window.URL.createObjectURL(new Blob(['made']))"]) {
        person(host, ONCE);
        await visit('shop.example', `<button onclick="location = ${address}">Make</button>`);
        await host.run('click', 'Make');
        await host.ok('wait', '--url', '/^(about|blob):/');
        await assertDenied(host, 'eval', 'localStorage.length');
        assert.deepEqual(asked(host), ['shop.example', 'shop.example']);
      }
    });

    test("a frame does not inherit the page's consent, even through document.domain", async () => {
      person(host, ALWAYS);
      const shared = '<script>document.domain = "shop.example"</script>';
      const relaxed = { 'origin-agent-cluster': '?0' };
      const button = `<button onclick="fetch('/clicked')">Inner</button>`;
      host.site.page('/inner', shared + button, relaxed);
      const frame = `<iframe src="${host.site.url('/inner', 'pay.shop.example')}"></iframe>`;
      host.site.page('/outer', shared + frame, relaxed);
      await host.ok('permissions', 'allow-site', origin('www.shop.example'));
      await host.ok('open', host.site.url('/outer', 'www.shop.example'));
      await host.ok('wait', '--fn', 'frames[0].document.querySelector("button")');
      await host.error('click', 'Inner', '--timeout', 200);
      assert.ok(!host.site.requests.includes('/clicked'));
    });

    test('nobody is asked about a page that the tab has left', async () => {
      person(host);
      let leave;
      host.site.route('/hold', (_, response) => (leave = () => response.end()));
      const local = host.site.page('/local', `${COUNTER}<script>fetch('/arrived')</script>`);
      await visit(
        'shop.example',
        `<script>fetch('/hold').then(() => location = '${local}')</script>`,
      );
      (await until('the held request', () => leave))();
      await until('the local page', () => host.site.requests.includes('/arrived'));
      await host.ok('click', 'Add');
      assert.deepEqual(asked(host), []);
    });

    test('a mock does not follow the tab to another site', async () => {
      person(host);
      host.site.route('/price', (_, response) => response.end('real'));
      const page = `<script>fetch('/price').then(r => r.text()).then(t => document.body.append(t))</script><body>`;
      await visit('127.0.0.1');
      await host.ok('mock', '/price', '--body', 'mocked');
      await visit('shop.example', page);
      await host.ok('wait', '--text', 'real');
      await host.ok('mock', 'clear');
    });

    test('widening takes consent, and narrowing does not', async () => {
      person(host, DENY, DENY, 'Allow on every site');
      await assertDenied(host, 'permissions', 'allow-site', 'shop.example');
      await assertDenied(host, 'permissions', 'set-mode', 'bypass');
      assert.ok(!fs.existsSync(permissionsFile(host)));
      await host.ok('permissions', 'set-mode', 'bypass');
      assert.equal(await host.ok('permissions', 'mode'), 'bypass\n');
      await visit('shop.example');
      await host.ok('click', 'Add');

      host.cursor.behaviour.allowlist = [origin('127.0.0.1')];
      assert.equal((await host.error('click', 'Add')).code, 'blocked');
      host.cursor.behaviour.allowlist = null;
      assert.equal((await host.error('open', 'file:///notes.txt')).code, 'blocked');

      await host.ok('permissions', 'set-mode', 'granular');
      assert.equal(asked(host).length, 3);
      await assertDenied(host, 'click', 'Add');
    });

    test('a damaged file allows nothing and is kept; one saved on Windows works', async () => {
      person(host, ALWAYS);
      await visit('shop.example');
      const text = JSON.stringify({ format: 1, mode: 'granular', sites: [origin('SHOP.example')] });
      for (const damaged of [text.slice(0, -1), '', text.replace('1', '2')]) {
        fs.writeFileSync(permissionsFile(host), damaged);
        assert.match((await assertDenied(host, 'click', 'Add')).message, /permissions\.json/);
        await assertDenied(host, 'permissions', 'allow-site', 'bank.example');
        await assertDenied(host, 'permissions', 'set-mode', 'granular');
        assert.equal(fs.readFileSync(permissionsFile(host), 'utf8'), damaged);
      }
      fs.writeFileSync(permissionsFile(host), `\ufeff${text}\r\n\r\n`);
      await host.ok('click', 'Add');
      assert.deepEqual(asked(host), []);
    });

    test('an answer that comes after the command has gone still counts, once', async () => {
      person(host);
      host.window.onPrompt = undefined;
      await visit('shop.example');
      const child = host.spawn('click', 'Add');
      const prompt = await host.window.nextPrompt();
      assert.match(await host.ok('permissions', 'pending'), /click and type on .*shop\.example/);
      child.kill();
      await once(child, 'close');
      // This waits for its turn on the tab, so the first command is over when it returns.
      await host.ok('reload');
      prompt.answer(ONCE);
      await until('the answer', async () => !(await host.json('permissions', 'pending')).length);
      assert.equal(await count(host), '0');
      host.window.onPrompt = () => DENY;
      await host.ok('click', 'Add');
      await assertDenied(host, 'click', 'Add');
      assert.equal(await count(host), '1');
    });
  },
  { hosts: ['cursor', 'cursor-no-cdp'], chromiumFlags: MAPPED_NAMES },
);

onEveryHost(
  'a browser that we launched',
  host => {
    test('needs no consent', async () => {
      await visiting(host)('shop.example');
      await host.ok('click', 'Add');
      assert.equal(await host.eval('document.querySelector("output").value'), '1');
    });
  },
  { hosts: ['chromium'], chromiumFlags: MAPPED_NAMES },
);

describe('consent in an attached browser', () => {
  const machine = new Machine({ CURSOR_BROWSER_SESSION: 'own' });
  const { shell } = machine;
  const site = new Site();
  let chromium;

  /** Runs the binary on a terminal, and types `answer` there. */
  const atTerminal = (answer, ...args) =>
    shell
      .with({ input: `${answer}\n` })
      .exec('script', '-qec', [BINARY, ...args].map(shellQuote).join(' '), '/dev/null');

  before(async () => {
    await site.start();
    const profile = machine.folder('profile');
    const flags = [...MAPPED_NAMES, '--remote-debugging-port=0', `--user-data-dir=${profile}`];
    chromium = new Chromium(machine, flags);
    const file = path.join(profile, 'DevToolsActivePort');
    const port = () => fs.existsSync(file) && fs.readFileSync(file, 'utf8').split('\n')[0];
    await shell.ok('connect', await until('the port', port));
  });

  after(async () => {
    await shell.run('stop');
    site.stop();
    await chromium.stop();
    await machine.remove();
  });

  test('is given at a terminal, and not through a pipe', async () => {
    site.page('/', COUNTER, { 'set-cookie': 'id=7' });
    const origin = site.url('', 'shop.example');
    await shell.ok('open', origin);
    assert.match((await assertDenied(shell, 'click', 'Add')).next, /allow-site http:\/\/shop/);
    await assertDenied(shell, 'cookies', 'get', 'id');
    await assertDenied(shell, 'session', 'save');
    assert.match(await shell.ok('permissions', 'pending'), /shop\.example.*allow-site/);

    await assertDenied(shell.with({ input: 'yes\n' }), 'permissions', 'allow-site', origin);
    assert.equal((await atTerminal('', 'permissions', 'allow-site', origin)).code, 7);
    assert.equal((await atTerminal('yes', 'permissions', 'allow-site', origin)).code, 0);
    await shell.ok('click', 'Add');
    assert.equal(await count(shell), '1');
    assert.equal(await shell.ok('cookies', 'get', 'id'), '7\n');
    assert.deepEqual(await shell.json('permissions', 'pending'), []);
  });

  test("another site's frame takes its own consent, however the input would get there", async () => {
    const listeners = "onmousedown = onkeydown = () => fetch('/reached')";
    site.page('/inner', `<button>Pay</button><script>${listeners}</script>`);
    const inner = site.url('/inner', 'bank.example');
    await shell.ok('open', site.page('/outer', `<iframe src="${inner}"></iframe>`));
    await shell.ok('wait', '--load');
    await assertDenied(shell, 'click', 'css=iframe');
    assert.match((await assertDenied(shell, 'click', 'Pay')).message, /bank\.example/);
    await assertDenied(shell, 'press', 'Tab', 'Enter');
    assert.match((await assertDenied(shell, 'press', 'Enter')).message, /bank\.example/);
    assert.ok(!site.requests.includes('/reached'));

    await atTerminal('yes', 'permissions', 'allow-site', inner);
    await shell.ok('click', 'Pay');
    await until('the click', () => site.requests.includes('/reached'));
  });
});
