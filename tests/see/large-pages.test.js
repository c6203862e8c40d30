// Real pages beside Chromium's own accessibility tree, and pages at the limits.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { compareWithChromium } from './accessibility.js';
import { refIn } from './helpers.js';
import { serveRealPages } from './pages.js';

// The engine is the same on every host, and only this one lends a test its DevTools.
onEveryHost('large pages', declare, { hosts: ['cursor'] });

function declare(host) {
  test("real pages' controls and text are all there, as Chromium names them", async context => {
    const [missing, lost] = [[], []];
    let total = 0;
    for (const url of serveRealPages(host.site)) {
      await host.ok('open', url);
      const found = await compareWithChromium(host);
      total += found.controls;
      missing.push(...found.missing);
      lost.push(...found.lostText);
    }
    context.diagnostic(`${total - missing.length} of ${total} named controls`);
    assert.ok(total > 1000, `only ${total} controls`);
    assert.ok(missing.length <= total * 0.002, `missing:\n${missing.join('\n')}`);
    assert.deepEqual(lost, []);
  });

  test('every way to name a control gives the name that Chromium gives', async () => {
    await host.open(fs.readFileSync(new URL('names.html', import.meta.url), 'utf8'));
    const { controls, missing, lines } = await compareWithChromium(host);
    assert.ok(controls > 50, `only ${controls} controls`);
    assert.deepEqual(
      missing,
      [],
      `${missing.join('\n')}\nis not among\n${lines.map(line => line.name).join(' | ')}`,
    );
  });

  test('a snapshot says that it is partial past the limit on nesting', async () => {
    await host.open(`<button>Top</button><div id="root"></div><button>After</button><script>
      let parent = root;
      for (let depth = 0; depth < 900; depth++) parent = parent.appendChild(document.createElement('div'));
      parent.append('Bottom');</script>`);
    assert.match(
      await host.ok('snapshot'),
      /\[partial: .* 600 elements deep.*\n.*"Top".*\n.*"After".*\n$/,
    );
  });

  test('and past the limit on elements', async () => {
    await host.open(`<button>Top</button><div id="root"></div><button>After</button><script>
      root.innerHTML = ('<p>' + '<i hidden></i>'.repeat(999)).repeat(251);</script>`);
    const snapshot = await host.ok('snapshot', '--timeout', '60000');
    assert.match(snapshot, /\[partial: .* 250,000 elements.*\n.*"Top".*\n$/);
  });

  test('refs, changes and --diff keep no removed element alive', async () => {
    const opened = await host.open(
      '<ul><li>Ada <button onclick="this.parentNode.remove()">Go</button><li>Bob</ul>',
    );
    const { tab } = host.window;
    await tab.evaluate("window.row = new WeakRef(document.querySelector('li')), 0");
    await host.ok('click', refIn(opened, 'Go'));
    await host.ok('click', 'Bob');
    await tab.devtools('HeapProfiler.collectGarbage');
    assert.equal(await tab.evaluate('row.deref() === undefined'), true);
    assert.match(
      (await host.error('click', refIn(opened, 'Go'))).message,
      /"Go" in the row "Ada".*gone/,
    );
  });
}
