// The recovery figures of docs/benchmarks.md, on the simulated Cursor. Linux only. On a quiet machine:
//   cargo build --release && TEST_BINARY=target/release/cursor-browser node tests/bench/recovery.js

import { actWhileKilling, sendCommands, startWindows } from '../recovery/loads.js';
import { SimulatedCursor } from '../support/cursor/index.js';
import { Site } from '../support/site.js';

const KILLS = 20;
const site = await new Site().start();

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

async function windowWithPage(cursor) {
  const window = await cursor.openWindow('project');
  await window.shell.ok('open', site.page('/page', '<title>Page</title><button>Go</button>'));
  return window;
}

const MEASURES = {
  '32 windows at once': async cursor =>
    `all registered in ${await milliseconds(() => startWindows(cursor, 32))} ms`,

  async '`kill -9` to the end of the next click'(cursor) {
    const window = await windowWithPage(cursor);
    const times = [];
    // In a row, so that the later ones find the backoff at its longest.
    while (times.length < KILLS) {
      await window.ready();
      times.push(
        await milliseconds(() => window.killBridge() && window.shell.ok('click', 'button')),
      );
    }
    const first = times[0];
    times.sort((a, b) => a - b);
    return `first ${first} ms; ${KILLS} in a row: median ${times[KILLS / 2]} ms, worst ${times.at(-1)} ms`;
  },

  async 'A stopped bridge is replaced'(cursor) {
    const window = await windowWithPage(cursor);
    return `${await milliseconds(() => window.ready(window.killBridge('SIGSTOP').pid))} ms`;
  },

  async '`ensure` when all is well'(cursor) {
    const window = await windowWithPage(cursor);
    return `${await milliseconds(() => window.shell.ok('ensure'))} ms`;
  },

  async '8 agents, 1,000 actions, 4 windows'(cursor) {
    const size = { agents: 8, actions: 1000, windows: 4 };
    const { actions, kills } = await actWhileKilling(cursor, site, size);
    return `${kills} kills, ${actions.filter(action => action.error).length} reported errors`;
  },

  async '10,000 commands'(cursor) {
    const { early, end } = await sendCommands(await cursor.openWindow('project'), site, 10_000);
    const change = field => `${field} ${early[field]} then ${end[field]}`;
    return `peak ${(end.peakKb / 1000).toFixed(1)} MB; ${change('threads')}; ${change('descriptors')}`;
  },
};

console.log('| Measure | Result |\n| --- | --- |');
for (const [name, measure] of Object.entries(MEASURES)) {
  const cursor = new SimulatedCursor();
  try {
    console.log(`| ${name} | ${await measure(await cursor.setUp())} |`);
  } finally {
    await cursor.stop();
  }
}
site.stop();
