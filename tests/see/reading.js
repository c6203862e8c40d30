// `find`, `read`, `links`, `get`, `is`, `inspect` and `wait`.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { refIn, treeOf } from './helpers.js';

const GUIDE = `<html lang="en"><title>Guide</title><meta name="description" content="How to">
<nav><a href="/home">Home</a></nav>
<main><h1>Setup <a href="#setup">#</a></h1>
<p>Run <code>make</code>, then <b>read </b>the <a href="/faq (new)">FAQ</a>.<span hidden>Secret</span>
<ol start="3"><li>Plug in<ul><li>firmly</ul><li>Start <button>Launch</button></ol>
<pre><code class="language-sh">if x; then
<span>  echo</span> \`\`\`
fi</code></pre><blockquote><p>Mind the gap</blockquote>
<table><tr><th>Key<th>Use<tr><td>a|b<td><p>one<p>two</table>
<label>Name <input id="name" value="Ada" style="position:absolute;left:10px;top:900px;width:80px;height:20px;box-sizing:border-box"></label>
<input type="checkbox" aria-label="Agree" checked disabled></main>`;

export function readingTests(host) {
  test('read writes Markdown, main content first', async () => {
    await host.open(GUIDE);
    const site = host.site.url('');
    assert.deepEqual(treeOf(await host.ok('read')), [
      ...['', '# Setup', ''],
      ...[`Run \`make\`, then **read** the [FAQ](${site}/faq%20%28new%29).`, ''],
      ...['3. Plug in', '   - firmly', '4. Start Launch', ''],
      ...['````sh', 'if x; then', '  echo ```', 'fi', '````', '', '> Mind the gap', ''],
      ...['| Key | Use |', '|---|---|', '| a\\|b | one two |', '', 'Name', '', 'Ada', '', '☑', ''],
      ...['---', '[around the main content]', '', `[Home](${site}/home)`],
    ]);
    assert.deepEqual(treeOf(await host.ok('read', '-s', 'blockquote')), ['', '> Mind the gap']);
  });

  test('find, links and inspect give refs that work', async () => {
    await host.open(GUIDE);
    assert.deepEqual(treeOf(await host.ok('find', 'start')), [
      '- listitem [ref=N]: Start (under heading "Setup #")',
      '  - button "Launch" [ref=N]',
    ]);
    assert.equal(
      await host.ok('get', 'text', refIn(await host.ok('find', 'make'), 'Run')),
      'make\n',
    );
    assert.match(await host.ok('find', 'read the faq'), /text \[ref=e\d+\]: read the faq/);
    assert.equal((await host.json('find', '--role', 'link')).total, 3);
    assert.equal((await host.error('find', 'Secret')).code, 'not_found');
    assert.deepEqual(treeOf(await host.ok('links', '--filter', '/HOME')), [
      `- link "Home" [ref=N] [url=${host.site.url('/home')}]`,
    ]);
    const summary = await host.ok('inspect');
    assert.match(
      summary,
      /description: How to\n[^]*1 headings, 3 links, 1 buttons, 2 inputs[^]*\ntext: Setup/,
    );
    assert.equal(await host.ok('get', 'value', refIn(summary, '"Name"')), 'Ada\n');
  });

  test('get and is give one fact', async () => {
    await host.open(GUIDE);
    for (const [args, expected] of [
      [['get', 'text', 'span[hidden]'], 'Secret'],
      [['get', 'html', 'blockquote'], '<p>Mind the gap</p>'],
      [['get', 'value', 'Name'], 'Ada'],
      [['get', 'attr', 'Home', 'href'], '/home'],
      [['get', 'box', '#name'], 'x: 10\ny: 900\nwidth: 80\nheight: 20'],
      [['get', 'styles', '#name', 'boxSizing', 'left'], 'box-sizing: border-box\nleft: 10px'],
      [['get', 'count', 'li'], '3'],
      [['get', 'title'], 'Guide'],
      [['is', 'visible', 'span[hidden]'], 'false'],
      [['is', 'checked', 'Agree'], 'true'],
      [['is', 'enabled', 'Agree'], 'false'],
    ]) {
      assert.equal(await host.ok(...args), `${expected}\n`, args.join(' '));
    }
    for (const [args, code] of [
      [['text', 'li'], 'ambiguous'],
      [['attr', 'h1', 'href'], 'rejected'],
      [['value', 'h1'], 'rejected'],
      [['styles', 'h1', 'colr'], 'usage'],
      [['attr', 'h1'], 'usage'],
    ]) {
      assert.equal((await host.error('get', ...args)).code, code, args.join(' '));
    }
  });

  test('wait holds until all its conditions do, across a navigation', async () => {
    const next = host.site.page(
      '/next',
      '<p>Arrived<script>setTimeout(() => window.app = { ready: 1 }, 100)</script>',
    );
    await host.open('<p>Arrived soon');
    const waiting = host.ok(
      'wait',
      '--text',
      'arrived',
      '--url',
      '**/next',
      '--fn',
      '() => app.ready',
    );
    await host.eval(`void setTimeout(() => location = '${next}', 100)`);
    await waiting;
    assert.equal(await host.eval('app.ready'), 1);
  });

  test('wait --idle outlasts a request', async () => {
    host.site.page('/data', 'rows');
    await host.open('<p>Page');
    await host.eval("void fetch('/data?delay=500').then(() => window.loaded = true)");
    await host.ok('wait', '--idle');
    assert.equal(await host.eval('window.loaded'), true);
  });

  test('a wait that fails says why, and what the page showed', async () => {
    const opened = await host.open(
      '<title>Login</title><button>Retry</button><p role="alert">Wrong password',
    );
    const { exit, message } = await host.error('wait', '--text', 'Welcome', '--timeout', '50');
    assert.equal(exit, 6);
    assert.match(
      message,
      /"Welcome" is not shown\nthe page is "Login" at .* shows "Wrong password/,
    );
    assert.match((await host.error('wait', '--fn', '0', '--timeout', '50')).message, /gives 0/);
    await host.eval("document.querySelector('button').remove()");
    await host.ok('wait', '--ref', refIn(opened, 'Retry'), '--gone');
    assert.equal((await host.error('wait', '--ref', refIn(opened, 'Retry'))).code, 'stale_ref');
    for (const [exit, ...args] of [[2], [2, '--gone'], [2, '--url', '/(/'], [1, '--fn', 'a b']]) {
      assert.equal((await host.error('wait', ...args)).exit, exit, args.join(' '));
    }
  });
}
