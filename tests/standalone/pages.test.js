// What a standalone browser adds to the commands on a page, and what Cursor says in its place.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { until } from '../support/wait.js';

const refIn = (text, name) => new RegExp(`"${name}".*\\[ref=(e\\d+)\\]`).exec(text)[1];

function cookiesAndFiles(host) {
  test('cookies are listed without their values', async () => {
    const url = host.site.page('/jar', 'Jar', { 'set-cookie': 'sid=s3cret-1; HttpOnly' });
    await host.ok('open', url);
    await host.ok('cookies', 'set', 'theme', 'dark');
    const listed = (await host.ok('cookies')) + (await host.ok('cookies', '--all', '--json'));
    assert.match(listed, /"sid" +127\.0\.0\.1\/ +HttpOnly/);
    assert.doesNotMatch(listed, /s3cret|dark/);
    assert.equal(await host.ok('cookies', 'get', 'sid'), 's3cret-1\n');
    assert.equal(await host.eval('document.cookie'), 'theme=dark');
    assert.equal((await host.error('cookies', 'set', 'a', 'b;c')).code, 'rejected');
    await host.ok('cookies', 'clear', 'theme');
    assert.equal((await host.error('cookies', 'get', 'theme')).code, 'not_found');
    assert.match(await host.ok('cookies', 'clear'), /cleared 1 cookie\n/);
  });

  test('pdf writes a PDF', async () => {
    const file = (await host.ok('pdf', 'out/page.pdf')).trim();
    assert.equal(file, path.join(host.cwd, 'out/page.pdf'));
    assert.equal(fs.readFileSync(file, 'latin1').slice(0, 5), '%PDF-');
  });

  test('a trace names the longest work', async () => {
    await host.open(`<button>Sort</button><script>
      document.querySelector('button').onclick = function slowSort() {
        for (const end = Date.now() + 300; Date.now() < end; );
      };</script>`);
    assert.equal((await host.error('trace', 'stop')).exit, 2);
    await host.ok('trace', 'start');
    assert.match((await host.error('trace', 'start')).message, /already/);
    await host.ok('click', 'Sort');
    const trace = await host.json('trace', 'stop', 'trace.json');
    assert.ok(trace.longest.find(({ detail }) => detail.startsWith('slowSort')).ms > 250);
    assert.equal(JSON.parse(fs.readFileSync(trace.path)).traceEvents.length, trace.events);
  });

  test('reload --hard passes the cache by', async () => {
    let version = 0;
    host.site.route('/cached.js', (_, response) => {
      response.writeHead(200, { 'cache-control': 'max-age=3600' }).end(`version = ${++version}`);
    });
    await host.open('Cached<script src=/cached.js></script>');
    await host.ok('reload');
    assert.equal(await host.eval('version'), 1);
    await host.ok('reload', '--hard');
    assert.equal(await host.eval('version'), 2);
  });

  test('network shows the bodies of documents, static files and large replies', async () => {
    const serve = (name, type, body) =>
      host.site.route(name, (_, response) =>
        response.writeHead(200, { 'content-type': type }).end(body),
      );
    serve('/a.css', 'text/css', 'h1 { color: teal }');
    serve(
      '/big',
      'application/json',
      `{"token":"abc123xyz","rows":"${'x'.repeat(200_000)}the end"}`,
    );
    await host.open('<link rel=stylesheet href=/a.css><h1>Bodies</h1>');
    await host.eval(`fetch('/big').then(reply => reply.text()).then(() => 0)`);
    const { entries } = await host.json('network', '--all');
    const shown = part =>
      host.ok('network', entries.find(({ url }) => url.includes(part)).id, '--max-chars', 0);
    assert.match(await shown('/page-'), /<h1>Bodies<\/h1>/);
    assert.match(await shown('/a.css'), /color: teal/);
    assert.match(await shown('/big'), /"token":"\*\*\*".*the end/);
  });
}

