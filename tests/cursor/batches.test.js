// What the steps of a batch share to be quick must not change what they find.

import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { onEveryHost } from '../support/hosts.js';

const COUNTER = `<button onclick="this.nextSibling.value++">Add</button><output>0</output>`;
const clicks = count => Array(count).fill('click Add');

function declare(host) {
  const screencasts = () =>
    host.window.calls.flatMap(({ args }) => /(\w+)Screencast/.exec(`${args[0]}`)?.[1] ?? []);
  afterEach(() => {
    host.window.intercept = undefined;
    host.cursor.behaviour.allowlist = null;
  });

  test('a covered tab paints for a step that needs frames', async () => {
    await host.open(`${COUNTER}<button onclick="slide(40)">Slide</button><h1></h1><script>
      function slide(left) {
        document.querySelector('h1').textContent = left ? 'Left ' + left : 'Arrived';
        if (left) requestAnimationFrame(() => slide(left - 1));
      }</script>`);
    const steps = [...clicks(5), 'click Slide', 'wait --text Arrived --timeout 10000'];
    assert.match(await host.ok('batch', ...steps), /heading "Arrived"/);
  });

  test('it paints between series of actions, after a failure, and from a slow step on', async () => {
    await host.open(COUNTER);
    host.window.calls = [];
    await host.error('batch', ...clicks(2), 'title', 'click Add', 'click Gone --timeout 1');
    assert.match(screencasts().join(' '), /^(stop start ?){1,2}$/);
    host.window.calls = [];
    await host.ok('batch', 'eval "void (onclick = () => setTimeout(() => {}, 60))"', ...clicks(3));
    assert.deepEqual(screencasts(), ['stop', 'start']);
  });

  test('a tab that is not listed is left alone', async () => {
    const url = host.site.page('/unlisted', `<h1>Private</h1>${COUNTER}`);
    const { id } = await host.window.openTab({ url, headless: true });
    host.window.calls = [];
    for (const steps of [['--snap', 'title'], clicks(2)]) {
      const { stdout, stderr } = await host.run('--tab', id, 'batch', ...steps);
      assert.match(stderr, /no_tab/);
      assert.doesNotMatch(stdout, /Private/);
    }
    assert.ok(!JSON.stringify(host.window.calls).includes(`"${id}"`));
  });

  test('a lone action leaves the screencast alone', async () => {
    await host.open(COUNTER);
    host.window.calls = [];
    await host.ok('batch', 'click Add', 'title', 'click Add');
    assert.deepEqual(screencasts(), []);
  });

  test('a frame that comes late is waited for', async () => {
    await host.open(`${COUNTER}<div style="height:9000px"></div><script>
      onscroll = () => scrollY && (document.querySelector('output').value = 'Scrolled');
      (function draw() { document.body.style.opacity = Math.random(); requestAnimationFrame(draw); })();
      </script>`);
    host.window.intercept = async (call, proceed) => {
      if (call.args[0] === 'Page.startScreencast') await pause(100);
      return proceed();
    };
    const text = await host.ok('batch', ...clicks(30), 'scroll down', 'get text output');
    assert.match(text, /^32\. .*Scrolled/m);
  });

  test('an allowlist that changes during a batch stops it', async () => {
    await host.open(COUNTER);
    host.window.intercept = async (call, proceed) => {
      const answer = await proceed();
      if (call.name === 'ensurePageOriginAllowed')
        host.cursor.behaviour.allowlist = ['https://a.test'];
      return answer;
    };
    const error = await host.error('batch', 'wait --text Add', 'wait 600', 'click Add');
    assert.equal(error.code, 'blocked');
    assert.equal(await host.window.tab.evaluate(`document.querySelector('output').value`), '0');
  });

  test('each step names only the tab that it opened', async () => {
    const links = ['One', 'Two'].map(
      name =>
        `<a target=_blank href="${host.site.page(`/${name}`, `<title>${name}</title>`)}">${name}</a>`,
    );
    await host.open(`${COUNTER}${links.join(' ')}`);
    const { steps } = await host.json('batch', 'click Add', 'click One', 'click Two');
    assert.deepEqual(
      steps.map(step => JSON.stringify(step).match(/(?<="url":"[^"]*\/)(One|Two)/g)),
      [null, ['One'], ['Two']],
    );
  });

  test('a tab that the person opens meanwhile is not taken for ours', async () => {
    await host.open(`<a target=_blank href="${host.site.page('/Ours', '')}">Ours</a>`);
    let theirs;
    host.window.intercept = async (call, proceed) => {
      const answer = await proceed();
      if (call.name !== 'listTabs') return answer;
      host.window.intercept = undefined;
      theirs = await host.window.openTab({ url: host.site.page('/Theirs', ''), inactive: true });
      return answer;
    };
    const { newTabs } = await host.json('click', 'Ours');
    assert.deepEqual(
      newTabs.map(({ url }) => url),
      [host.site.url('/Ours')],
    );
    await host.ok('close');
    assert.ok(host.window.tabs.has(theirs.id));
  });
}

onEveryHost('quick batches', declare, { hosts: ['cursor-hidden'] });
