// The console, the network list, mocks, the verdict and profiles, on pages without a dev server.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { until } from '../support/wait.js';

const SECRET = 'hunter2-hunter2';

onEveryHost(
  'debugging',
  host => {
    const isLate = host.name === 'cursor-no-cdp';
    const inPage = code => host.eval(`(async () => { ${code} })()`);
    const requestId = async text => (await host.json('network', '--filter', text)).entries[0].id;
    const serve = (route, type, body, status = 200) =>
      host.site.route(route, (_, response) => {
        response.writeHead(status, { 'content-type': type, 'x-auth-token': SECRET }).end(body);
      });

    before(() => {
      serve('/api/user', 'application/json', `{"name":"Ada","accessToken":"${SECRET}"}`);
      serve('/api/broken', 'text/plain', 'no such table', 500);
      serve('/style.css', 'text/css', 'p { color: teal }');
    });

    test('the console has true levels, from the first script on', async () => {
      await host.open(`<script>
        for (const level of ['debug', 'log', 'warn', 'error']) console[level]('said by ' + level);
        Promise.reject(new Error('unhandled'));
        null.first();</script><p>Page`);
      const { entries, late } = await host.json('console');
      const levels = entries.slice(0, 4).map(({ level, text }) => `${level} ${text}`);
      assert.deepEqual(levels, [
        'debug said by debug',
        'log said by log',
        'warning said by warn',
        'error said by error',
      ]);
      assert.equal(late, isLate);
      const errors = await host.ok('errors');
      assert.match(errors, /^error: Uncaught TypeError: Cannot read properties of null/m);
      assert.match(errors, /^error: Uncaught \(in promise\) Error: unhandled/m);
      assert.equal(errors.includes('[incomplete'), isLate);
      assert.doesNotMatch(await host.ok('console', 'warning'), /said by log/);
      assert.doesNotMatch(await host.ok('logs', '--filter', 'BY WARN', '--clear'), /said by log/);
      assert.match(await host.ok('console'), /^no console messages$/m);
    });

    if (host.isCursor) {
      test("in a tab that a person opened, Cursor's own list fills in the start", async () => {
        const url = host.site.page(
          '/theirs',
          `<script>console.error('early'); console.log('note')</script>Page`,
        );
        const tab = await host.window.openTab({ url });
        await until('its script', () => JSON.stringify(tab.logs.console).includes('note'));
        await host.ok('eval', '--tab', tab.id, `console.warn('later')`);
        const text = await host.ok('console', '--tab', tab.id);
        assert.match(
          text,
          /^\[incomplete.*\nerror: early\n.*theirs:1.*\nlog: note\nwarning: later\n/,
        );
        await host.ok('close', tab.id);
      });

      test("chatter in Cursor's own list is bounded, and hides no error", async () => {
        const script = `console.error('early'); for (let i = 0; i < 1500; i++) console.log('line', i)`;
        const url = host.site.page('/chatty', `<script>${script}</script>Page`);
        const tab = await host.window.openTab({ url });
        await until('its script', () => tab.logs.console.at(-1)?.message.startsWith('line 1499'));
        const { entries, dropped } = await host.json('console', '--tab', tab.id);
        assert.deepEqual([entries[0].text, entries[1].text], ['early', 'line 500']);
        assert.ok(entries.length === 1001 && dropped >= 500);
        assert.match((await host.run('verify', '--tab', tab.id)).stdout, /^console error: early/m);
        await host.ok('close', tab.id);
      });
    }

    test('values are described without running getters, and stay text', async () => {
      await host.open('<p>Page');
      await inPage(`const loop = { n: 1, get trap() { window.sprung = true; }, password: '${SECRET}' };
        loop.list = [loop, new Map([['k', 2n]])];
        console.log('%c%s has %d', 'color: red', 'Ada', 3, loop);
        console.log('one\\nerror: forged\\u001b[2J \\ud800')`);
      const text = await host.ok('console');
      assert.match(text, /^log: Ada has 3 {n: 1, trap: \(getter\), password: "\*\*\*", list: \[/m);
      assert.match(text, /^log: one\n {2}\| error: forged\\u001b\[2J \ufffd$/m);
      assert.equal(await host.eval('"sprung" in window'), false);
    });

    test('stacks lead to the workspace through source maps, and say when there is none', async () => {
      const plain = 'function fail() {\n  throw new Error("plain");\n}\n';
      fs.mkdirSync(path.join(host.cwd, 'src'), { recursive: true });
      fs.writeFileSync(
        path.join(host.cwd, 'src/plain.js'),
        `\ufeff${plain.replaceAll('\n', '\r\n')}`,
      );
      fs.writeFileSync(path.join(host.cwd, 'src/cart.ts'), '');
      serve('/plain.js', 'text/javascript', plain);
      serve('/bare.js', 'text/javascript', 'function bare(){throw Error("bare")}');
      const map = { version: 3, sources: ['../src/cart.ts'], names: [], mappings: 'AASI' };
      serve('/assets/app.js.map', 'application/json', JSON.stringify(map));
      const bundle = 'function add(){throw Error("mapped")}\n//# sourceMappingURL=app.js.map';
      serve('/assets/app.js', 'text/javascript', bundle);
      serve('/node_modules/lib.js', 'text/javascript', 'const call = f => (() => f())();');
      const files = ['/plain.js', '/bare.js', '/assets/app.js', '/node_modules/lib.js'];
      await host.open(files.map(file => `<script src="${file}"></script>`).join('') + '<p>Page');
      await inPage(`for (const f of [fail, bare, add]) setTimeout(call, 0, f);
        await new Promise(done => setTimeout(done))`);
      const errors = await host.ok('errors');
      assert.match(errors, /plain\n {2}at fail \(src\/plain\.js:2:9\)\n {2}… 2 in libraries/);
      assert.match(errors, /mapped\n {2}at add \(src\/cart\.ts:10:5\)/);
      assert.match(errors, /bare\n {2}at bare \(http.*bare\.js:1:23\) \[no source map\]/);
      assert.doesNotMatch(await host.ok('network', '--all'), /\.map/);
    });

    test('requests are listed, with headers and bodies but no credentials', async () => {
      await host.open(`<link rel=stylesheet href=/style.css><img src=/gone.png>
        <input type=password value="typed-${SECRET.length}-pass">`);
      await inPage(`await fetch('/api/user?page=2&api_key=${SECRET}', {
          method: 'post',
          headers: { Authorization: 'Token ${SECRET}', 'X-Trace': 'kept' },
          body: JSON.stringify({ user: 'ada', password: '${SECRET}', p: document.querySelector('input').value }),
        }).then(response => response.json());
        const xhr = new XMLHttpRequest();
        xhr.open('PUT', '/api/broken');
        xhr.send(new URLSearchParams({ q: 'x', 'user[password]': '${SECRET}' }));
        await new Promise(done => (xhr.onloadend = done))`);
      const list = await host.ok('network');
      assert.match(list, /^\d+ POST \/api\/user\?page=2&api_key=\*\*\* 200 fetch \d+ms$/m);
      assert.match(list, /^\d+ PUT \/api\/broken 500 xhr/m);
      assert.match(list, /^\d+ GET \/gone\.png 404 image/m);
      assert.doesNotMatch(list, /style\.css/);
      assert.match(await host.ok('network', '--all'), /style\.css 200/);
      assert.doesNotMatch(await host.ok('network', '--failed'), /api\/user/);
      const user = await host.ok('network', await requestId('user'));
      assert.match(user, /authorization: \*\*\*\n {2}x-trace: kept/);
      assert.match(user, /^request body: {"user":"ada","password":"\*\*\*","p":"\*\*\*"}$/m);
      assert.match(user, /^response body: {"name":"Ada","accessToken":"\*\*\*"}$/m);
      const broken = await host.ok('network', await requestId('broken'));
      assert.match(broken, /^response body: no such table$/m);
      assert.ok(!(list + user + broken).includes(SECRET));
      await host.ok('network', '--clear');
      assert.match(await host.ok('network'), /^no requests$/m);
      assert.equal((await host.error('network', 999)).code, 'not_found');
    });

    test('a typed password stays hidden however it is sent, logged or cut', async () => {
      await host.open('<label>Password <input type=password id=field></label>');
      await host.ok('fill', 'Password', 'Tr0ub "4dor\\ & 3!');
      host.site.route('/echo', (request, response) => request.pipe(response.writeHead(422)));
      await inPage(`const login = field.value;
        field.remove();
        const form = new FormData();
        form.append('_1_password', login);
        form.append('api_key', '1 never typed');
        form.append('note', 'two words');
        const cutAt = length => '.'.repeat(length - 8) + login;
        const bodies = [new URLSearchParams({ login }), JSON.stringify({ login }), form, cutAt(1000), cutAt(65536)];
        for (const body of bodies) await (await fetch('/echo', { method: 'POST', body })).text();
        await fetch('/echo?' + '.'.repeat(1994 - location.origin.length - 5) + login);
        console.log({ login }, btoa('ada:' + login), [cutAt(200)], cutAt(1700));
        console.log(cutAt(2000))`);
      const { entries } = await host.json('network', '--filter', 'echo');
      const calls = [];
      for (const { id } of entries) calls.push(await host.json('network', id));
      assert.deepEqual(
        calls.slice(0, 5).map(({ detail }) => detail.requestBody.text.replace(/^\.+/, '')),
        [
          'login=***',
          '{"login":"***"}',
          '_1_password="***"&api_key="***"&note="two words"',
          '***',
          '***',
        ],
      );
      assert.match(entries[5].url, /\.\*\*\*…$/);
      const messages = await host.ok('console');
      assert.match(messages, /^log: {login: "\*\*\*"} YWRhO\*\*\* \["\.+\*\*\*…"\]/m);
      assert.doesNotMatch(JSON.stringify([entries, calls, messages]), /Tr0u|4dor|never typed/);
    });

    test('an error comes with its causes and its members', async () => {
      await host.open('<p>Page');
      await inPage(`const root = new TypeError('root', { cause: { status: 503 } });
        console.error(new Error('outer', { cause: new Error('inner', { cause: root }) }));
        const loop = new Error('loop');
        loop.cause = loop;
        console.error(new AggregateError([loop, 'plain'], 'both'));
        console.error(Object.defineProperty(new Error('lazy'), 'cause', { get: () => (window.sprung = true) }));
        let long = new Error('0');
        for (let i = 1; i < 100; i++) long = new Error(i, { cause: long });
        console.error(long)`);
      const { entries } = await host.json('errors');
      const chain = Array.from({ length: 9 }, (_, i) => `Error: ${99 - i}; caused by `).join('');
      assert.deepEqual(
        entries.map(({ text }) => text),
        [
          'Error: outer; caused by Error: inner; caused by TypeError: root; caused by {status: 503}',
          'AggregateError: both [Error: loop, "plain"]',
          'Error: lazy',
          `${chain}…`,
        ],
      );
      assert.equal(await host.eval('"sprung" in window'), false);
    });

    test('the page works as it would unrecorded', async () => {
      let closed;
      const wasClosed = new Promise(resolve => (closed = resolve));
      host.site.route('/stream', (_, response) => {
        response.writeHead(200, { 'content-type': 'text/plain' }).write('first');
        response.on('close', closed);
      });
      await host.open('<p>Page');
      const seen = await inPage(`const reader = (await fetch('/stream')).body.getReader();
        const chunk = new TextDecoder().decode((await reader.read()).value);
        await reader.cancel();
        const request = new Request('/api/user', { method: 'POST', body: 'sent' });
        const response = await fetch(request);
        return [chunk, response.bodyUsed, (await response.json()).name, fetch.name, setTimeout.length,
          /native code/.test(fetch), await fetch('http://[').catch(error => error.name),
          await new Promise(done => setTimeout((a, b) => done(a + b), 0, 1, 2))]`);
      assert.deepEqual(seen, ['first', false, 'Ada', 'fetch', 1, true, 'TypeError', 3]);
      await wasClosed;
      const messages = await inPage(`const failure = body => body.json().catch(String);
        const response = await fetch('/style.css');
        await fetch('/api/user?unread');
        return [await failure(response), await failure(new Response('p { color: teal }')), await failure(response)]`);
      assert.equal(messages[0], messages[1]);
      assert.match(messages[2], /already read/);
      assert.match(await host.ok('network', await requestId('unread')), /body: {"name":"Ada"/);
    });

    test('100,000 lines and a 100 MB reply are not kept, and the lists say so', async () => {
      const megabyte = Buffer.alloc(1e6, '1');
      host.site.route('/huge', (_, response) => {
        response.writeHead(200, { 'content-type': 'application/json' });
        for (let i = 0; i < 100; i++) response.write(megabyte);
        response.end();
      });
      await host.open('<p>Page');
      const lines = 100_000;
      const bytes = await host.json(
        'eval',
        '--timeout',
        100_000,
        `(async () => {
        console.error('the one error');
        for (let i = 0; i < ${lines}; i++) console.log('line', i);
        let size = 0;
        for await (const chunk of (await fetch('/huge')).body) size += chunk.length;
        return size;
      })()`,
      );
      assert.equal(bytes, 100e6);
      const { entries, dropped } = await host.json('console');
      assert.deepEqual(
        [entries[0].text, entries.at(-1).text],
        ['the one error', `line ${lines - 1}`],
      );
      assert.ok(entries.length === 1001 && dropped >= lines - 1000);
      assert.match(await host.ok('console'), /^\[\d+ older entries were dropped\]$/m);
      const { responseBody } = (await host.json('network', await requestId('huge'))).detail;
      assert.deepEqual(
        [responseBody.text.length, responseBody.cut],
        [65536, 'all after 65536 bytes was dropped'],
      );
      if (host.name !== 'cursor') return;
      await host.ok(
        'eval',
        '--timeout',
        100_000,
        `(await (await fetch('/huge?whole')).text()).length`,
      );
      assert.match(
        await host.ok('network', await requestId('whole')),
        /^response body \[the rest of 100000000 characters was dropped\]/m,
      );
      const [tab] = host.window.tabs.values();
      await tab.devtools('HeapProfiler.collectGarbage');
      const { usedSize, backingStorageSize } = await tab.devtools('Runtime.getHeapUsage');
      assert.ok(usedSize + backingStorageSize < 30e6, `${usedSize} + ${backingStorageSize} bytes`);
    });

    test('mocks answer fetch and XHR, fail them or delay them', async () => {
      await host.open('<p>Page');
      const both = `const viaFetch = await fetch('/api/user?x=1').then(
          async response => response.status + (await response.text()), error => error.name);
        const xhr = new XMLHttpRequest();
        xhr.open('GET', '/api/user');
        xhr.send();
        const { type } = await new Promise(done => (xhr.onload = xhr.onerror = done));
        return [viaFetch.slice(0, 11), type, xhr.status + xhr.responseText.slice(0, 8)].join(' ')`;
      await host.ok('mock', '**/api/user', '--status', 503, '--body', '{"a":"\'\\');
      const asked = host.site.requests.length;
      assert.equal(await inPage(both), '503{"a":"\'\\ load 503{"a":"\'\\');
      assert.deepEqual(
        host.site.requests.slice(asked).filter(url => url.includes('api')),
        [],
      );
      assert.match(await host.ok('network'), /GET \/api\/user 503 \[mocked\] xhr/);
      await host.open(
        `<script>window.first = fetch('/api/user').then(({ status }) => status)</script>Page`,
      );
      assert.equal(await host.eval('first'), isLate ? 200 : 503);
      assert.match(await host.ok('mock'), isLate ? /^no mocks/ : /gets 503/);
      await host.ok('mock', '**/api/user', '--abort');
      assert.equal(await inPage(both), 'TypeError error 0');
      await host.ok('mock', '**/api/user', '--delay', 60);
      assert.equal(await inPage(both), '200{"name": load 200{"name":');
      const delayed = (await host.json('network', '--filter', 'user')).entries.at(-1);
      assert.ok(delayed.ms >= 59);
      await host.ok('mock', 'clear');
      await host.ok('reload');
      assert.equal(await host.eval('first'), 200);
    });

    test('verify passes a sound page and lists each fault of another', async () => {
      const sound = host.site.page('/sound', '<title>Shop</title><h1>Checkout</h1><p hidden>Oops');
      const passed = await host.ok('verify', sound, '--text', 'checkout', '--no-text', 'Oops');
      assert.match(passed, /^ok: "Shop" http/);
      await host.open(`<h1>Oops</h1><img src=/gone.png alt=Logo>
        <div style="overflow: auto"><p style="width: 9000px">Scrolls by itself</div>
        <main><table class=prices style="width: 5000px"><tr><td>Wide</table></main>
        <script>console.error('bad state'); fetch('/api/broken').then(r => r.text())</script>`);
      await host.ok('wait', '--idle');
      const { code, stdout } = await host.run('verify', '--text', 'Checkout', '--no-text', 'Oops');
      assert.equal(code, 1);
      for (const line of [
        /^request failed: (GET )?\/api\/broken 500/m,
        /^console error: bad state/m,
        /^broken image: .*gone\.png$/m,
        /^sideways overflow: table\.prices .* 50\d\d px wide/m,
        /^text missing: "Checkout"\ntext shown: "Oops"$/m,
      ]) {
        assert.match(stdout, line);
      }
      const blank = await host.run('verify', host.site.page('/blank', '<div id=root></div>'));
      assert.match(blank.stdout, /^the page is blank$/m);
      assert.match((await host.run('verify', host.site.url('/nowhere'))).stdout, /nowhere 404/);
    });

    test('verify waits for an open call, and names one that stays open', async () => {
      host.site.route('/api/held', () => {});
      await host.open('<h1>Orders</h1>');
      await inPage(`fetch('/api/broken?delay=1200')`);
      assert.match((await host.run('verify')).stdout, /^request failed: GET .*broken.* 500/m);
      await host.open('<h1>Orders</h1>');
      await inPage(`fetch('/api/held')`);
      const held = await host.ok('verify', '--timeout', 300);
      assert.match(held, /^ok: .*\nnot judged: GET \/api\/held \(pending\)$/m);
    });

    test('a stream that has yet to say anything does not keep a page from being idle', async () => {
      host.site.route('/silent', () => {});
      await host.open('<h1>Orders</h1>');
      await inPage(`new EventSource('/silent')`);
      await host.ok('wait', '--idle', '--timeout', 10_000);
      assert.match(await host.ok('network'), /GET \/silent \(pending\)/);
    });

    test('sockets, streams, workers and modules that fail are faults', async () => {
      host.site.page('/fallback.js', '<h1>The app again</h1>');
      host.site.route('/feed', (_, response) =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
      );
      await host.open('<h1>Orders</h1>');
      await inPage(`
        const sound = [new EventSource('/feed'), new WebSocket('/dropped')];
        sound[1].close();
        new EventSource('/feed?dropped').close();
        const script = Object.assign(document.createElement('script'), { type: 'module', src: '/fallback.js' });
        const failing = [new WebSocket('/socket'), new EventSource('/api/broken'), new Worker('/worker.js'), script];
        document.head.append(script);
        await Promise.all(failing.map(each => new Promise(done => (each.onerror = done))));`);
      const { stdout } = await host.run('verify');
      const failed = stdout
        .match(/(?<=^request failed: GET ).*/gm)
        .map(line => line.replace(/^ws:..[^/]+/, ''));
      assert.deepEqual(failed.sort(), [
        '/api/broken (did not connect)',
        '/fallback.js (200 but unused: check its content type, integrity and imports)',
        '/socket (did not connect)',
        '/worker.js (did not load)',
      ]);
      assert.doesNotMatch(stdout, /not judged/);
      assert.match(await host.ok('network'), /GET \/feed 200/);
      assert.equal(
        await host.eval(`new WebSocket('/x').constructor === WebSocket && Worker.name`),
        'Worker',
      );
    });

    test('a profile is saved and names the function that took the time', async () => {
      await host.open(`<button onclick="grind()">Go</button><script>
        function grind() {
          for (let end = Date.now() + 150, x = 0; Date.now() < end; ) x += Math.sqrt(x);
        }</script>`);
      if (isLate) return assert.equal((await host.error('profile', 'start')).code, 'unsupported');
      assert.match((await host.error('profile', 'stop')).message, /no profile is being recorded/);
      await host.ok('profile', 'start');
      await host.ok('click', 'button');
      const summary = await host.ok('profile', 'stop', 'run.cpuprofile');
      assert.match(
        summary,
        /in scripts\n {2}\d+ ms grind \([^]*\nlong tasks: \d[^]*\nLCP \d+ ms, CLS 0/,
      );
      const saved = JSON.parse(fs.readFileSync(path.join(host.cwd, 'run.cpuprofile'), 'utf8'));
      assert.ok(saved.nodes.some(({ callFrame }) => callFrame.functionName === 'grind'));
      await host.ok('profile', 'start');
      const { message } = await host.error('profile', 'stop', 'run.cpuprofile/below');
      assert.match(message, /could not write .*run\.cpuprofile\/below/);
    });

    test('bad input is refused with its cause', async () => {
      await host.open('<button>Plain</button>');
      for (const [args, exit, cause] of [
        [['verify', '--device', 'nokia'], 2, /one of iphone-14, /],
        [['verify', '--text', ' '], 2, /empty/],
        [['console', '--level', 'loud'], 2, /one of debug, /],
        [['network', 'abc'], 2, /not a request's number/],
        [['mock', '/api'], 2, /does nothing/],
        [['mock', '--abort'], 2, /pattern is missing/],
        [['mock', '/api', '--status', 99], 2, /out of range/],
        [['mock', '/api', '--abort', '--body', 'x'], 2, /no status or body/],
        [['source', 'button'], 7, /not drawn by React, Vue or Svelte/],
        [['source', '#none', '--timeout', 50], 4, /#none/],
        [['wait', '--hmr'], 7, /not connected to a Vite/],
      ]) {
        const error = await host.error(...args);
        assert.match(`${error.exit} ${error.message}`, new RegExp(`^${exit} .*${cause.source}`));
      }
    });
  },
  { hosts: ['chromium', 'cursor', 'cursor-no-cdp'] },
);
