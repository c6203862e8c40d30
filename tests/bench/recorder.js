// How much the recorder slows a page's load. It loads each page in turns with and without the
// recorder, and compares the medians of the time until the page shows its content. It also gives the
// processor time of the page's main thread, which a busy machine disturbs less.
//
//   cargo build && npm ci --prefix tests/debug && node tests/bench/recorder.js [rounds]

import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { DevServer } from '../debug/dev-server.js';
import { Chromium } from '../support/chromium.js';
import { BINARY, Machine } from '../support/machine.js';
import { Site } from '../support/site.js';

const ROUNDS = Number(process.argv[2] ?? 60);
const WARM_UP = 3;

/** Runs in both tabs, so that each does the same but for the recorder. */
const STOPWATCH = `window.shown = new Promise(resolve => {
  const observer = new MutationObserver(check);
  function check() {
    if (document.readyState !== 'complete' || !document.querySelector('h1')) return;
    observer.disconnect();
    resolve(performance.now());
  }
  observer.observe(document, { childList: true, subtree: true });
  addEventListener('load', check);
})`;

/** The newest recorder that `link.rs` has linked. */
function linkedRecorder() {
  const builds = path.join(path.dirname(BINARY), 'build');
  const files = fs.readdirSync(builds).map(build => path.join(builds, build, 'out/recorder.js'));
  const byAge = (a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs;
  return fs.readFileSync(files.filter(fs.existsSync).sort(byAge)[0], 'utf8');
}

async function openTab(chromium, scripts) {
  const { browserContextId } = await chromium.browser.send('Target.createBrowserContext');
  const target = { url: 'about:blank', browserContextId };
  const tab = await chromium.attach(
    (await chromium.browser.send('Target.createTarget', target)).targetId,
  );
  await tab.send('Page.enable');
  await tab.send('Performance.enable', { timeDomain: 'threadTicks' });
  await tab.send('Emulation.setFocusEmulationEnabled', { enabled: true });
  for (const source of scripts) await tab.send('Page.addScriptToEvaluateOnNewDocument', { source });
  return tab;
}

/** Chromium counts from the start of each document. */
async function threadMs(tab) {
  const { metrics } = await tab.send('Performance.getMetrics');
  return 1000 * metrics.find(({ name }) => name === 'ThreadTime').value;
}

async function timeLoad(tab, url) {
  await Promise.all([once(tab, 'Page.loadEventFired'), tab.send('Page.navigate', { url })]);
  const { result } = await tab.send('Runtime.evaluate', {
    expression: 'shown',
    awaitPromise: true,
  });
  return { load: result.value, processor: await threadMs(tab) };
}

const median = values => values.toSorted((a, b) => a - b)[values.length >> 1];

async function compare(tabs, name, url) {
  const times = [[], []];
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const side of round % 2 ? [0, 1] : [1, 0]) {
      const time = await timeLoad(tabs[side], url);
      if (round >= 0) times[side].push(time);
    }
  }
  console.log(name);
  for (const measure of ['load', 'processor']) {
    const [plain, recorded] = times.map(side => median(side.map(time => time[measure])));
    const share = ((recorded / plain - 1) * 100).toFixed(1);
    console.log(
      `  ${measure}: ${plain.toFixed(1)} ms, recorded ${recorded.toFixed(1)} ms (${share}%)`,
    );
  }
}

function servePages(site) {
  const row = '<tr><td><a href="#">Item</a><td>Some text about it<td><button>Edit</button>';
  site.route('/api/row', (_, response) => {
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"name":"Item"}');
  });
  return {
    'a table of 12,000 elements': site.page('/table', `<h1>Items</h1><table>${row.repeat(2000)}`),
    '30 requests, 200 timers and 200 log lines': site.page(
      '/busy',
      `<script type=module>
        const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
        times(200, i => setTimeout(() => console.log('step', { i })));
        await Promise.all(times(30, i => fetch('/api/row?' + i).then(response => response.json())));
        document.body.innerHTML = '<h1>Items</h1><table>${row.repeat(200)}';
      </script><body>`,
    ),
  };
}

const machine = new Machine();
const site = await new Site().start();
const chromium = new Chromium(machine);
try {
  const recorder = linkedRecorder();
  console.log(`the recorder is ${recorder.length} bytes; medians of ${ROUNDS} loads`);
  const tabs = [
    await openTab(chromium, [STOPWATCH]),
    await openTab(chromium, [recorder, STOPWATCH]),
  ];
  for (const [name, url] of Object.entries(servePages(site))) await compare(tabs, name, url);
  for (const [name, app] of [
    ['React on Vite', 'react'],
    ['Next.js', 'next'],
  ]) {
    const server = new DevServer(app);
    try {
      await server.start(site.url(''));
      await compare(tabs, name, server.url);
    } finally {
      await server.remove();
    }
  }
} finally {
  await chromium.stop();
  site.stop();
  await machine.remove();
}
