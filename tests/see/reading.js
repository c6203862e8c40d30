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

/** Markup, and the lines that `read` makes of it. */
const STRUCTURES = [
  [
    `<table><thead><tr><th rowspan=9>A<th>B<th>C<tbody><tr><td rowspan=2>r<td>1<td rowspan=0>z
    <tr hidden><td>no<tr><td>2<tr><td colspan=2 rowspan=2>wide<tr><tr><td>3</table>
    <table><tr><td rowspan=2>${'long '.repeat(20)}<td>1<tr><td>2</table>`,
    ...['| A | B | C |', '| r | 1 | z |', '| r | 2 | z |', '| wide |  | z |', '| wide |  | z |'],
    ...['| 3 |  | z |', `| ${'long '.repeat(20)}| 1 |`, '| (as above) | 2 |'],
  ],
  [
    `<div role=grid><div role=row><p role=gridcell aria-rowspan=2 aria-colspan=2>a<p role=gridcell>b</div>
    <div role=row><p role=gridcell>c</div></div>`,
    ...['| a |  | b |', '| a |  | c |'],
  ],
  [
    `<p>10<sup>3</sup> 10<sup>-3</sup> H<sub>2</sub>O 2<sup>n+1</sup> v<sub>max</sub> 1<sup>st</sup>
    <p>In 1990<sup><a href="#n">2</a></sup> 7<sup>[3]</sup> 8<sup>*</sup> 9<sup>1,2</sup>
    <b>5<span style="vertical-align: super">2</span></b>`,
    '10³ 10⁻³ H₂O 2^(n+1) v_(max) 1st',
    'In 1990[²](#n) 7[3] 8* 9^(1,2) **5²**',
  ],
  [
    `<ol><li>a<li value=10>b<li>c</ol><ol reversed><li>d<ul><li value=4>e</ul><li hidden>no<li>f</ol>
    <ol reversed start=1><li>g<li>h<li>i</ol>`,
    ...['1. a', '10. b', '11. c', '2. d', '   - e', '1. f', '1. g', '0. h', '-1. i'],
  ],
];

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

  test('read keeps values under their columns, and numbers as they are shown', async () => {
    await host.open('');
    for (const [html, ...expected] of STRUCTURES) {
      await host.eval(`document.body.innerHTML = ${JSON.stringify(html)}`);
      const lines = treeOf(await host.ok('read')).filter(line => line && !line.startsWith('|-'));
      assert.deepEqual(lines, expected);
    }
  });

  test('a malformed selector does not pass for one that matches nothing', async () => {
    await host.open('<ul><li>tags[</ul>');
    for (const [stdout, isNoted, ...args] of [
      [/^0/, true, 'get', 'count', 'li['],
      [/^0/, true, 'get', 'count', 'ul > li:frist'],
      [/^false/, true, 'is', 'visible', 'li['],
      [/./, true, 'wait', 'li[', '--gone'],
      [/^1/, false, 'get', 'count', 'tags['],
      [/^0/, false, 'get', 'count', 'No results!'],
    ]) {
      const result = await host.run(...args);
      assert.equal(result.code, 0);
      assert.match(result.stdout, stdout);
      assert.equal(/not a valid CSS selector/.test(result.stderr), isNoted, args.join(' '));
    }
    assert.equal((await host.error('get', 'count', 'css=li[')).code, 'usage');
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
