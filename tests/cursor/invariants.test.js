// Never a false success and never twice; Cursor's limits are respected; actions on a tab are serial.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { afterEach, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { isDenied } from '../support/cursor/policy.js';
import { onEveryHost } from '../support/hosts.js';
import { never, until } from '../support/wait.js';

const COUNTER = `<title>Counter</title><script>clicks = 0</script>
  <button onclick="clicks++">Add</button>`;

/** Whether a call is the go-ahead for an action whose checks have passed, with or without DevTools. */
const isAction = call =>
  /resume\W+\d+\W+failed\W+false\W+answer\W+null/.test(JSON.stringify(call.args));

const isStart = call => /method\W+act\W/.test(JSON.stringify(call.args));

/** Holds back the first action. Resolves with the function that delivers it. */
function holdAction(window) {
  return new Promise((held, giveUp) => {
    setTimeout(giveUp, 30_000, new Error('no action came')).unref();
    window.intercept = (call, proceed) => {
      if (!isAction(call)) return proceed();
      window.intercept = undefined;
      return new Promise((answer, fail) => held(() => proceed().then(answer, fail)));
    };
  });
}

function neverTwice(host) {
  const clicks = () => host.window.tab.evaluate('clicks');

  test('an action whose answer is lost is not sent again, and says that it may have run', async () => {
    await host.open(COUNTER);
    host.window.intercept = (call, proceed) => (isAction(call) ? proceed().then(never) : proceed());
    const error = await host.error('click', 'button', '--timeout', 1500);
    assert.match(error.message, /may or may not have run/);
    assert.equal(error.retryable, false);
    assert.equal(await clicks(), 1);
  });

  test('an action whose answer goes down with its page reports the new page', async () => {
    const next = host.site.page('/sent', '<h1>Sent</h1>');
    await host.open(`<form action="${next}"><input aria-label="Note"></form>`);
    await host.ok('focus', 'Note');
    host.window.intercept = async (call, proceed) => {
      if (!isAction(call)) return proceed();
      host.window.intercept = undefined;
      proceed().catch(() => {});
      await until('the form', () => host.site.requests.includes('/sent?'));
      if (call.name !== 'sendCDPCommand') return never();
      throw new Error('Inspected target navigated or closed');
    };
    assert.match(await host.ok('press', 'Enter'), /heading "Sent"/);
  });

  test('an action delivered after its deadline does nothing', async () => {
    await host.open(COUNTER);
    const held = holdAction(host.window);
    assert.equal((await host.error('click', 'button', '--timeout', 1500)).exit, 6);
    await (
      await held
    )();
    assert.equal(await clicks(), 0);
  });

  test('an action delivered to another document does nothing', async () => {
    const [, ref] = /ref=(e\d+)/.exec(await host.open(COUNTER));
    const held = holdAction(host.window);
    const clicked = host.error('click', ref);
    const deliver = await held;
    const delivered = host.window.tab.reload().then(deliver);
    // As in the editor, later calls do not overtake it.
    host.window.intercept = (_, proceed) => delivered.then(proceed);
    await clicked;
    assert.equal(await clicks(), 0);
  });

  if (host.name === 'cursor-no-cdp') {
    test('a go-ahead that is lost in a load which had begun before is no success', async () => {
      await host.open(COUNTER);
      // The simulator lets no script in during a load, so the checks are made out to be that late.
      host.window.intercept = async (call, proceed) => {
        if (isAction(call)) return never();
        const answer = await proceed();
        if (!isStart(call)) return answer;
        await host.window.tab.navigate(host.site.page('/moved', COUNTER));
        return answer.replace(/(?<="aboutToAct":)\d+/, Date.now());
      };
      assert.equal((await host.error('click', 'button')).code, 'outcome_unknown');
    });
  } else {
    test('a go-ahead that overtakes its action does nothing, and is given again', async () => {
      await host.open(COUNTER);
      let overtake;
      const overtaken = new Promise(resolve => (overtake = resolve));
      host.window.calls = [];
      host.window.intercept = (call, proceed) => {
        if (isAction(call)) return proceed().finally(overtake);
        return isStart(call) ? overtaken.then(proceed) : proceed();
      };
      await host.ok('click', 'button');
      assert.equal(await clicks(), 1);
      assert.equal(host.window.calls.filter(isAction).length, 2);
    });
  }

  test('a go-ahead that is lost in a reload is no success', async () => {
    await host.open(COUNTER);
    host.window.intercept = async (call, proceed) => {
      if (!isAction(call)) return proceed();
      host.window.intercept = undefined;
      await pause(50);
      await host.window.tab.reload();
      if (call.name !== 'sendCDPCommand') return never();
      throw new Error('Inspected target navigated or closed');
    };
    const { code, retryable } = await host.error('click', 'button');
    assert.deepEqual([code, retryable], ['outcome_unknown', false]);
  });

  test('an action that a busy page takes up after its client has gone does nothing', async () => {
    await host.open(COUNTER);
    let thaw;
    const frozen = new Promise(resolve => (thaw = resolve));
    const held = [];
    host.window.intercept = (call, proceed) => {
      if (!isStart(call) && !held.length) return proceed();
      held.push(frozen.then(proceed));
      return held.at(-1);
    };
    const client = host.spawn('click', 'button');
    await until('the action', () => held.length);
    client.kill();
    await once(client, 'close');
    await pause(300);
    host.window.intercept = undefined;
    thaw();
    await Promise.all(held);
    await host.ok('focus', 'button');
    assert.equal(await clicks(), 0);
  });

  test('a tab that answers with nothing is no success', async () => {
    await host.open(COUNTER);
    host.window.intercept = (call, proceed) => (isAction(call) ? undefined : proceed());
    assert.equal((await host.error('click', 'button')).code, 'outcome_unknown');
  });

  test('a current tab that the person closed is not replaced by another', async () => {
    await host.open(COUNTER);
    const ours = host.window.tab;
    await host.window.openTab({ url: host.site.page('/theirs', COUNTER) });
    await host.window.closeTab(ours);
    assert.equal((await host.error('click', 'button')).code, 'tab_closed');
    assert.equal(await clicks(), 0);
    await host.window.closeTab(host.window.tab);
  });

  test('half a surrogate pair from the host does not lose the answer', async () => {
    await host.open(COUNTER);
    host.window.intercept = (call, proceed) =>
      call.name === 'getTitle' ? '\\ud800 \ud800' : proceed();
    assert.equal((await host.json('tabs'))[0].title, '\\ud800 \ufffd');
  });
}

