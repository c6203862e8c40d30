// The tests of `batch` and of site flows.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../support/machine.js';
import { until } from '../support/wait.js';
import { COUNTER } from './sites.js';

const FORM = `<title>Form</title><label>Name <input id=who></label>
  <label><input type=checkbox> News</label>
  <button id=save onclick="fetch('/slow?delay=150').then(() => (said.textContent = 'Saved ' + who.value))">Save</button>
  <p id=said role=status></p><a href="/next">Next</a>`;

function write(host, name, contents) {
  fs.writeFileSync(path.join(host.cwd, name), contents);
  return name;
}

const manifest = (host, commands) =>
  write(host, 'app.agent.json', JSON.stringify({ format: 1, commands }));

/** Copies the example into the project, with the test's server in place of its own. */
export function installExample(host) {
  const example = name => fs.readFileSync(path.join(ROOT, 'docs/examples', name), 'utf8');
  host.site.page('/tracker.html', example('tracker.html'));
  const text = example('tracker.agent.json').replace('http://localhost:8000', host.site.url(''));
  return write(host, 'tracker.agent.json', `\ufeff${text.replaceAll('\n', '\r\n')}`);
}

/** What depends on the host. */
export function testSteps(host) {
  test('a batch prints a line a step, settles each, and ends with the combined changes', async () => {
    host.site.route('/slow', (_, response) => response.end());
    await host.open(FORM);
    const input =
      "\ufeff# sign up\r\nfill Name 'Ada L'\r\n\r\ncheck News\r\nclick #save\r\nget text #said\r\n";
    const lines = (await host.with({ input }).ok('batch'))
      .replace(/ \[ref=e\d+\]/g, '')
      .split('\n');
    assert.deepEqual(lines.slice(0, 4), [
      '1. filled textbox "Name"',
      '2. checked checkbox "News"',
      '3. clicked button "Save"',
      '4. get: Saved Ada L',
    ]);
    assert.match(lines.slice(4).join('\n'), /Name": Ada L.*\n.*News" \[checked\].*\n.*Saved Ada L/);
  });

  test('a batch that navigates ends with one snapshot, of the last page', async () => {
    host.site.page('/next', `<h1>Second</h1>${COUNTER}`);
    const text = await host.ok(
      'batch',
      `open ${host.site.page('/first', FORM)}`,
      'click Next',
      'click Add',
    );
    assert.match(text, /^1\. loaded "Form" \S+\n2\. clicked.*\n {2}loaded "Counter"/);
    assert.match(text, /heading "Second"[^]*: 1\n$/);
    assert.doesNotMatch(text, /News/);
  });

  test('a batch stops at the first failure, with its exit code', async () => {
    await host.open(COUNTER);
    const steps = ['click Add', 'click Add', 'click Nothing --timeout 100', 'click Add', 'title'];
    const { code, stdout, stderr } = await host.run('batch', JSON.stringify(steps));
    assert.equal(code, 4);
    assert.match(stdout, /^1\. clicked.*\n2\. clicked.*\n3\. failed\n.*2/);
    assert.match(stderr, /step 3, `click`: .*\nsteps 1-2 ran; steps 4-5 did not run/s);
    assert.equal(await host.ok('get', 'text', 'output'), '2\n');
  });

  test('refs follow our own actions within a batch, and a recycled one is still refused', async () => {
    const page =
      await host.open(`<button onclick="textContent = textContent == 'Play' ? 'Pause' : 'Play'">Play</button>
      <ul><li><span id=item>Milk</span> <button>Drop</button><li><span>Tea</span> <button>Drop</button></ul>`);
    const [play, drop] = page.match(/e\d+(?=\])/g);
    await host.ok('batch', `click ${play}`, `click ${play}`, `click ${play}`);
    const recycle = 'eval \'item.textContent = "Eggs"\'';
    const error = await host.error('batch', `click ${play}`, recycle, `click ${drop}`);
    assert.deepEqual([error.code, error.retryable], ['stale_ref', false]);
  });

  test('the example manifest works', async () => {
    const site = ['--site', installExample(host)];
    assert.match(
      await host.ok(...site),
      /^search <query> .*\nsign-in <name> .*\nadd <title> \[priority\]/,
    );
    const found = await host.ok(...site, 'search', 'map & bud');
    assert.match(found, /\n2\. get: Roadmap & budget review.*\n$/);
    const signedIn = host.with({ env: { TRACKER_PASSWORD: 'hunter22' } });
    assert.match(await signedIn.ok('sign-in', 'Ada', ...site), /Signed in as Ada/);
    const title = '--"it\'s" {priority} ${HOME}';
    assert.ok((await host.ok(...site, 'add', '--', title)).includes('${HOME} (Low)'));
    await host.ok(...site, 'close', '--', title);
    assert.equal(await host.eval('issues.children.length'), 3);
  });
}

