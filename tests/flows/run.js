// The tests of `run`.

import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { test } from 'node:test';
import tls from 'node:tls';
import { KEY, choosing, configFile, offered, serveJev } from './jev.js';
import { COUNTER } from './sites.js';

/** The whole envelope, since most statuses come with both a result and an error. */
async function run(shell, ...args) {
  const { code, stdout, stderr } = await shell.run('--json', 'run', ...args);
  assert.ok(!(stdout + stderr).includes(KEY));
  return { exit: code, ...JSON.parse(stdout) };
}

/** What depends on the host. */
export function testRunning(host) {
  test('run clicks its way to a claim, with a screenshot', async () => {
    host.site.page('/billing', '<title>Billing</title><h1>Invoices</h1>');
    const url = host.site.page(
      '/menu',
      `<button onclick="menu.hidden = false">Menu</button><a id=menu hidden href="/billing">Billing</a>`,
    );
    const requests = serveJev(host, ['Click Menu', 'Scroll down', 'Click Billing', 'DONE']);
    const text = await host.ok('run', 'Show the invoices', '--url', url);
    assert.match(text, /^needs_verification: .*check the page/);
    assert.match(
      text,
      /1\. Click Menu \(0\.90\)\n2\. Scroll down .*\n3\. Click Billing .*\n4\. DONE/,
    );
    assert.match(text, /heading "Invoices"/);
    assert.equal(fs.readFileSync(/screenshot: (.*)/.exec(text)[1], 'latin1').slice(1, 4), 'PNG');

    const { model, state, questions } = requests[2];
    assert.deepEqual([model, state.goal], ['jev-latest', 'Show the invoices']);
    assert.equal(questions.next.type, 'choice');
    assert.deepEqual(Object.keys(questions.next.criteria).slice(-3), ['DONE', 'BLOCKED', 'WAIT']);
    assert.equal(state.history[1].effectNeedsVisualVerification, true);
  });
}

