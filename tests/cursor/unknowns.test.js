// The product on the other side of each unknown. The other suites run on the likeliest side.

import assert from 'node:assert/strict';
import { inOwnWindows } from '../support/cursor/scenes.js';
import { never } from '../support/wait.js';
import { signIn } from './sign-in.js';

const NO_CDP = ['sendCDPCommand'];
const NO_WORLD = [...NO_CDP, 'executeJavaScriptInIsolatedWorld'];
const NO_POLICY = ['ensureNavigationAllowed', 'ensurePageOriginAllowed'];
const STRICT = {
  'content-security-policy': "script-src 'none'; require-trusted-types-for 'script'",
};
const ASKS = `<script>console.error('early'); console.warn('mild')</script>
  <button onclick="console.error('asked'), document.title = confirm('Sure?')">Ask</button>`;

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

async function everydayWork({ shell, site }) {
  await signIn(shell, site, 'ada', STRICT);
  const dropped = site.route('/dropped', request => request.socket.destroy());
  assert.equal((await shell.error('open', dropped)).code, 'navigation_failed');

  const url = site.page('/asks', ASKS);
  await shell.ok('open', url);
  await shell.ok('open', `${url}#part`);
  assert.match(await shell.ok('click', 'button'), /Sure\?/);
  assert.equal(await shell.ok('title'), 'false\n');
  const errors = await shell.ok('errors');
  assert.match(errors, /early[^]*asked/);
  assert.doesNotMatch(errors, /mild/);
  assert.match((await shell.error('eval', 'null.x')).message, /TypeError/);
}

inOwnWindows('other builds of Cursor', scene => {
  const covered = { missingCommands: NO_CDP, hidden: true };
  scene(
    'a covered window that never paints is named as the cause',
    covered,
    async ({ window, shell, open }) => {
      await open('<button onclick="this.textContent = `Done`">Go</button>');
      assert.match(await shell.ok('click', 'button'), /Done/);
      window.intercept = (call, proceed) => (call.name === 'takeScreenshot' ? never() : proceed());
      const error = await shell.error('screenshot');
      assert.match(`${error.message} ${error.next}`, /visible/);
    },
  );

  for (const [name, behaviour] of Object.entries(BUILDS)) scene(name, behaviour, everydayWork);

  scene(
    'a denied method is tried once',
    { alsoDenied: ['Emulation'] },
    async ({ window, shell, open }) => {
      await open('<p>Hello');
      for (const width of [400, 500]) {
        assert.equal((await shell.error('resize', width, 600)).code, 'unsupported');
      }
      const isResize = call => call.args[0] === 'Emulation.setDeviceMetricsOverride';
      assert.equal(window.calls.filter(isResize).length, 1);
    },
  );

  const usesEval = { missingCommands: NO_CDP, scriptsUseEval: true };
  scene(
    'where main-world scripts go through eval, a strict page still works',
    usesEval,
    ({ shell, site }) => signIn(shell, site, 'ada', STRICT),
  );

  const onlyEval = { missingCommands: NO_WORLD, scriptsUseEval: true };
  scene('where that is the only way in, the error names the policy', onlyEval, ({ open }) =>
    assert.rejects(open('<p>Strict', STRICT), /Content Security Policy/),
  );

  scene(
    'a full-page picture is whole, or says that it is not',
    { missingCommands: NO_CDP },
    async ({ window, shell, open }) => {
      await open('<div style="height: 3000px">Tall</div>');
      for (const isWhole of [false, true]) {
        window.behaviour.capturesFullPage = isWhole;
        const { stdout, stderr } = await shell.run('screenshot', '--full-page');
        assert.equal(/viewport/.test(stdout + stderr), !isWhole, stdout + stderr);
      }
    },
  );

  scene(
    'DevTools state that Cursor drops is set up again',
    { hidden: true },
    async ({ window, shell, open }) => {
      await open('<button onclick="requestAnimationFrame(() => this.append(`Drawn`))">Go</button>');
      await window.tab.dropDevtoolsState();
      await shell.ok('click', 'button');
      await shell.ok('wait', '--text', 'Drawn');
      await open('<script>console.error("early")</script>');
      assert.match(await shell.ok('errors'), /early/);
    },
  );

  const stays = { beforeUnloadStays: true, waitsWithoutLoad: false };
  scene(
    'a page that refuses to unload is a failed navigation',
    stays,
    async ({ shell, site, open }) => {
      await open('<title>Draft</title><button onclick="onbeforeunload = () => true">Edit</button>');
      await shell.ok('click', 'button');
      assert.equal((await shell.error('open', site.page('/next', 'Next'))).exit, 3);
      assert.equal(await shell.ok('title'), 'Draft\n');
    },
  );

  scene('a new tab is not used before it answers', {}, async ({ window, open }) => {
    let refusals = 3;
    window.intercept = (call, proceed) => {
      const needsPage = ['executeJavaScript', 'sendCDPCommand', 'navigate'].includes(call.name);
      if (needsPage && refusals-- > 0) throw new Error('The WebView must be attached to the DOM');
      return proceed();
    };
    assert.match(await open('<h1>Attached</h1>'), /Attached/);
  });

  const late = { missingCommands: ['listTabs', ...NO_CDP] };
  scene(
    'commands that appear after the extension has started are found',
    late,
    async ({ window, shell }) => {
      const { code, message } = await shell.error('tabs');
      assert.equal(code, 'unsupported');
      assert.match(message, /no cursor.browserView.listTabs command/);
      window.behaviour.missingCommands = [];
      assert.ok((await shell.json('probe')).capabilities.devtools);
    },
  );
});
