// The simulated Cursor is as awkward as the real one. Were it not, no test on it would mean much.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { until } from '../support/wait.js';

const COUNT_FRAMES = `<input id=field><a href=/other target=_blank>Other</a><script>
  window.frames_ = 0;
  (function count() { requestAnimationFrame(() => count(frames_++)); })();
  field.onfocus = () => (window.gotFocus = true);
</script>`;

onEveryHost(
  'the simulated Cursor',
  host => {
    const isHidden = host.name === 'cursor-hidden';
    const execute = (name, ...args) => host.window.execute(`cursor.browserView.${name}`, args);
    let tab;

    test(isHidden ? 'really hides its pages' : 'shows its front tab', async () => {
      tab = await host.window.openTab({ url: host.site.page('/frames', COUNT_FRAMES) });
      await execute('selectTab', tab.id);
      assert.equal(await tab.evaluate('document.visibilityState'), isHidden ? 'hidden' : 'visible');
      if (!isHidden) return until('a frame', () => tab.evaluate('frames_'));
      const afterTimer =
        'new Promise(done => setTimeout(() => done([frames_, document.hasFocus(), !!window.gotFocus]), 100))';
      assert.deepEqual(await tab.evaluate(`field.focus(), ${afterTimer}`), [0, false, false]);
    });

    test('answers yes to confirm, and mislabels console levels', async () => {
      assert.equal(await tab.evaluate('console.error("bad"), confirm("Delete?")'), true);
      const records = await execute('getConsoleLogs', tab.id);
      assert.equal(records.find(record => record.message.startsWith('bad')).type, 'debug');
    });

    test('denies input through DevTools', async () => {
      const sent = execute('sendCDPCommand', 'Input.insertText', { text: 'x' }, tab.id);
      await assert.rejects(sent, /'Input.insertText' is not allowed/);
    });

    test('hides an owned tab from everyone else', async () => {
      const { browserId } = await execute('newTab');
      assert.ok(!(await execute('listTabs')).tabs.includes(browserId));
      await assert.rejects(execute('getURL', browserId), /Browser view not found/);
      assert.equal(
        await execute('getURL', browserId, { ownerAgentId: 'agent-chat' }),
        'about:blank',
      );
    });

    test('turns a popup into a tab that its opener cannot reach', async () => {
      assert.equal(await tab.evaluate('open("/other")'), null);
      await until('the new tab', async () => (await execute('listTabs')).tabs.length === 2);
    });
  },
  { hosts: ['cursor', 'cursor-hidden'] },
);