/** What does not. */
export function testRunRules(host) {
  test('run sends nothing until a provider is configured', async () => {
    await host.open(COUNTER);
    fs.rmSync(configFile(host), { force: true });
    const { exit, code } = await host.error('run', 'Count');
    assert.deepEqual([exit, code], [7, 'unsupported']);
  });

  test('run offers only safe, unique controls on its own origin, and sends no secret', async () => {
    const elsewhere = host.site.url('/', 'localhost');
    const url = host.site.page(
      '/shop',
      `<button>Details</button> <button>Pay now</button> <a href=/out>Sign out</a>
      <button>More</button> <button>More</button> <button disabled>Later</button>
      <a href="${elsewhere}">Partner</a> <a href="/help?token=link-token">Help</a>
      <iframe src="${host.site.url('/partner', 'localhost')}"></iframe>
      <form><input aria-label=Secret type=password value="hunter 22" autofocus></form>
      <p>You typed hunter 22</p>`,
    );
    host.site.page('/partner', '<button>Framed</button>');
    const requests = serveJev(host, [], { provider: 'openrouter' });
    const policy = '{"click": true, "keys": ["Enter", "Escape"], "denyNames": ["details"]}';
    const { exit, result } = await run(host, 'Look', '--url', `${url}?code=url-token`);
    assert.deepEqual([exit, result.status, result.handoff], [1, 'blocked', 'model_blocked']);
    await run(host, 'Look', '--policy', policy);

    assert.equal(requests[0].model, '~typesafe/jev-latest');
    assert.deepEqual(requests.map(offered), [
      ['Scroll down', 'Scroll up', 'Click Details', 'Click Help'],
      ['Press Escape', 'Click Help'],
    ]);
    assert.match(requests[0].state.browser, /You typed ••••/);
    assert.doesNotMatch(JSON.stringify(requests), /hunter|-token|Framed/);

    const control = fields => host.error('run', 'Go', '--controls', JSON.stringify([fields]));
    assert.equal((await control({ op: 'click', name: 'OK', aliases: ['Delete'] })).exit, 7);
    assert.equal((await control({ op: 'press', key: 'a' })).exit, 2);
    assert.equal((await control({ op: 'type', text: 'a' })).exit, 2);
    assert.equal(requests.length, 2);
  });

  test('run works explicit controls', async () => {
    await host.open(`<section aria-label=Log id=log style="height:80px;overflow:auto">
      <p style="height:900px">Lines</p></section>${COUNTER}`);
    const controls = [
      { op: 'click', name: 'Plus', aliases: ['add'] },
      { op: 'press', key: 'Enter' },
      { op: 'scroll', direction: 'down', amount: 2, targetName: 'Log' },
      { op: 'scroll', direction: 'up', point: [30, 30] },
    ];
    const steps = [
      'Click Add',
      'Press Enter',
      'Scroll down 2 screens in Log',
      'Scroll up at 30, 30',
    ];
    serveJev(host, [...steps, 'DONE']);
    const { result } = await run(host, 'Count', '--controls', JSON.stringify(controls));
    assert.equal(result.status, 'needs_verification');
    const [count, top] = await host.eval('[document.querySelector("output").value, log.scrollTop]');
    assert.ok(count === '2' && top > 40 && top <= 80, `${count} ${top}`);
  });

  test('run ends in each status, and can be resumed', async () => {
    await host.open(`${COUNTER}<button>Idle</button>
      <div style="position:relative"><button>Under</button><p style="position:absolute;inset:0;margin:0"></div>`);
    const never = () => {};
    for (const [script, flags, status, exit] of [
      [[request => choosing(request, 'DONE', 0.5)], [], 'low_confidence', 1],
      [['WAIT', 'WAIT', 'WAIT'], ['--wait-poll', 100], 'loading_timeout', 6],
      [['Click Idle', 'Click Idle', 'Click Idle'], [], 'no_progress', 1],
      [['Click Under'], ['--timeout', 300], 'action_error', 4],
      [[never], ['--max-ms', 300], 'budget', 6],
    ]) {
      serveJev(host, script);
      const ended = await run(host, 'Try', ...flags);
      assert.deepEqual([ended.result.status, ended.exit, ended.ok], [status, exit, false]);
    }

    const requests = serveJev(host, [...Array(13).fill('Click Add'), 'DONE']);
    const { result: first } = await run(host, 'Count to 13');
    assert.deepEqual([first.status, first.resume], ['step_limit', 'continue_same_session']);
    assert.equal(requests.length, 12);
    const { result: second } = await run(host, '--resume', first.session_id);
    assert.deepEqual([second.resume, second.history.length], ['verify_then_stop', 14]);
    assert.equal(second.sessionMetrics.inputTokens, 1400);
    assert.equal(await host.ok('get', 'text', 'output'), '13\n');
    assert.equal((await host.error('run', '--resume', 'nothing')).exit, 2);
  });

  test('run discards a decision about a page that has changed, but not for a clock', async () => {
    await host.open(`${COUNTER}<p id=news>Quiet</p><p id=clock>1</p>`);
    const meanwhile = script => async request => {
      await host.eval(script);
      return choosing(request, 'Click Add');
    };
    serveJev(host, [meanwhile('news.append("!")'), meanwhile('clock.append("2")'), 'DONE']);
    const { result } = await run(host, 'Count');
    assert.deepEqual([result.history[0].reason, result.history[1].executed], ['stale_state', true]);
    assert.equal(await host.ok('get', 'text', 'output'), '1\n');
  });

  test('run acts on no invalid answer, and reports the errors of the service', async () => {
    await host.open(COUNTER);
    const spoiled = spoil => request => {
      const reply = choosing(request, 'Click Add');
      spoil(reply.answers.next, reply);
      return reply;
    };
    const http = (status, body, headers) => (_, response) =>
      response.writeHead(status, headers).end(JSON.stringify(body));
    for (const [reply, expected] of [
      [spoiled(answer => (answer.type = 'score')), /not a choice/],
      [spoiled(answer => (answer.choice = 'a99')), /not offered/],
      [spoiled(answer => (answer.confidence = 1.2)), /outside 0 to 1/],
      [spoiled(answer => (answer.probabilities.extra = 0)), /not for the offered/],
      [spoiled(answer => (answer.probabilities.WAIT += 0.05)), /sum to 1/],
      [spoiled(answer => (answer.choice = 'DONE')), /most probable/],
      [spoiled(answer => delete answer.confidence), /lacks a field/],
      [spoiled((_, whole) => (whole.model = 'other-1')), /another model/],
      [(_, response) => response.end('<html>'), /not JSON/],
      [http(401, { error: { message: `bad key ${KEY}` } }), /401: "bad key \[key\]"/],
      [http(422, { detail: [{ msg: 'long' }] }, { 'x-typesafe-request-id': 'r1' }), /long.*r1/],
      [http(429, { message: 'slow down' }, { 'retry-after': '7' }), /429.*wait 7 s/],
      [http(503, null), /503/],
      [http(307, null, { location: '/followed' }), /redirects are refused/],
    ]) {
      const requests = serveJev(host, [reply]);
      const { exit, result, error } = await run(host, 'Count');
      assert.deepEqual([exit, result.status, requests.length], [1, 'decision_error', 1]);
      assert.match(`${error.message} ${error.next}`, expected);
    }
    assert.ok(!host.site.requests.includes('/followed'));
    assert.equal(await host.ok('get', 'text', 'output'), '0\n');
  });

  test('run asks again, once, when no reply came', async () => {
    const drop = (_, response) => response.destroy();
    serveJev(host, [drop, 'DONE']);
    assert.equal((await run(host, 'Count')).result.history.length, 1);
    const requests = serveJev(host, [drop, drop, 'DONE']);
    assert.equal((await run(host, 'Count')).result.status, 'decision_error');
    assert.equal(requests.length, 2);
  });

  test('run speaks TLS, and only to a server that a trusted authority vouches for', async t => {
    await host.open(COUNTER);
    const certify = () =>
      execSync(
        'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=test ' +
          '-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE',
        { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] },
      );
    const pem = certify();
    const server = tls.createServer({ key: pem, cert: pem }, socket =>
      pipeline(socket, net.connect(host.site.port, '127.0.0.1'), socket, () => {}),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => server.close());
    const runTrusting = async authorities => {
      const caFile = authorities && path.join(host.machine.home, 'authorities.pem');
      if (caFile) fs.writeFileSync(caFile, authorities);
      const baseUrl = `https://127.0.0.1:${server.address().port}`;
      const requests = serveJev(host, ['Click Add', 'DONE'], { baseUrl, caFile });
      return { ...(await run(host, 'Count')), requests };
    };

    for (const authorities of [undefined, certify()]) {
      const { result, error, requests } = await runTrusting(authorities);
      assert.deepEqual([result.status, requests], ['decision_error', []]);
      assert.match(error.message, /certificate: (UnknownIssuer|BadSignature)/);
    }
    assert.match((await runTrusting('no PEM')).error.message, /authorities\.pem.*no certificate/);
    assert.match((await runTrusting(pem.slice(0, -80))).error.message, /PEM blocks is damaged/);
    const certificate = pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'));
    const { result, requests } = await runTrusting(`\ufeff${certificate.replaceAll('\n', '\r\n')}`);
    assert.deepEqual([result.status, requests.length], ['needs_verification', 2]);
  });

  test('run keeps to its origins, its actors and its limits', async () => {
    const [here, there] = [host.site.url(''), host.site.url('', 'localhost')];
    host.site.page('/there', '<p>Private elsewhere</p>');
    await host.open(`<button onclick="location = '${there}/there'">Go</button>`);
    const browser = { allowedOrigins: [here], allowedActors: ['ada'] };
    const requests = serveJev(host, ['Click Go'], { browser });
    const ada = host.with({ env: { JEV_BROWSER_ACTOR: 'ada' } });
    assert.equal((await host.error('run', 'Go')).code, 'permission_denied');
    assert.equal((await ada.error('run', 'Go', '--origin', there)).code, 'blocked');
    assert.equal((await ada.error('run', 'Go', '--url', `${there}/unvisited`)).code, 'blocked');
    assert.equal((await ada.error('run', 'Go', '--min-confidence', 0.5)).exit, 2);
    assert.ok(!host.site.requests.includes('/unvisited'));
    assert.match((await ada.error('run', 'Go')).message, /localhost.* is outside.*\n.*Click Go/);

    await host.open(`<p>Your key is ${KEY}</p>`);
    assert.match((await run(ada, 'Go')).error.message, /holds the API key/);
    await host.open('<h2>A heading of some length</h2>'.repeat(800));
    assert.match((await ada.error('run', 'Go')).message, /over 24000 characters/);
    assert.equal(requests.length, 1);
  });

  test('run offers at most 255 options', async () => {
    await host.open(Array.from({ length: 300 }, (_, n) => `<button>B${n}</button>`).join(''));
    const requests = serveJev(host, []);
    await run(host, 'Look');
    assert.equal(Object.keys(requests[0].questions.next.criteria).length, 255);
  });
}
