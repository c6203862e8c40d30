// The product on the other side of each unknown. The other suites run on the likeliest side.

import assert from 'node:assert/strict';
import net from 'node:net';
import { once } from 'node:events';
import { after, before, test } from 'node:test';
import { DEFAULT_BEHAVIOUR } from '../support/cursor/behaviour.js';
import { Host } from '../support/hosts.js';
import { never, until } from '../support/wait.js';
import { signIn } from './sign-in.js';

const NO_CDP = ['sendCDPCommand'];
const NO_WORLD = [...NO_CDP, 'executeJavaScriptInIsolatedWorld'];
const NO_POLICY = ['ensureNavigationAllowed', 'ensurePageOriginAllowed'];
const STRICT = { 'content-security-policy': "script-src 'none'; require-trusted-types-for 'script'" };

const host = new Host('cursor');
before(() => host.start());
after(() => host.stop());

/** As if Cursor had been updated to a build that behaves so: a new bridge, and no tabs. */
async function updateCursor(behaviour) {
  const { window, cursor } = host;
  Object.assign(cursor.behaviour, DEFAULT_BEHAVIOUR, behaviour);
  window.intercept = undefined;
  for (const tab of window.tabs.values()) await window.closeTab(tab);
  const { pid } = window.bridge;
  window.runCommand('cursorBrowserCli.restart');
  await window.ready(pid);
  window.calls = [];
}

/** An address on which nothing listens. */
async function deadServer() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  await once(server.close(), 'close');
  return url;
}

/** Unknowns that do not bear on one another share a row. */
const BUILDS = {
  'navigate rejects, returns early and applies the policy': {
    failedLoad: 'rejects',
    waitsWithoutLoad: false,
    navigateChecksPolicy: true,
    allowlist: ['http://127.0.0.1:*'],
    configuresDialogs: true,
  },
  'more DevTools methods are denied': {
    alsoDenied: ['Emulation', 'Page.startScreencast', 'Page.addScriptToEvaluateOnNewDocument'],
  },
  'scripts through DevTools are denied': { alsoDenied: ['Runtime'] },
  'no DevTools; cut-off scripts reject; errors carry their message': {
    missingCommands: NO_CDP,
    interruptedScript: 'rejects',
    scriptWhileLoading: 'runs',
    scriptErrors: 'message',
    shiftedConsoleLabels: false,
    consoleLevelField: 'method',
    navigationClearsLogs: false,
  },
  'no DevTools; scripts are lost while loading; failures are silent': {
    missingCommands: NO_CDP,
    interruptedScript: 'silent',
    scriptWhileLoading: 'lost',
    scriptErrors: 'silent',
  },
  'no DevTools, no isolated world and no policy': { missingCommands: [...NO_WORLD, ...NO_POLICY] },
};

for (const [index, [name, behaviour]] of Object.entries(BUILDS).entries()) {
  test(name, async () => {
    await updateCursor(behaviour);
    await signIn(host, host.site, `user${index}`, STRICT);
    assert.equal((await host.error('open', await deadServer())).code, 'navigation_failed');

    const url = host.site.page('/ask', `<button onclick="console.error('asked'), document.title = confirm('Sure?')">Ask</button>`);
    await host.ok('open', url);
    await host.ok('open', `${url}#part`);
    assert.match(await host.ok('click', 'button'), /Sure\?/);
    assert.equal(await host.ok('title'), 'false\n');
    assert.match(await host.ok('errors'), /asked/);
    assert.match((await host.error('eval', 'null.x')).message, /TypeError/);
  });
}

test('a denied method is tried once', async () => {
  await updateCursor({ alsoDenied: ['Emulation'] });
  await host.open('<p>Hello');
  for (const width of [400, 500]) {
    assert.equal((await host.error('resize', width, 600)).code, 'unsupported');
  }
  const tried = host.window.calls.filter(call => call.args[0] === 'Emulation.setDeviceMetricsOverride');
  assert.equal(tried.length, 1);
});

test('where main-world scripts go through eval, a strict page still works', async () => {
  await updateCursor({ missingCommands: NO_CDP, scriptsUseEval: true });
  await signIn(host, host.site, 'strict', STRICT);
});

test('where that is the only way in, the error names the page’s policy', async () => {
  await updateCursor({ missingCommands: NO_WORLD, scriptsUseEval: true });
  const { message } = await host.error('open', host.site.page('/strict', '<p>Strict', STRICT));
  assert.match(message, /Content Security Policy/);
});

test('a full-page picture is whole or says that it is not', async () => {
  for (const capturesFullPage of [true, false]) {
    await updateCursor({ missingCommands: NO_CDP, capturesFullPage });
    await host.open('<div style="height: 3000px">Tall</div>');
    const { stdout, stderr } = await host.run('screenshot', '--full-page');
    assert.equal(/viewport/.test(stdout + stderr), !capturesFullPage, stdout + stderr);
  }
});

test('a covered window that never paints is named as the cause', async () => {
  await updateCursor({ missingCommands: NO_CDP, hidden: true });
  await host.open('<button onclick="this.textContent = `Done`">Go</button>');
  assert.match(await host.ok('click', 'button'), /Done/);
  host.window.intercept = (call, proceed) => (call.name === 'takeScreenshot' ? never() : proceed());
  const error = await host.error('screenshot', '--timeout', 500);
  assert.match(`${error.message} ${error.next}`, /visible/);
});

test('DevTools state that Cursor drops is set up again', async () => {
  await updateCursor({ hidden: true });
  await host.open('<button onclick="requestAnimationFrame(() => (this.textContent = `Drawn`))">Go</button>');
  await host.window.tab.dropDevtoolsState();
  await host.ok('click', 'button');
  await host.ok('wait', '--text', 'Drawn');
  await host.open('<script>console.error("early")</script>');
  assert.match(await host.ok('errors'), /early/);
});

test('a page that refuses to unload is a failed navigation', async () => {
  await updateCursor({ beforeUnloadStays: true });
  await host.open('<title>Draft</title><button onclick="onbeforeunload = () => true">Edit</button>');
  await host.ok('click', 'button');
  const { exit } = await host.error('open', host.site.page('/next', 'Next'), '--timeout', 1500);
  assert.ok([3, 6].includes(exit));
  assert.equal(await host.ok('title'), 'Draft\n');
});

test('a new tab is not used before it answers', async () => {
  await updateCursor({});
  let refusals = 3;
  host.window.intercept = (call, proceed) => {
    const needsPage = ['executeJavaScript', 'sendCDPCommand', 'navigate'].includes(call.name);
    if (needsPage && refusals-- > 0) throw new Error('The WebView must be attached to the DOM');
    return proceed();
  };
  assert.match(await host.open('<h1>Attached</h1>'), /Attached/);
});

test('commands that appear only after the extension has started are found', async () => {
  await updateCursor({ missingCommands: ['listTabs', ...NO_CDP] });
  const { code, message } = await host.error('tabs');
  assert.equal(code, 'unsupported');
  assert.match(message, /no cursor.browserView.listTabs command/);
  host.cursor.behaviour.missingCommands = [];
  await until('DevTools', async () => (await host.json('probe')).capabilities.devtools);
});
