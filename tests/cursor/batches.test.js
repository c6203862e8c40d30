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

  test('it paints during a slow step, between series of actions, and after a failure', async () => {
    await host.open(COUNTER);
    host.window.calls = [];
    await host.error('batch', ...clicks(2), 'wait 1', 'click Add', 'click Gone --timeout 300');
    assert.match(screencasts().join(' '), /^(stop start ?){3,}$/);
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
}

onEveryHost('quick batches', declare, { hosts: ['cursor-hidden'] });