function limits(host) {
  test('owned and headless tabs are neither listed nor reached for', async () => {
    await host.open(COUNTER);
    const theirs = await host.window.openTab({ owner: 'agent-chat', inactive: true });
    await host.window.openTab({ headless: true });
    assert.equal((await host.json('tabs')).length, 1);
    for (const words of [
      ['--tab', theirs.id, 'screenshot'],
      ['select', theirs.id],
      ['close', theirs.id],
    ]) {
      assert.equal((await host.error(...words)).code, 'no_tab');
    }
    await host.ok('close', '--all');
    assert.ok(host.window.tabs.has(theirs.id));
    assert.doesNotMatch(JSON.stringify(host.window.calls), new RegExp(`"${theirs.id}"|[aA]gentId`));
  });

  test('the allowlist holds for navigations, and after a click has left it', async () => {
    const foreign = host.site
      .page('/foreign', `${COUNTER}Payroll`)
      .replace('127.0.0.1', 'localhost');
    host.cursor.behaviour.allowlist = ['http://127.0.0.1:*'];
    const refused = await host.error('open', foreign);
    assert.deepEqual([refused.exit, refused.code], [7, 'blocked']);
    assert.ok(!host.site.requests.includes('/foreign'));

    await host.open(`<a href="${foreign}">Leave</a>`);
    const { stdout, stderr } = await host.run('click', 'a');
    assert.doesNotMatch(stdout + stderr, /Payroll/);
    await until(
      'the foreign page',
      async () => (await host.window.tab.facts()).title === 'Counter',
    );
    const commands = [
      'snapshot',
      'read',
      'click button',
      'eval clicks++',
      'screenshot',
      'console',
      'network',
      'wait --text Payroll',
    ];
    for (const command of commands) {
      assert.equal((await host.error(...command.split(' '))).code, 'blocked', command);
    }
    assert.equal(await host.window.tab.evaluate('clicks'), 0);
    assert.match(await host.open(COUNTER), /button "Add"/);
  });

  test('a redirect out of the allowlist shows nothing of its page', async () => {
    host.cursor.behaviour.allowlist = ['http://127.0.0.1:*'];
    const location = host.site.url('/foreign', 'localhost');
    const url = host.site.route('/away', (_, response) =>
      response.writeHead(302, { location }).end(),
    );
    assert.equal((await host.error('open', url)).code, 'blocked');
  });

  test('a policy check that fails for any reason refuses', async () => {
    await host.open(COUNTER);
    host.window.intercept = (call, proceed) =>
      call.name === 'ensurePageOriginAllowed' ? Promise.reject(new Error('offline')) : proceed();
    assert.equal((await host.error('click', 'button')).code, 'blocked');
  });

  test('what Cursor rules out is unsupported, and no denied method is ever sent', async () => {
    await host.open(`${COUNTER}<input type=file><input id=text>`);
    for (const words of [['cookies'], ['pdf'], ['trace', 'start']]) {
      const { code, next } = await host.error(...words);
      assert.equal(code, 'unsupported');
      assert.match(next, /--session/);
    }
    assert.equal((await host.error('open', 'file:///nowhere.html')).exit, 7);
    await host.ok('upload', '[type=file]', host.machine.program('upload', ['true']));
    await host.ok('hover', 'button');
    await host.ok('type', '#text', 'hi');
    await host.ok('back');
    const sent = host.window.calls.filter(call => call.name === 'sendCDPCommand');
    assert.deepEqual(
      sent.map(call => call.args[0]).filter(method => isDenied(method)),
      [],
    );
    assert.equal(host.window.focusTaken, 0);
  });
}

function queueing(host) {
  test('an action waits for the one before it; waits and other tabs do not', async () => {
    const other = (await host.json('open', host.site.page('/other', COUNTER))).tab;
    const page =
      '<input id=log><script>order = []; log.oninput = () => order.push(log.value)</script>';
    await host.open(page, '--new-tab');
    const waiting = host.ok('wait', '--fn', 'order.includes("second")');
    const held = holdAction(host.window);
    const first = host.ok('fill', '#log', 'first');
    const deliver = await held;
    const second = host.ok('fill', '#log', 'second');

    await host.ok('--tab', other, 'click', 'button');
    assert.match(await host.ok('snapshot'), /textbox/);
    assert.deepEqual(await host.window.tab.evaluate('order'), []);
    await Promise.all([deliver(), first, second, waiting]);
    assert.deepEqual((await host.window.tab.evaluate('order')).filter(Boolean), [
      'first',
      'second',
    ]);
  });
}

onEveryHost(
  'invariants',
  host => {
    afterEach(() => {
      host.window.intercept = undefined;
      host.cursor.behaviour.allowlist = null;
    });
    neverTwice(host);
    limits(host);
    queueing(host);
  },
  { hosts: ['cursor', 'cursor-no-cdp'] },
);
