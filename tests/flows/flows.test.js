// Batches, site flows and `run` share their browsers. What cannot differ by host runs on one.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { serveJev } from './jev.js';
import { testRunRules, testRunning } from './run.js';
import { COUNTER, MAPPED_NAMES, ONCE, asked, person } from './sites.js';
import { installExample, testStepRules, testSteps } from './steps.js';

function testFrames(host) {
  test('a batch reports what it did in a frame of another origin, and around it', async () => {
    host.site.page('/framed', '<label>Card <input></label>');
    await host.open(`${COUNTER}<iframe src="${host.site.url('/framed', 'pay.example')}"></iframe>`);
    const text = await host.ok('batch', 'click Add', 'fill Card 4242', 'click Add');
    assert.match(text, /\n2\. filled.*\n.*"Card".*: 4242\n3\. clicked.*\n.*status: 2/);
  });
}

function testConsent(host) {
  const twoSites = () => {
    host.site.page('/bank', COUNTER);
    const next = host.site.url('/bank', 'bank.example');
    host.site.page('/store', `${COUNTER}<a href="${next}">Bank</a>`);
    return [host.site.url('/store', 'shop.example'), next];
  };

  test('each step of a batch needs the consent of the site that it acts on', async () => {
    person(host, ONCE);
    const steps = [`open ${twoSites()[0]}`, 'click Add', 'click Bank', 'title', 'click Add'];
    const { exit, message } = await host.error('batch', ...steps);
    assert.equal(exit, 7);
    assert.match(message, /^step 5.*bank\.example.*\nsteps 1-4 ran$/);
    assert.deepEqual(asked(host), ['shop.example', 'bank.example']);
  });

  test('so does each step of a run, before the page is sent', async () => {
    person(host, ONCE);
    const [shop, bank] = twoSites();
    const requests = serveJev(host, ['Click Add', 'Click Bank', 'Click Add']);
    const error = await host.error('run', 'Go', '--url', shop, '--origin', shop, '--origin', bank);
    assert.deepEqual([error.code, requests.length], ['permission_denied', 2]);
    assert.deepEqual(asked(host), ['shop.example', 'bank.example']);
  });
}

function testTools(host) {
  test('all four are MCP tools, with only the variables that were set aside', async t => {
    const start = env => {
      const server = host.with({ env }).spawn('mcp');
      t.after(() => server.stdin.end());
      const lines = createInterface(server.stdout);
      const ask = async (method, params) => {
        server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
        return JSON.parse((await once(lines, 'line'))[0]).result;
      };
      const ready = ask('initialize', { protocolVersion: '2025-06-18', capabilities: {} });
      return (name, args) =>
        ready.then(() => ask('tools/call', { name: `browser_${name}`, arguments: args }));
    };
    const signIn = { file: installExample(host), flow: 'sign-in', args: ['Ada'] };
    const refused = await start({ TRACKER_PASSWORD: 'hunter22' })('site', signIn);
    assert.match(refused.content[0].text, /set CURSOR_BROWSER_ENV_TRACKER_PASSWORD/);

    const call = start({ CURSOR_BROWSER_ENV_TRACKER_PASSWORD: 'hunter22' });
    assert.match((await call('site', signIn)).content[0].text, /Signed in as Ada/);
    const kinds = ({ content }) => content.map(block => block.type);
    assert.deepEqual(kinds(await call('batch', { steps: ['title', 'screenshot'] })), [
      'text',
      'image',
    ]);
    serveJev(host, ['DONE']);
    assert.deepEqual(kinds(await call('run', { goal: 'Look' })), ['text', 'image']);
    person(host);
    const widened = await call('permissions', { action: 'allow-site', value: 'shop.example' });
    assert.match(widened.content[0].text, /permission_denied/);
    assert.deepEqual(asked(host), ['shop.example']);
  });
}

onEveryHost(
  'flows',
  host => {
    testSteps(host);
    testRunning(host);
    if (host.name === 'chromium') testFrames(host);
    if (host.name !== 'cursor') return;
    for (const declare of [testStepRules, testRunRules, testConsent, testTools]) declare(host);
  },
  { chromiumFlags: MAPPED_NAMES },
);
