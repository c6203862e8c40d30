// How much the recorder slows a page's load. Each round loads a page three times: without the
// recorder, with it, and without it again as a control, which shows what noise alone comes to.
//
//   cargo build && npm ci --prefix tests/debug && node tests/bench/recorder.js [seconds a page] [page]

import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { DevServer } from '../debug/dev-server.js';
import { Chromium } from '../support/chromium.js';
import { BINARY, Machine } from '../support/machine.js';
import { Site } from '../support/site.js';
import { median } from './stopwatch.js';

const SECONDS = Number(process.argv[2] ?? 360);
const WANTED = process.argv[3] ?? '';
const WARM_UP = 2;
const RENDERER_START_MS = 100;
/** Each side follows each other side equally often, as a load pays for the garbage of the last. */
const ORDERS = ['012', '120', '201', '102', '021', '210'];

/** `shown` yields its time once the page is idle, so that no load overlaps the next. */
const STOPWATCH = `{
  const idle = requestIdleCallback.bind(window);
  window.shown = new Promise(resolve => {
    const observer = new MutationObserver(check);
    function check() {
      if (document.readyState !== 'complete' || !document.querySelector('h1')) return;
      observer.disconnect();
      // Whether the browser has laid the page out by now is chance, and would be most of the noise.
      document.documentElement.getBoundingClientRect();
      const time = performance.now();
      idle(() => resolve(time));
    }
    observer.observe(document, { childList: true, subtree: true });
    addEventListener('load', check);
  });
}`;

/** The newest recorder that `link.rs` has linked. */
function linkedRecorder() {
  const builds = path.join(path.dirname(BINARY), 'build');
  const files = fs.readdirSync(builds).map(build => path.join(builds, build, 'out/recorder.js'));
  const byAge = (a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs;
  return fs.readFileSync(files.filter(fs.existsSync).sort(byAge)[0], 'utf8');
}

async function openTab(chromium) {
  const { targetId } = await chromium.browser.send('Target.createTarget', { url: 'about:blank' });
  const tab = await chromium.attach(targetId);
  await tab.send('Page.enable');
  await tab.send('Performance.enable', { timeDomain: 'threadTicks' });
  await tab.send('Emulation.setFocusEmulationEnabled', { enabled: true });
  return Object.assign(tab, { targetId });
}

async function timeLoad(tab, url, script) {
  const source = `${script};${STOPWATCH}`;
  const added = await tab.send('Page.addScriptToEvaluateOnNewDocument', { source });
  await Promise.all([once(tab, 'Page.loadEventFired'), tab.send('Page.navigate', { url })]);
  const { result } = await tab.send('Runtime.evaluate', {
    expression: 'shown',
    awaitPromise: true,
  });
  // Chromium counts from the start of each document.
  const { metrics } = await tab.send('Performance.getMetrics');
  await tab.send('Page.removeScriptToEvaluateOnNewDocument', added);
  const thread = 1000 * metrics.find(({ name }) => name === 'ThreadTime').value;
  return { 'until shown': result.value, 'main thread until idle': thread };
}

/** The median, and the ranks around it that hold the true one 95 times in 100. */
function medianWithInterval(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const outside = Math.max(0, Math.floor(values.length / 2 - 0.98 * Math.sqrt(values.length)) - 1);
  return [median(sorted), sorted[outside], sorted.at(-1 - outside)];
}

/** A new tab has a renderer of its own, which has yet to compile the recorder and the page. */
async function timeFirstLoad(chromium, url, script) {
  const tab = await openTab(chromium);
  await pause(RENDERER_START_MS);
  const times = await timeLoad(tab, url, script);
  await chromium.browser.send('Target.closeTarget', { targetId: tab.targetId });
  return times;
}

/** `load(script)` resolves with the times of one load. */
async function compare(recorder, name, load) {
  if (!name.includes(WANTED)) return;
  const scripts = ['', recorder, ''];
  const loadRound = async order => {
    const round = [];
    for (const side of order) round[side] = await load(scripts[side]);
    return round;
  };
  for (const order of ORDERS.slice(0, WARM_UP)) await loadRound(order);
  const rounds = [];
  for (const end = Date.now() + SECONDS * 1000; Date.now() < end;) {
    rounds.push(await loadRound(ORDERS[rounds.length % ORDERS.length]));
  }
  console.log(`${name}, ${rounds.length} rounds`);
  for (const measure of Object.keys(rounds[0][0])) {
    const times = rounds.map(round => round.map(load => load[measure]));
    const usual = median(times.flatMap(([plain, , control]) => [plain, control]));
    const share = differences => {
      const [added, ...interval] = medianWithInterval(differences);
      const percent = ms => ((100 * ms) / usual).toFixed(1);
      return `${added.toFixed(1)} ms, ${percent(added)}% (${interval.map(percent).join(' to ')})`;
    };
    const recorded = share(times.map(([plain, withIt, control]) => withIt - (plain + control) / 2));
    const noise = share(times.map(([plain, , control]) => control - plain));
    console.log(`  ${measure}: ${usual.toFixed(1)} ms; recorder ${recorded}; control ${noise}`);
  }
}

function servePages(site) {
  const row = '<tr><td><a href="#">Item</a><td>Some text about it<td><button>Edit</button>';
  site.route('/api/row', (_, response) => {
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"name":"Item"}');
  });
  return {
    'a table of 12,000 elements': site.page(
      '/table',
      // Laid out once, since it is chance how often the browser would stop parsing to do so.
      `<body hidden><h1>Items</h1><table>${row.repeat(2000)}</table>
      <script>document.body.hidden = false</script>`,
    ),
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
  console.log(`the recorder is ${recorder.length} bytes; medians, with 95% intervals in brackets`);
  const tab = await openTab(chromium);
  for (const [name, url] of Object.entries(servePages(site))) {
    await compare(recorder, name, script => timeLoad(tab, url, script));
  }
  for (const [name, app] of [
    ['React on Vite', 'react'],
    ['Next.js', 'next'],
  ]) {
    const server = new DevServer(app);
    try {
      await server.start(site.url(''));
      await compare(recorder, name, script => timeLoad(tab, server.url, script));
      if (app !== 'react') continue;
      const first = script => timeFirstLoad(chromium, server.url, script);
      await compare(recorder, `${name}, in a new renderer`, first);
    } finally {
      await server.remove();
    }
  }
} finally {
  await chromium.stop();
  site.stop();
  await machine.remove();
}