function dialogsAndDownloads(host) {
  test('a dialog that no action raised is answered and reported', async () => {
    await host.open('<h1>Nag</h1>');
    const { stdout, stderr } = await host.run('eval', `confirm('Rate us?')`);
    assert.equal(stdout, 'false\n');
    assert.match(stderr, /confirm "Rate us\?" dismissed/);
    const frame = host.site.url('/asks', 'localhost');
    host.site.page(
      '/asks',
      `Ready<script>onmessage = () => parent.postMessage(confirm('Sure?'), '*')</script>`,
    );
    await host.open(`<iframe src="${frame}"></iframe>
      <button onclick="frames[0].postMessage('', '*')">Ask</button>
      <script>onmessage = ({ data }) => location.hash = data</script>`);
    await host.ok('wait', '--text', 'Ready');
    const reply = await host.ok('click', 'Ask', '--dialog', 'accept', '--wait-nav');
    assert.match(reply, /"Sure\?" accepted[^]*#true/);
  });

  test('a warning of unsaved changes does not hold a navigation up', async () => {
    host.site.page('/next', '<h1>Next</h1>');
    await host.open(
      '<a href=/next>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>',
    );
    assert.match(await host.ok('click', 'Leave'), /unsaved changes[^]*heading "Next"/);
  });

  test('a download is reported with its path, however it began', async () => {
    host.site.route('/report', (_, response) => {
      response
        .writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' })
        .end('a,b');
    });
    await host.open(`<a href=/report>Plain</a> <a href=/report target=_blank>Blank</a>
      <button onclick="Object.assign(document.createElement('a'),
        { download: '../made.csv', href: window.URL.createObjectURL(new Blob(['a,b'])) }).click()">Made</button>`);
    const paths = new Set();
    for (const name of ['Plain', 'Blank', 'Made']) {
      const reply = await host.ok('click', name);
      assert.match(reply, /^clicked .*\ndownloaded 3 bytes to ".*\.csv"\n$/);
      paths.add(/"(\/.*)"/.exec(reply)[1]);
    }
    const { message } = await host.error('open', host.site.url('/report'));
    paths.add(/is a download[^]*"(\/.*)"/.exec(message)[1]);
    assert.equal(paths.size, 4);
    for (const file of paths) {
      assert.equal(path.dirname(file), path.join(host.machine.state, 'sessions/test/downloads'));
      assert.equal(fs.readFileSync(file, 'utf8'), 'a,b');
    }
  });

  test('a slow download is reported by a later command', async () => {
    let finish;
    host.site.route('/slow.zip', (_, response) => {
      response.writeHead(200, { 'content-type': 'application/zip' }).write('x'.repeat(5000));
      finish = () => response.end();
    });
    await host.open('<a href=/slow.zip download>Slow</a>');
    assert.match(await host.ok('click', 'Slow', '--timeout', 1500), /still downloading "slow.zip"/);
    finish();
    await until('the report', async () => /downloaded 5000/.test((await host.run('url')).stderr));
  });

  test('a popup is recorded from its first script, and may close itself', async () => {
    host.site.page(
      '/popup',
      `<script>console.log('first'); alert('Welcome')</script>
      <button onclick="opener.document.title = 'Allowed'; window.close()">Allow</button>`,
    );
    await host.open(
      `<button onclick="window.open('/popup', 'auth', 'width=400,height=400')">Connect</button>`,
    );
    const [{ id }] = (await host.json('click', 'Connect')).newTabs;
    await host.ok('--tab', id, 'wait', '--text', 'Allow');
    assert.match(await host.ok('--tab', id, 'console'), /first/);
    assert.match(await host.ok('--tab', id, 'click', 'Allow'), /the tab closed/);
    assert.equal(await host.ok('title'), 'Allowed\n');
  });

  test('workers start', async () => {
    host.site.route('/worker.js', (_, response) => {
      response.writeHead(200, { 'content-type': 'text/javascript' }).end('self.postMessage?.(1)');
    });
    await host.open(`<body><script>
      new Worker('/worker.js').onmessage = () => document.body.append('Dedicated ');
      navigator.serviceWorker.register('/worker.js', { scope: location.pathname });
      navigator.serviceWorker.ready.then(() => document.body.append('Service '));</script>`);
    await host.ok('wait', '--text', 'Dedicated', '--text', 'Service');
  });

  test('a load that brings no page says why', async () => {
    const replies = { 500: /HTTP 500 with no page/, 401: /HTTP authentication/ };
    for (const [status, cause] of Object.entries(replies)) {
      const url = host.site.route(`/empty-${status}`, (_, response) => {
        response.writeHead(Number(status), { 'www-authenticate': 'Basic realm=x' }).end();
      });
      assert.match((await host.error('open', url)).message, cause);
    }
  });

  test('a locked tab still takes our input', async () => {
    await host.open('<input aria-label=Note><button onclick="this.remove()">Save</button>');
    await host.ok('lock');
    await host.ok('type', 'Note', 'hi');
    assert.match(await host.ok('click', 'Save'), /- button "Save"/);
    await host.ok('unlock');
  });
}

const CARD = `<form><input aria-label="Card number"> <button>Pay</button></form>
  <button type=button onclick="parent.postMessage('help', '*')">Help</button> <a href=/receipt>Receipt</a>
  <button onclick="parent.postMessage('remove', '*')">Dismiss</button><p id=out></p>
  <script>document.forms[0].onsubmit = event => {
    event.preventDefault();
    out.textContent = 'Charged ' + document.forms[0][0].value;
  }</script>`;

/** Another site runs in another process, and another host name of one site in the same. */
function frames(host, kind, outer, inner) {
  const open = async (html = '') => {
    host.site.page('/card', CARD);
    host.site.page('/receipt', '<h2>Thank you</h2>');
    host.site.page(
      '/shop',
      `<h1>Shop</h1><p>Card number</p><button>Pay later</button><button>Help</button>
      <p id=said></p><div style="height:1500px"></div>
      <iframe title=Payment src="${host.site.url('/card', inner)}"
        style="margin-left:200px;border:15px solid;padding:20px;width:400px;transform:scale(.8)"></iframe>
      <script>onmessage = ({ data }) => data === 'remove'
        ? document.querySelector('iframe').remove() : said.textContent = 'Asked for ' + data</script>${html}`,
    );
    await host.ok('open', host.site.url('/shop', outer));
    await host.ok('wait', '--text', 'Receipt');
    return host.ok('snapshot');
  };

  test(`a frame of ${kind} is seen`, async () => {
    const snapshot = await open();
    assert.match(snapshot, /- iframe "Payment".*\n(.*\n)? +- textbox "Card number" \[ref=/);
    assert.doesNotMatch(snapshot, /unreachable/);
    const receipt = refIn(snapshot, 'Receipt');
    assert.equal(refIn(await host.ok('find', 'Receipt'), 'Receipt'), receipt);
    assert.equal(await host.ok('get', 'text', receipt), 'Receipt\n');
    assert.equal(await host.ok('get', 'count', 'button'), '5\n');
    assert.match(await host.ok('read'), /Shop[^]*Receipt/);
    assert.equal(
      (await host.error('wait', '--text', 'Receipt', '--gone', '--timeout', 100)).exit,
      6,
    );
  });

  test(`a frame of ${kind} is acted in`, async () => {
    await host.ok('fill', 'Card number', '4242');
    assert.match(await host.ok('press', 'Enter'), /\+ .*Charged 4242/);
    await host.ok('type', 'css=form input', '1');
    assert.match(await host.ok('click', 'Pay'), /clicked button "Pay" [^]*Charged 42421/);

    const { code, message } = await host.error('click', 'Help');
    assert.equal(code, 'ambiguous');
    const [, inFrame] = message.match(/(?<=ref=)e\d+/g);
    await host.ok('click', inFrame);
    await host.ok('wait', '--text', 'Asked for help', '--text', 'Charged');
    assert.match(await host.ok('click', 'Receipt'), /Thank you/);
    assert.equal((await host.error('click', inFrame)).code, 'stale_ref');
  });

  test(`a frame of ${kind} can be covered, and can go`, async () => {
    await open('<div id=veil style="position:fixed;inset:0">Cookies?</div>');
    const error = await host.error('click', 'Dismiss', '--timeout', 500);
    assert.equal(error.code, 'covered');
    assert.match(error.message, /Cookies\?/);
    await host.eval('veil.remove()');
    await host.ok('click', 'Dismiss');
    await host.ok('wait', '--text', 'Receipt', '--gone');
  });
}

function oddFrames(host) {
  test('a sandboxed frame takes input, and a frozen one holds nothing up', async () => {
    host.site.page('/frozen', '<script>onmessage = () => { for (;;); }</script>Advertisement');
    await host.open(`<iframe src="${host.site.url('/frozen', 'ads.localhost')}"></iframe>
      <iframe sandbox srcdoc="<input type=checkbox aria-label=Agree>"></iframe>`);
    await host.ok('wait', '--text', 'Advertisement');
    await host.eval(`frames[0].postMessage('', '*')`);
    await until('the frame to freeze', async () =>
      /\[unreachable\].*frozen/.test(await host.ok('snapshot')),
    );
    assert.match(await host.ok('check', 'Agree'), /\[checked\]/);
  });

  test('frames nest, and one that an action brings up is found', async () => {
    const frame = (name, hostname) =>
      `<iframe src="${host.site.url(name, hostname)}" style="margin:30px"></iframe>`;
    host.site.page('/deep', `<button onclick="this.textContent = 'Hit'">Deep</button>`);
    host.site.page('/middle', frame('/deep', '127.0.0.1'));
    await host.open(`<button onclick="document.body.append(later.content)">More</button>
      <template id=later>${frame('/middle', 'localhost')}</template>`);
    await host.ok('click', 'More');
    assert.match(await host.ok('click', 'Deep', '--timeout', 20_000), /button "Hit"/);
    assert.match(await host.ok('snapshot'), /- iframe.*\n {2}- iframe.*\n {4}- button "Hit"/);
  });
}

onEveryHost(
  'a standalone browser',
  host => {
    cookiesAndFiles(host);
    dialogsAndDownloads(host);
    frames(host, 'another site', '127.0.0.1', 'localhost');
    frames(host, 'the same site', 'www.shop.localhost', 'pay.shop.localhost');
    oddFrames(host);
  },
  { hosts: ['chromium'] },
);

onEveryHost(
  'in place of a standalone browser',
  host => {
    test('Cursor says unsupported and names --session', async () => {
      await host.open('<h1>Here</h1>');
      for (const args of [['cookies'], ['pdf'], ['trace', 'start'], ['session', 'save']]) {
        const { exit, code, next } = await host.error(...args);
        assert.deepEqual([exit, code], [7, 'unsupported']);
        assert.match(next, /--session/);
      }
    });
  },
  { hosts: ['cursor'] },
);
