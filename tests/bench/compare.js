// The comparison. Tools take turns within each round, so that the machine's moods fall on all alike.
// BENCH_TOOLS=chromium,cursor,ab,pw narrows the tools, and BENCH_ROUNDS sets the number of rounds.

import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { browsersOf } from '../standalone/support.js';
import { resourcesOf } from '../support/processes.js';
import { CONTESTANTS } from './contestants.js';
import { startReactApp } from './fixtures.js';
import { PAGES, midSizedPages, servePages } from './pages.js';
import { median } from './stopwatch.js';
import { EVERY_COMMAND, HEADLINE } from './work.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 15);
/** A model thinks between calls. This also keeps one tool's after-work out of the next one's time. */
const BETWEEN_TURNS_MS = 60;

const filters = process.argv.slice(2);
const isWanted = name => !filters.length || filters.some(filter => name.includes(filter));
const site = await servePages();
const tools = [];
let reactApp;

const figure = value => (value < 20 ? value.toFixed(1) : Math.round(value).toLocaleString('en'));
const printRow = cells => console.log(`| ${cells.join(' | ')} |`);

function printHead(title, cells) {
  console.log(`\n${title}\n`);
  printRow(cells);
  console.log(`|${'---|'.repeat(cells.length)}`);
}

async function play(tool, script, page, round) {
  const filled = script
    .replaceAll('{page}', page === 'react' ? reactApp.url : site.url(PAGES[page]))
    .replaceAll('{n}', round)
    .replaceAll('{folder}', tool.folder);
  const calls = filled.split(';').map(call => call.match(/'[^']*'|\S+/g));
  const total = { ms: 0, output: '', calls: calls.length };
  for (const words of calls) {
    const { ms, output } = await tool.run(words.map(word => word.replace(/^'|'$/g, '')));
    total.ms += ms;
    total.output += output;
  }
  return total;
}

async function load(tool, page) {
  const script = { ours: 'open {page}', ab: 'open {page}; snapshot --delta', pw: 'goto {page}' };
  await play(tool, script[tool.dialect], page, 0);
}

/** Resolves with each tool's median time, and the output and host calls of its last round. */
async function measure(work) {
  const fits = tool => work[tool.dialect] && !(work.standalone && tool.name.startsWith('cursor'));
  const results = new Map(tools.filter(fits).map(tool => [tool, { times: [] }]));
  if (work.page === 'react') reactApp ??= await startReactApp(site.url(''));
  for (const tool of results.keys()) await load(tool, work.page);
  let turn = 0;
  // The first round warms up.
  for (let round = 0; round <= Math.min(work.rounds ?? ROUNDS, ROUNDS); round++) {
    for (const [tool, result] of results) {
      const run = script => script && play(tool, script, work.page, turn);
      turn++;
      await run(work.before?.[tool.dialect]);
      await pause(BETWEEN_TURNS_MS);
      tool.host?.window?.calls.splice(0);
      const { ms, output, calls } = await run(work[tool.dialect]);
      if (!output.includes(work.shows ?? '')) throw new Error(`${tool.name} showed:\n${output}`);
      if (round) result.times.push(ms);
      Object.assign(result, { output, calls, hostCalls: tool.host?.window?.calls.length });
      await run(work.after?.[tool.dialect]);
    }
  }
  return new Map([...results].map(([tool, it]) => [tool.name, { ...it, ms: median(it.times) }]));
}

async function table(title, works) {
  const names = tools.map(tool => tool.name);
  const more = ['ratio', 'tokens, ours / theirs', 'calls, ours / theirs', 'Cursor host calls'];
  printHead(title, ['Work', ...names, ...more]);
  for (const work of works.filter(({ name }) => isWanted(name))) {
    const results = await measure(work);
    const [ours, theirs] = [results.get('chromium CLI'), results.get('agent-browser')];
    const both = show => [ours, theirs].map(it => (it ? show(it) : '-')).join(' / ');
    printRow([
      work.name,
      ...names.map(name => (results.has(name) ? figure(results.get(name).ms) : '-')),
      ours && theirs ? `${(theirs.ms / ours.ms).toFixed(1)}x` : '-',
      both(it => countTokens(it.output).toLocaleString('en')),
      both(it => it.calls),
      results.get('cursor CLI')?.hostCalls ?? '-',
    ]);
  }
}

/** From the page's own clock when the text appears, to the end of the waiting process. */
async function waitLatency(tool, round) {
  const show = `notes.textContent = 'Ready ${round}'; window.shownAt = performance.timeOrigin + performance.now()`;
  await tool.run(['eval', `void setTimeout(() => { ${show} }, ${300 + round * 7})`]);
  const { endedAt } = await tool.run(['wait', '--text', `Ready ${round}`]);
  return endedAt - Number((await tool.run(['eval', 'shownAt'])).output);
}

/** From the death of a standalone browser to the end of the process that was waiting on it. */
async function faultLatency(tool) {
  await load(tool, 'small');
  const waiting = tool.host.run('wait', '--text', 'Never shown');
  await pause(300);
  const [browser] = browsersOf(tool.host.machine, 'test');
  const from = performance.now();
  process.kill(browser.pid, 'SIGKILL');
  if ((await waiting).code !== 5) throw new Error('the wait did not report the fault');
  return performance.now() - from;
}

const bridgeMemory = host =>
  resourcesOf(Object.values(host.machine.registry())[0].pid).residentKb / 1024;

async function footprint() {
  printHead('Waiting and size', ['Measure', ...tools.map(tool => tool.name)]);
  const row = async (name, page, measureOne) => {
    const cells = [];
    for (const tool of tools) {
      await load(tool, page);
      const value = await measureOne(tool);
      cells.push(value ? figure(value) : '-');
    }
    printRow([name, ...cells]);
  };
  const megabytes = tool =>
    tool.dialect !== 'pw' && tool.program && fs.statSync(tool.program[0]).size / 1e6;
  await row('condition true to `wait` returning, ms', 'form', async tool => {
    const times = [];
    while (tool.dialect !== 'pw' && times.length < ROUNDS)
      times.push(await waitLatency(tool, times.length));
    return median(times);
  });
  await row('browser killed to the call failing, ms', 'small', async tool => {
    const times = [];
    while (tool.name === 'chromium CLI' && times.length < 5) times.push(await faultLatency(tool));
    return median(times);
  });
  await row('binary, MB', 'small', megabytes);
  await row('idle bridge, MB', 'small', tool => tool.host && bridgeMemory(tool.host));
  for (const [page, name] of [
    ['medium', 'title'],
    ['large', 'full snapshot, large'],
  ]) {
    const work = HEADLINE.find(row => row.name === name);
    await row(`peak memory of ${name}, MB`, page, tool =>
      tool.peakMemory?.(work[tool.dialect].split(' ')),
    );
  }
}

/** A page's share of prose decides its ratio, so one page says little. */
async function tokenSpread() {
  const work = HEADLINE.find(row => row.name === 'full snapshot, medium');
  const pair = ['chromium CLI', 'agent-browser'].map(name => tools.find(it => it.name === name));
  if (!pair.every(Boolean)) return;
  const totals = [0, 0];
  const ratios = [];
  for (const page of midSizedPages()) {
    const counts = [];
    for (const [side, tool] of pair.entries()) {
      await tool.run(['open', site.url(page)]);
      counts.push(countTokens((await tool.run(work[tool.dialect].split(' '))).output));
      totals[side] += counts[side];
    }
    ratios.push(counts[0] / counts[1]);
  }
  const spread = [median(ratios), Math.min(...ratios), Math.max(...ratios)];
  printHead('Tokens of full snapshots, 600 to 800 elements', [
    ...['Pages', 'ours', 'agent-browser'],
    ...['ratio', 'median', 'best', 'worst', 'pages at half or less'],
  ]);
  printRow([
    ratios.length,
    ...totals.map(figure),
    ...[totals[0] / totals[1], ...spread].map(ratio => ratio.toFixed(2)),
    ratios.filter(ratio => ratio <= 0.5).length,
  ]);
}

try {
  for (const name of process.env.BENCH_TOOLS?.split(',') ?? Object.keys(CONTESTANTS)) {
    tools.push(...[await CONTESTANTS[name]()].flat());
  }
  for (const page of ['small', 'medium', 'large', 'huge']) {
    await load(tools[0], page);
    const { output } = await tools[0].run(['eval', "document.querySelectorAll('*').length"]);
    const text = (await tools[0].run(['eval', 'document.body.innerText'])).output;
    const tokens = countTokens(text.replace(/\s+/g, ' '));
    console.log(`${page}: ${PAGES[page]}, ${output.trim()} elements, ${tokens} tokens of text`);
  }
  if (isWanted('size')) await footprint();
  if (isWanted('tokens')) await tokenSpread();
  await table('Headline work: median milliseconds', HEADLINE);
  await table('Every other command: median milliseconds', EVERY_COMMAND);
} finally {
  for (const tool of tools.reverse()) await tool.stop();
  await reactApp?.remove();
  site.stop();
}
