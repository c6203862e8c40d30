// Tabs, navigation, eval and screenshots, on every host.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { Site } from '../support/site.js';
import { until } from '../support/wait.js';

const pngSize = file => [16, 20].map(at => fs.readFileSync(file).readUInt32BE(at));

/** A port that was ours a moment ago, and on which nothing listens now. */
async function vacantUrl() {
  const site = await new Site().start();
  site.stop();
  return site.url('/');
}

onEveryHost('navigation', host => {
  const hasDevtools = host.name !== 'cursor-no-cdp';
  const bare = async (...args) => (await host.ok(...args)).trimEnd();
  const shot = (name, ...args) => bare('screenshot', name, ...args);

  test('open, back, forward and reload print the page they reach', async () => {
    const first = host.site.page('/first', '<title>First</title><h1>One</h1>');
    assert.match(await host.ok('open', first.replace('http://', '')), /heading "One"/);
    assert.equal(await bare('url'), first);
    assert.match(await host.open('<title>Second</title><h1>Two</h1>'), /heading "Two"/);
    assert.equal((await host.error('forward')).exit, 3);
    assert.match(await host.ok('back'), /heading "One"/);
    assert.match(await host.ok('forward'), /heading "Two"/);
    await host.eval('window.mark = 1');
    assert.match(await host.ok('reload'), /heading "Two"/);
    assert.equal(await bare('eval', 'window.mark'), 'undefined');
    assert.equal(await host.json('title'), 'Second');
  });

  test("the title is the document's, whatever the browser shows for its tab", async () => {
    const twice = async () => [await host.json('title'), await host.json('title')];
    await host.open('<title>List</title><button onclick="document.title = `Clicked`">Go</button>');
    assert.deepEqual(await twice(), ['List', 'List']);
    await host.eval('history.pushState(0, "", "/item"); document.title = "Item"');
    assert.deepEqual(await twice(), ['Item', 'Item']);
    // The history entry still has the earlier title.
    await host.ok('back');
    assert.deepEqual(await twice(), ['Item', 'Item']);
    await host.ok('click', 'Go');
    assert.deepEqual(await twice(), ['Clicked', 'Clicked']);

    const cue = new Promise(resolve => host.site.route('/cue', (_, response) => resolve(response)));
    await host.eval('void fetch("/cue").then(() => (document.title = ""))');
    assert.deepEqual(await twice(), ['Clicked', 'Clicked']);
    (await cue).end();
    await until('the title to go', async () => (await host.json('title')) === '');
  });

  test('a fragment moves within the document, also twice and back', async () => {
    const url = host.site.page('/long', '<h1 id=a>Long</h1>');
    await host.ok('open', url);
    await host.eval('window.mark = 1');
    await host.ok('nav', `${url}#a`, '--timeout', 20_000);
    await host.ok('back');
    assert.equal(await bare('url'), url);
    await host.ok('forward');
    await host.ok('nav', `${url}#a`, '--timeout', 20_000);
    assert.deepEqual(await host.eval('[location.hash, window.mark]'), ['#a', 1]);
  });

  test('redirects are followed, and an error status is shown', async () => {
    const lost = host.site.route('/lost', (_, response) =>
      response.writeHead(404, { 'content-type': 'text/html' }).end('<h1>Nothing here</h1>'),
    );
    const moved = host.site.route('/moved', (_, response) =>
      response.writeHead(302, { location: lost }).end(),
    );
    assert.match(await host.ok('open', moved), /HTTP 404[^]*Nothing here/);
  });

  test('a dead server is exit 3, and --wait-server outlasts its start', async () => {
    const error = await host.error('open', await vacantUrl());
    assert.deepEqual([error.exit, error.code], [3, 'navigation_failed']);

    let refusals = 0;
    const starting = host.site.route('/starting', (request, response) => {
      if (++refusals < 5) request.socket.destroy();
      else response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Started</h1>');
    });
    assert.match(await host.ok('open', starting, '--wait-server'), /Started/);
  });

  test('a server that never answers times out, and the tab stays usable', async () => {
    await host.open('<title>Before</title>');
    const silent = host.site.route('/silent', () => {});
    assert.equal((await host.error('open', silent, '--timeout', 500)).exit, 6);
    assert.match(await host.open('<h1>After</h1>'), /After/);
  });

  test('tabs are listed, selected and closed', async () => {
    await host.open('<title>Home</title>');
    await host.open('<title>Extra</title>', '--new-tab');
    const tabs = await host.json('tabs');
    const [home, extra] = ['Home', 'Extra'].map(title => tabs.find(tab => tab.title === title));
    assert.deepEqual([home.current, extra.current], [false, true]);
    assert.equal(await bare('title', '--tab', home.id), 'Home');
    assert.equal((await host.error('title', '--tab', 'nope')).code, 'no_tab');
    await host.ok('select', home.id);
    assert.equal(await bare('title'), 'Home');
    assert.deepEqual(await host.json('close'), [extra.id]);
    assert.equal((await host.json('tabs')).length, 1);
    assert.equal(await host.json('lock'), true);
    assert.equal(await host.json('unlock'), false);
  });

  test('eval takes expressions and statements, awaits, and runs once', async () => {
    await host.open('<p id=p>text</p><script>var own = 4</script>');
    for (const [script, value] of [
      ['own + 1', 5],
      ['{ a: [1, null], b: undefined }', { a: [1, null] }],
      ['const n = 2; n * own', 8],
      ['const n = await Promise.resolve(3); n + 1', 4],
      ['if (own) return "early"; return "late"', 'early'],
      ['function twice(n) { return 2 * n }\ntwice(own) // note', 8],
      ['new Map([[1, 2n]])', [[1, '2']]],
      ['const a = {}; a.self = a; a', { self: '[Circular]' }],
      ['[953.4795848894403, 251.55329242567882]', [953.4795848894403, 251.55329242567882]],
      ['[p, NaN, window]', ['[p#p]', 'NaN', '[Window]']],
    ]) {
      assert.deepEqual(await host.eval(script), value, script);
    }
    const thrown = await host.error('eval', 'own++; JSON.parse("{")');
    assert.deepEqual([thrown.exit, await host.eval('own')], [1, 5]);
    assert.match((await host.error('eval', '1 +')).message, /SyntaxError/);
    assert.equal((await host.error('eval', 'new Promise(() => {})', '--timeout', 300)).exit, 6);
    assert.equal(await host.with({ input: '"\\x1b[2J"\n' }).ok('eval', '--stdin'), '\\u001b[2J\n');
  });

  test('eval works under a strict policy', async () => {
    const policy = "default-src 'none'; require-trusted-types-for 'script'";
    const headers = { 'content-security-policy': policy };
    await host.ok('open', host.site.page('/strict', '<title>Strict</title>', headers));
    assert.equal(await host.eval('document.title'), 'Strict');
  });

  test('a client that hangs up gives up its turn on the tab', async () => {
    await host.open('<title>Turns</title>');
    const waiting = host.spawn('eval', 'fetch("/began"), new Promise(() => {})', '--timeout', 1e6);
    await until('the script to begin', () => host.site.requests.includes('/began'));
    assert.equal(await bare('title'), 'Turns');
    assert.match((await host.error('eval', '1', '--timeout', 200)).message, /another action/);
    waiting.kill();
    assert.equal(await host.eval('1 + 1'), 2);
  });

  test('a screenshot of a target holds only the part that is drawn, and says so', async () => {
    const tall = 'id=tall style="width:80px;height:400px';
    await host.open('');
    for (const [html, height] of [
      [`<div style="height:100px;overflow:auto;border:5px solid"><div ${tall}"></div></div>`, 100],
      [`<iframe height=120 srcdoc='<div ${tall}"></div>'></iframe>`, 120],
      [
        `<div style="height:100px;overflow:hidden"><div ${tall};position:absolute"></div></div>`,
        400,
      ],
    ]) {
      await host.eval(`document.body.innerHTML = ${JSON.stringify(html)}`);
      const { stdout, stderr } = await host.run('screenshot', 'part.png', '--target', '#tall');
      assert.deepEqual(pngSize(stdout.trim()), [80, height]);
      assert.equal(stderr.includes(`80x${height} of the target's 80x400`), height < 400, stderr);
    }
  });

  test('screenshots come in each format and framing', async () => {
    await host.open(`<body style="margin:0;height:3000px"><button>Go</button>
      <div id=box style="position:absolute;top:2000px;width:120px;height:80px;background:red"></div>`);
    const temporary = await bare('screenshot');
    assert.deepEqual(pngSize(temporary), await host.eval('[innerWidth, innerHeight]'));
    assert.equal(fs.statSync(temporary).mode & 0o777, 0o600);
    assert.equal(await shot('a.JPG'), path.join(host.cwd, 'a.JPG'));
    assert.equal(fs.readFileSync(path.join(host.cwd, 'a.JPG')).readUInt16BE(), 0xffd8);
    assert.equal(fs.readFileSync(await shot('new/a.webp')).toString('latin1', 8, 12), 'WEBP');

    const html = await host.eval('document.documentElement.outerHTML');
    const [plain, annotated] = [await shot('plain.png'), await shot('refs.png', '--annotate')];
    assert.notDeepEqual(fs.readFileSync(annotated), fs.readFileSync(plain));
    assert.equal(await host.eval('document.documentElement.outerHTML'), html);

    const box = await shot('box.png', '--target', '#box');
    assert.deepEqual(pngSize(box), [120, 80]);
    const corners = `(async () => {
      const picture = await (await fetch('data:image/png;base64,${fs.readFileSync(box, 'base64')}')).blob();
      const canvas = new OffscreenCanvas(120, 80).getContext('2d');
      canvas.drawImage(await createImageBitmap(picture), 0, 0);
      return [[2, 2], [117, 77]].map(([x, y]) => canvas.getImageData(x, y, 1, 1).data.join());
    })()`;
    assert.deepEqual(await host.eval(corners), ['255,0,0,255', '255,0,0,255']);

    if (hasDevtools) assert.equal(pngSize(await shot('all.png', '--full-page'))[1], 3000);
    else assert.equal((await host.error('screenshot', '--full-page')).code, 'unsupported');
    assert.equal((await host.error('screenshot', 'a.JPG/inside.png')).code, 'file');
  });

  test('resize and emulate change what media queries see', async () => {
    await host.open('<meta name=viewport content="width=device-width"><p>Fits</p>');
    if (!hasDevtools) return assert.equal((await host.error('resize', 400, 500)).exit, 7);
    const matches = query => host.eval(`matchMedia('(${query})').matches`);
    const width = await host.eval('innerWidth');
    assert.match(await host.ok('resize', 400, 500), /400x500/);
    assert.ok(await matches('width: 400px'));
    assert.match(await host.ok('emulate', 'iphone-14'), /390x844, dpr 3, touch/);
    assert.match(await host.ok('emulate', '--color-scheme', 'dark'), /390x844, dpr 3, touch, dark/);
    await host.ok('reload');
    assert.match(await host.eval('navigator.userAgent'), /iPhone/);
    assert.ok(await matches('prefers-color-scheme: dark'));
    await host.ok('emulate', 'off');
    assert.equal(await host.eval('innerWidth'), width);
    assert.doesNotMatch(await host.eval('navigator.userAgent'), /iPhone/);
  });

  test('the demo passes and leaves the tabs as they were', async () => {
    const before = await host.json('tabs');
    const transcript = await host.ok('demo');
    assert.match(transcript, /Welcome, ada@example.com[^]*Every step did what it should/);
    assert.deepEqual(await host.json('tabs'), before);
  });
});
