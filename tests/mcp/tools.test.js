// Every tool against a real page, and what happens during a long call.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { until } from '../support/wait.js';
import { Wire, connect, textOf } from './clients.js';

const PAGE = `<title>Shop</title><h1>Shop</h1>
  <label>Name <input id="who"></label>
  <label>Plan <select id="plan"><option value="">None<option value="f">Free<option>Pro</select></label>
  <label><input type="checkbox" id="news"> News</label>
  <label>Photo <input type="file" id="photo"></label>
  <button id="go" onclick="say('click')" ondblclick="say('double')" oncontextmenu="say('right'); return false">Go</button>
  <button onmouseenter="say('hover')">Menu</button>
  <button onclick="say(confirm('Sure?'))">Delete</button>
  <a href="/next">Next</a><p role="status" id="out"></p>
  <div style="height: 3000px"></div>
  <script>
    const say = what => (out.textContent = 'got ' + what);
    addEventListener('keydown', event => event.key === 'F2' && say('key'));
    console.warn('low stock');
    fetch('/stock');
  </script>`;
const FOREVER = { text: 'never shown', timeoutMs: 600_000 };

function serve({ site }) {
  site.page('/stock', '3');
  site.page('/next', '<title>Next</title><h1>Next page</h1>');
  return site.page('/shop', PAGE);
}