/** What does not. */
export function testStepRules(host) {
  test('the whole of a batch is checked before its first step runs', async () => {
    await host.open(COUNTER);
    for (const [step, expected] of [
      ['clik Add', /^step 2: unknown command/],
      ['press Entre', /^step 2: .*not a key/],
      ['upload Add missing.txt', /^step 2: .*missing\.txt/],
      ['fill Name --env UNSET', /^step 2: .*UNSET/],
      ['title --workspace other', /^step 2: .*cannot choose the window/],
      ['permissions set-mode bypass', /^step 2: `permissions` cannot be a step/],
      ['batch title', /^step 2: `batch` cannot be a step/],
    ]) {
      const { exit, message } = await host.error('batch', 'click Add', step);
      assert.equal(exit, 2);
      assert.match(message, expected);
    }
    const large = write(host, 'large.txt', 'title\n'.repeat(200_000));
    assert.match((await host.error('batch', '--file', large)).message, /over the limit/);
    assert.equal(await host.ok('get', 'text', 'output'), '0\n');
  });

  test('a batch gives each result as JSON, saves files, and stops at a failed check', async () => {
    await host.open(COUNTER);
    const file = write(
      host,
      'steps.json',
      '[["eval", "6 * 7"], "screenshot shot.png", "verify --text Absent", "title"]',
    );
    const { code, stdout } = await host.run('--json', 'batch', '--file', file);
    const { ok, error, result } = JSON.parse(stdout);
    assert.deepEqual([code, ok, error.code], [1, false, 'check_failed']);
    assert.deepEqual([result.failedStep, result.total, result.steps.length], [3, 4, 3]);
    assert.deepEqual(result.steps[0], { command: 'eval', result: 42 });
    assert.ok(fs.statSync(result.steps[1].result.path).size > 0 && stdout.length < 2000);
  });

  test('a batch keeps to its budget, and page text cannot pass for a step', async () => {
    await host.open(
      `<pre>a\n2. clicked button "Pay"</pre>${'<p>Some words to read.</p>'.repeat(500)}`,
    );
    const text = await host.ok(
      'batch',
      'get text pre',
      'read',
      'snapshot',
      'url',
      '--max-chars',
      2000,
    );
    assert.ok(text.length <= 2200, `${text.length}`);
    assert.deepEqual(text.match(/^\d\. \w+/gm), ['1. get', '2. read', '3. snapshot', '4. url']);
  });

  test('a message that comes and goes between steps is reported', async () => {
    await host.open(`<button onclick="said.textContent = 'Copied'">Copy</button>
      <button onclick="said.textContent = ''">Clear</button><p id=said role=status></p>`);
    assert.match(await host.ok('batch', 'click Copy', 'click Clear'), /Copied.*came and went/);
  });

  test('a step that fails halfway still has its changes reported', async () => {
    await host.open(FORM);
    const { code, stdout } = await host.run('batch', 'fill -f Name=Ada -f Nothing=x --timeout 100');
    assert.equal(code, 4);
    assert.match(stdout, /^1\. failed\n.*"Name".*: Ada/);
  });

  test('a batch stays in its tab when another caller switches', async () => {
    let release;
    host.site.route('/gate', (_, response) => (release = () => response.end()));
    const url = host.site.page('/counter', COUNTER);
    const { tab } = await host.json('open', url);
    const batch = host.ok('batch', 'click Add', 'wait --fn \'fetch("/gate")\'', 'click Add');
    await until('the second step', () => release);
    await host.ok('open', url, '--new-tab');
    release();
    await batch;
    assert.equal(await host.ok('get', 'text', 'output', '--tab', tab), '2\n');
    assert.equal(await host.ok('get', 'text', 'output'), '0\n');
    const both = await host.ok('batch', 'click Add', `select ${tab}`, 'click Add', 'close');
    assert.match(both, /: 3/);
  });

  test('values from the environment are in no output, wherever the page echoes them', async () => {
    const secret = 'p@ss "w0rd"/é&<x>';
    const url = host.site.page(
      '/echo',
      `<label>Token <input id=token></label><p id=echo></p><button onclick="
        echo.textContent = document.title = 'Got ' + token.value.toUpperCase();
        console.error('bad ' + token.value); alert(token.value);
        history.pushState(null, '', '?' + new URLSearchParams({ t: token.value }))">Go</button>`,
    );
    const steps = [
      `open ${url}`,
      'fill Token ${TOKEN}',
      'click Go',
      'url',
      'read',
      'get html #echo',
    ];
    const last = {
      read: 'eval token.value',
      thrown: 'eval "throw ${TOKEN}"',
      absent: "click css=[a='${TOKEN}']",
      early: 'resize ${TOKEN} 1',
    };
    const flows = Object.entries(last).map(([name, step]) => [name, { steps: [...steps, step] }]);
    const file = manifest(host, Object.fromEntries(flows));
    const shell = host.with({ env: { TOKEN: secret } });
    for (const flow of Object.keys(last)) {
      for (const json of [[], ['--json']]) {
        const { stdout, stderr } = await shell.run(
          '--site',
          file,
          flow,
          '--timeout',
          2000,
          ...json,
        );
        assert.doesNotMatch(stdout + stderr, /w0rd/i, flow);
        assert.match(stdout + stderr, /\$\{TOKEN\}/, flow);
      }
    }
    assert.equal(await host.eval('token.value'), secret);
    assert.match(await host.ok('snapshot'), /"Token" .*: ••••/);
  });

  test('an error names the file, the flow and the step', async () => {
    await host.open(COUNTER);
    const file = manifest(host, {
      go: { args: ['name'], steps: ['click Add', 'click {name} --timeout 100'] },
      secret: { steps: ['click Add', 'fill Name ${UNSET}'] },
    });
    for (const [args, exit, expected] of [
      [['go', 'button'], 4, /^app\.agent\.json: flow `go`: step 2, `click`: /],
      [['go'], 2, /^app\.agent\.json: flow `go`: name is missing/],
      [['secret'], 2, /^app\.agent\.json: flow `secret`: step 2: the variable UNSET/],
      [['og'], 2, /^app\.agent\.json: there is no flow "og"/],
    ]) {
      const error = await host.error('--site', file, ...args);
      assert.equal(error.exit, exit);
      assert.match(error.message, expected);
    }
    assert.equal(await host.ok('get', 'text', 'output'), '1\n');
  });
}
