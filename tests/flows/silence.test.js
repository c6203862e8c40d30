// In a file of its own, so that its half minute of waiting passes beside other tests.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { ALWAYS, COUNTER, MAPPED_NAMES, ONCE } from './sites.js';

onEveryHost(
  'a person who takes their time',
  host => {
    test('silence times out, a later answer counts, and the target keeps its time', async () => {
      let reveal;
      host.site.route('/reveal', (_, response) => (reveal = () => response.end()));
      const late = `<button hidden id=late>Late</button>
        <script>fetch('/reveal').then(() => (late.hidden = false))</script>`;
      host.site.page('/', COUNTER);
      host.site.page('/late', late);
      const open = (path, name) => host.json('open', host.site.url(path, name), '--new-tab');
      const [shop, bank] = [await open('/', 'shop.example'), await open('/late', 'bank.example')];

      const silent = host.error('click', 'Add', '--tab', shop.tab);
      const first = await host.window.nextPrompt();
      // This one is answered long after the three seconds that its target gets.
      await host.ok('wait', 15_000);
      const patient = host.run('click', 'Late', '--tab', bank.tab);
      const error = await silent;
      assert.deepEqual([error.exit, error.code, error.retryable], [7, 'permission_timeout', true]);

      first.answer(ALWAYS);
      (await host.window.nextPrompt()).answer(ONCE);
      await host.ok('click', 'Add', '--tab', shop.tab);
      reveal();
      assert.equal((await patient).code, 0);
      assert.equal(host.window.prompts.length, 2);
    });
  },
  { hosts: ['cursor'], chromiumFlags: MAPPED_NAMES },
);