async function navigation({ ok }, host) {
  assert.match(await ok('navigate', { url: serve(host) }), /title: Shop/);
  assert.match(await ok('click', { selector: 'a', waitNavigation: true }), /Next page/);
  assert.match(await ok('back'), /title: Shop/);
  assert.match(await ok('forward'), /title: Next/);
  assert.match(await ok('reload'), /title: Next/);
  assert.equal(await ok('url'), host.site.url('/next'));
  assert.equal(await ok('title'), 'Next');
  assert.equal(`${await ok('tabs')}\n`, await host.ok('tabs'));
  assert.match(await ok('lock'), /^locked/);
  assert.match(await ok('unlock'), /^unlocked/);
  assert.match(await ok('windows'), /port \d+/);
  for (const tool of ['resolve', 'pin', 'status']) assert.match(await ok(tool), /workspace: "/);
}

async function looking({ ok, error, call }, host) {
  assert.match(await ok('open', { url: serve(host) }), /heading "Shop"/);
  const controls = await ok('snapshot', { interactive: true });
  assert.equal(`${controls}\n`, await host.ok('snapshot', '-i'));
  assert.match(await ok('find', { text: 'Menu' }), /button "Menu" \[ref=e\d+\]/);
  assert.match(await ok('read'), /^# Shop$/m);
  assert.match(await ok('inspect'), /Shop/);
  assert.match(await ok('console', { level: 'warning' }), /low stock/);
  assert.match(await ok('network'), /\/stock 200/);
  await ok('verify', { text: ['Shop'] });
  assert.match(await error('verify', { text: ['Sale'] }), /Sale[^]*check_failed/);
  assert.match(await ok('resize', { width: 900, height: 600 }), /900x600/);
  const shot = await call('screenshot', { path: 'shots/a.png' });
  assert.equal(textOf(shot), path.join(host.cwd, 'shots/a.png'));
  const data = fs.readFileSync(textOf(shot), 'base64');
  assert.deepEqual(shot.content[1], { type: 'image', data, mimeType: 'image/png' });
}

async function acting({ ok }) {
  const value = script => ok('evaluate', { script });
  const [, ref] = (await ok('snapshot')).match(/button "Go" \[ref=(e\d+)\]/);
  assert.match(await ok('click', { ref, snapshot: true }), /got click[^]*heading "Shop"/);
  assert.match(await ok('dblclick', { ref }), /got double/);
  assert.match(await ok('rightclick', { selector: '#go' }), /got right/);
  assert.match(await ok('hover', { selector: 'Menu' }), /got hover/);
  assert.match(await ok('press', { key: 'F2' }), /got key/);
  assert.match(await ok('click', { selector: 'Delete', dialog: 'accept' }), /got true/);
  await ok('fill', { selector: '#who', value: '--Ada' });
  await ok('type', { selector: 'Name', text: ' L' });
  assert.equal(await value('who.value'), '--Ada L');
  for (const [choice, index] of [
    [{ value: 'f' }, '1'],
    [{ label: 'Pro', value: '' }, '2'],
    [{ index: 0 }, '0'],
  ]) {
    await ok('select_option', { selector: '#plan', ...choice });
    assert.equal(await value('plan.selectedIndex'), index);
  }
  await ok('command', { command: 'check #news' });
  assert.equal(await value('news.checked'), 'true');
  await ok('batch', { steps: ['uncheck #news', ['fill', '#who', 'A "B"']] });
  assert.equal(await value('[news.checked, who.value]'), '[false,"A \\"B\\""]');
  await ok('scroll', { y: 300 });
  assert.equal(await value('scrollY'), '300');
  await value("setTimeout(() => say('late'), 100)");
  await ok('wait', { text: 'got late', selector: '#go', url: '/shop', timeoutMs: 30_000 });
}

/** Starts a wait that never ends, and resolves once the page has seen it. */
async function startWait(wire, host, id, meta) {
  await host.eval('window.polls = 0');
  wire.call(id, 'wait', { fn: '++window.polls < 0', timeoutMs: FOREVER.timeoutMs }, meta);
  await until('the wait to reach the page', () => host.eval('polls'));
}

async function waitStops(host) {
  // A round trip through the page's timers is longer than a wait's pause between two looks.
  const script = 'const was = polls; await new Promise(r => setTimeout(r, 400)); polls === was';
  await until('the wait to stop', () => host.eval(script));
}

onEveryHost(
  'MCP',
  host => {
    for (const kind of ['sdk 1', 'stateless']) {
      test(`every listed tool works for the ${kind} client`, async t => {
        const mcp = await connect(t, host, { kind });
        await navigation(mcp, host);
        await looking(mcp, host);
        await acting(mcp);
        const { tools } = await mcp.client.listTools();
        assert.deepEqual([...mcp.called].sort(), tools.map(tool => tool.name).sort());
      });
    }

    test("other servers' spellings and empty properties work", async t => {
      const { ok, error } = await connect(t, host);
      await ok('open', { url: serve(host), newTab: false, workspace: '', tab: null });
      await ok('fill', { element: 'the name', target: '#who', ref: '', text: 7, value: '7' });
      assert.equal(await ok('evaluate', { function: '() => who.value' }), '7');
      await ok('fill', { uid: '#who', text: '' });
      assert.equal(await ok('evaluate', { script: 'who.value' }), '(empty)');
      await ok('command', { command: 'fill Name', args: [`it's "so"`], timeout_ms: '5000' });
      assert.equal(await host.eval('who.value'), `it's "so"`);
      assert.match(await ok('press_key', { key: 'F2' }), /got key/);
      await ok('wait_for', { textGone: 'Sale', time: 0.01 });
      assert.match(await error('click', { ref: 'e999999' }), /^error \(\w+\): e999999/);
      assert.match(await error('wait', { ...FOREVER, timeoutMs: 50 }), /^error \(timeout\)/);
    });

    test('large results stay within what clients take', async t => {
      const { ok, call } = await connect(t, host, { args: ['mcp', '--max-chars', '1000'] });
      const long = await ok('evaluate', { script: "'é'.repeat(600_000)" });
      assert.match(long.slice(-60), /é\n\[cut, 151424 bytes left/);

      const shot = await call('screenshot', { fullPage: true });
      assert.ok(fs.readFileSync(textOf(shot)).readUInt32BE(20) > 3000, 'the file is whole');
      const { data, mimeType } = shot.content[1];
      const size = `const image = new Image(); image.src = 'data:${mimeType};base64,${data}';
        await image.decode(); image.height`;
      const height = Number(await ok('evaluate', { script: size }));
      assert.ok(mimeType === 'image/jpeg' && height > 1900 && height <= 2000, `${height}`);

      const { content } = await call('batch', { steps: Array(5).fill('screenshot') });
      assert.equal(content.filter(block => block.type === 'image').length, 4);

      await host.open('<p>Some words to read.</p>'.repeat(200));
      assert.match(await ok('read', { page: 2 }), /\[page 2 of/);
      assert.doesNotMatch(await ok('read', { maxChars: 0 }), /\[page/);
    });

    test('files are confined to the workspace and the temp folder', async t => {
      const { ok, error } = await connect(t, host);
      await ok('open', { url: serve(host) });
      const outside = host.machine.folder('project-next-door');
      const inside = name => path.join(host.cwd, name);
      fs.writeFileSync(path.join(outside, 'a.png'), 'private');
      fs.writeFileSync(inside('mine.txt'), 'mine');
      fs.symlinkSync(outside, inside('door'));
      fs.symlinkSync(path.join(outside, 'a.png'), inside('link.png'));
      fs.symlinkSync(path.join(outside, 'new.png'), inside('dangling.png'));
      for (const file of [
        path.join(outside, 'a.png'),
        '../project-next-door/a.png',
        'door/a.png',
        'door/new/deep.png',
        'door/../b.png',
        'new/../../project-next-door/a.png',
        'link.png',
        'dangling.png',
        '~/a.png',
      ]) {
        const refused = /is outside the workspace|could not (find|follow)/;
        assert.match(await error('screenshot', { path: file }), refused);
        assert.match(await error('upload', { selector: '#photo', files: [file] }), refused);
        assert.match(await error('batch', { steps: [['screenshot', file]] }), refused);
        assert.match(await error('batch', { file }), refused);
        assert.match(await error('command', { command: 'site', args: [file] }), refused);
        assert.match(await error('run', { goal: 'Buy nothing', screenshot: file }), refused);
      }
      assert.deepEqual(fs.readdirSync(outside), ['a.png']);
      assert.equal(fs.readFileSync(path.join(outside, 'a.png'), 'utf8'), 'private');

      await ok('upload', { selector: '#photo', files: ['shots/../mine.txt'] });
      assert.equal(await host.eval('photo.files[0].text()'), 'mine');
      const inTemp = path.join(host.env.TMPDIR, 'a.jpg');
      assert.equal(await ok('screenshot', { path: inTemp }), inTemp);
    });

    test('a long wait leaves pings, calls, progress and cancellation working', async t => {
      const wire = new Wire(t, host);
      await startWait(wire, host, 'long', { progressToken: 'p' });
      wire.call('quiet', 'wait', FOREVER);
      wire.send({ id: 'ping', method: 'ping' });
      wire.call('click', 'click', { selector: '#go' });
      assert.deepEqual((await wire.answer('ping')).result, {});
      assert.match(textOf((await wire.answer('click')).result), /got click/);
      wire.call('quiet', 'title');
      assert.equal((await wire.answer('quiet')).error.code, -32600);
      await until('progress', () => wire.received.some(line => line.method));

      wire.send({ method: 'notifications/cancelled', params: { requestId: 'long' } });
      wire.send({ id: 'after', method: 'ping' });
      await waitStops(host);
      await startWait(wire, host, 'last');
      assert.equal(await wire.end(), 0);
      await waitStops(host);
      assert.equal(wire.received.at(-1).id, 'after');
      const tokens = wire.received.flatMap(line => line.params?.progressToken ?? []);
      assert.deepEqual([...new Set(tokens)], ['p']);
    });

    test('calls that are sent together run in order, less a cancelled one', async t => {
      const wire = new Wire(t, host);
      const held = {};
      host.site.route('/held', (_, response) => (held.response = response));
      wire.call('first', 'evaluate', { script: "who.value = ''; await fetch('/held'); 0" });
      for (const text of 'abcdefgh') wire.call(text, 'type', { selector: '#who', text });
      wire.call('read', 'command', { command: 'get value #who' });
      wire.send({ method: 'notifications/cancelled', params: { requestId: 'c' } });
      await wire.exchange({ id: 'ping', method: 'ping' });
      (await until('the first call', () => held.response)).end();
      assert.equal(textOf((await wire.answer('read')).result), 'abdefgh');
    });
  },
  { hosts: ['chromium', 'cursor'] },
);
