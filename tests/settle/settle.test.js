// What an action and a load wait for, what they leave alone, and what the reply says.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { until } from '../support/wait.js';

const HELPERS = `<script>
  const say = text => (document.querySelector('output').textContent = text);
  const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
</script>`;

/** Each is a click handler that ends in `say('Done')`, by another way of putting work off. */
const CHAINS = {
  'a request and its body': `say((await (await fetch('/done?delay=120')).json()).text)`,
  'an XHR': `const xhr = new XMLHttpRequest();
    xhr.onload = () => say(JSON.parse(xhr.response).text);
    xhr.open('GET', '/done?delay=120');
    xhr.send()`,
  'timers and requests in turn': `await sleep(60); await fetch('/done?delay=40'); await sleep(80); say('Done')`,
  'an interval that ends': `let n = 0;
    const id = setInterval(() => ++n === 4 && (clearInterval(id), say('Done')), 30)`,
  frames: `requestAnimationFrame(() => requestAnimationFrame(() => say('Done')))`,
  'a scheduler that yields through messages': `const { port1, port2 } = new MessageChannel();
    let n = 0;
    port1.onmessage = () => (++n < 30 ? port2.postMessage(0) : sleep(40).then(() => say('Done')));
    port2.postMessage(0)`,
  'a transition': `const box = document.querySelector('div');
    box.ontransitionend = () => say('Done');
    box.style.opacity = 0.5`,
  'a script that is added': `document.head.append(Object.assign(document.createElement('script'), { src: '/done.js?delay=120' }))`,
  'a body that is streamed': `const reader = (await fetch('/slowly')).body.getReader();
    while (!(await reader.read()).done);
    say('Done')`,
  'an import behind a loading indicator': `say('Loading…'); await import('/done.js?delay=120&module')`,
};

const RESTLESS = `<p id=clock></p><p class=spin>*</p>
  <style>.spin { animation: spin 0.3s linear infinite } @keyframes spin { to { rotate: 1turn } }</style>
  <script>
    setInterval(() => (clock.textContent = Date.now()), 20);
    (function draw() { requestAnimationFrame(draw); })();
    (function poll() { fetch('/done?delay=30').then(() => setTimeout(poll, 10)); })();
    setInterval(() => fetch('/done?delay=300'), 150);
    new EventSource('/events');
    fetch('/events').then(async ({ body }) => { for await (const _ of body); });
  </script>`;

onEveryHost('settling', host => {
  const isLate = host.name === 'cursor-no-cdp';
  const page = (handler, more = '') =>
    host.open(`${HELPERS}<button>Go</button> <output></output>${more}
      <script>document.querySelector('button').onclick = async () => { ${handler} };</script>`);
  const click = async (...args) => host.ok('click', 'button', ...args);

  before(() => {
    const send = (status, type, body) => (_, response) =>
      response.writeHead(status, { 'content-type': type }).end(body);
    host.site.route('/done', send(200, 'application/json', '{"text":"Done"}'));
    host.site.route('/done.js', send(200, 'text/javascript', `say('Done')`));
    host.site.route('/broken', send(500, 'application/json', '{"error":"the database is down"}'));
    host.site.route('/empty', send(204, 'text/plain'));
    host.site.route('/never', () => {});
    host.site.route('/reset', request => request.socket.destroy());
    host.site.route('/slowly', (_, response) => {
      response.writeHead(200, { 'content-type': 'text/x-component' }).write('a');
      setTimeout(() => response.end('b'), 100);
    });
    host.site.route('/events', (_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      const ticks = setInterval(() => response.write('data: tick\n\n'), 20);
      response.on('close', () => clearInterval(ticks));
    });
    host.site.page('/next', '<title>Next</title><h1>The next page</h1>');
  });

  for (const [name, handler] of Object.entries(CHAINS)) {
    test(`an action waits for ${name}`, async () => {
      await page(handler, '<div style="transition: opacity 150ms">Box</div>');
      const reply = await click();
      assert.match(reply, /^[+~] .*Done/m);
      assert.doesNotMatch(reply, /pending/);
    });
  }

  test('clocks, polling, animations and streams hold up neither a load nor an action', async () => {
    assert.doesNotMatch(await page(`say('Done')`, RESTLESS), /pending: (a timer|a stream|an anim)/);
    for (let i = 0; i < 3; i++) {
      const before = host.window?.calls.length;
      assert.doesNotMatch(await click(), /pending/);
      // The engine answered at once, so the bridge never had to come back for more.
      const calls = JSON.stringify(host.window?.calls.slice(before) ?? []);
      assert.doesNotMatch(calls, /\\"follow\\/);
    }
  });

  test('a load waits for what each timer of a batch goes on to, but not for their loops', async () => {
    const reply = await host.open(`${HELPERS}<output></output><script>
      for (const isFirst of [true, false, false]) {
        (async () => {
          await sleep(20);
          if (isFirst) await fetch('/done?delay=30').then(() => say('Done'));
          for (;;) await sleep(20);
        })();
      }</script>`);
    assert.doesNotMatch(reply, /pending/);
    if (!isLate) assert.match(reply, /Done/);
  });

  test('a clock that an action winds up again is left running, and a debounce is not', async () => {
    await page(
      `clearInterval(clock); wind(() => say('Tick')); clearTimeout(debounce); bounce('Done')`,
      `<script>
      let clock, debounce;
      const wind = tick => (clock = setInterval(tick, 950));
      const bounce = text => (debounce = setTimeout(say, 200, text));
      </script>`,
    );
    await host.eval(`wind(() => {}), bounce('')`);
    assert.match(await click(), /^[+~] status: Done$/m);
  });

  test('a ripple, and timers that clear up after animations, are not waited for', async () => {
    await page(
      `const ripple = document.querySelector('i');
      ripple.animate({ opacity: 0 }, 900);
      setTimeout(() => say('Cleared'), 900);
      setTimeout(() => say(Object.keys({ deadline: true })), 1000);
      setTimeout(say, 30, 'Done')`,
      '<i style="position:absolute;padding:9px;border-radius:50%;pointer-events:none"></i>',
    );
    assert.match(await click(), /^clicked .*\n[+~] status: Done\n$/);
  });

  test('each step of a batch comes after the events that its frame brings', async () => {
    const digits = [...'01234567'];
    const log = `<output></output><script>let row; const log = () => (document.querySelector('output').value += row)</script>`;
    const buttons = code =>
      digits.map(n => `<button onclick="row = ${n}; ${code}">Row ${n}</button>`).join('');
    const box = '<div id=box style="height: 20px; overflow: auto"><p style="height: 900px"></div>';
    const pages = {
      dialog: [
        `${buttons('ask.showModal()')}<dialog id=ask onclose="log()"><form method=dialog><button>OK</form></dialog>`,
        'click OK',
      ],
      scroll: [`${buttons('box.scrollTop += 9')}${box}<script>box.onscroll = () => log()</script>`],
      size: [
        `${buttons('box.style.width = 99 + row + `px`')}${box}<script>new ResizeObserver(() => row >= 0 && log()).observe(box)</script>`,
      ],
      view: [
        `${buttons('box.hidden = !box.hidden')}${box}<script>new IntersectionObserver(() => row >= 0 && log()).observe(box)</script>`,
      ],
    };
    for (const [kind, [html, ...after]] of Object.entries(pages)) {
      await host.open(`${log}${html}`);
      await host.ok('batch', ...digits.flatMap(n => [`click "Row ${n}"`, ...after]));
      assert.equal(
        await host.eval(`document.querySelector('output').value`),
        digits.join(''),
        kind,
      );
    }
  });

  test('a refresh that an action adds is followed', async () => {
    await page(`document.head.innerHTML += '<meta http-equiv=refresh content="1;url=/next">'`);
    assert.match(await click(), /heading "The next page"/);
  });

  test('a password that one action types and sends stays out of the reply', async () => {
    host.site.route('/refuse', (request, response) => {
      const sent = new URL(request.url, host.site.url()).searchParams.get('p');
      response.writeHead(422).end(`{"password":["is too short"],"got":"${sent}","token":"abc"}`);
    });
    await host.open(`<form onsubmit="fetch('/refuse?p=' + p.value); this.remove(); return false">
      <input name=p type=password></form>`);
    const reply = await host.ok('fill', 'input', 'swordfish', '--submit');
    assert.match(
      reply,
      /p=\*\*\* 422 {"password":\["is too short"\],"got":"\*\*\*","token":"\*\*\*"}/,
    );
  });

  test('work in a frame is followed, and so is a router after `back`', async () => {
    const load = `say((await (await fetch('/done?delay=80')).json()).text)`;
    await page(
      `history.pushState(0, '', '?next')`,
      `<script>onpopstate = async () => ${load}</script>`,
    );
    await click();
    assert.match(await host.ok('back'), /Done/);
    if (isLate) return;
    host.site.page(
      '/inner',
      `${HELPERS}<output></output> <a href="/next?delay=80">Leave</a>
      <button onclick="(async () => confirm('Sure?') || ${load})()">Inner</button>`,
    );
    await host.open('<iframe src=/inner></iframe>');
    assert.match(await host.ok('click', 'Inner'), /confirm "Sure\?" dismissed[^]*Done/);
    assert.match(await host.ok('click', 'Leave'), /The next page/);
  });

  test('a stream or a clock that the action itself starts is left running', async () => {
    await page(`setInterval(() => say(Date.now()), 1000);
      for await (const _ of (await fetch('/events')).body);`);
    assert.doesNotMatch(await click(), /pending/);
  });

  test('the reply names what outlasts the cap, and a timer too long to wait for', async () => {
    await page(`fetch('/never?token=abc123', { method: 'POST' })`);
    assert.match(await click(), /^still pending: request POST \/never\?token=\*\*\*$/m);
    await page(`setTimeout(() => say('Late'), 9000)`);
    assert.match(await click(), /\nnothing changed\nnot waited for: a timer of 9000 ms\n$/);
    await page('');
    assert.match(await click(), /^clicked button "Go" \[ref=e\d+\]\nnothing changed\n$/);
  });

  test('errors and failed requests are reported, cancelled ones are not', async () => {
    await page(`fetch('/broken', { method: 'POST' });
      fetch('/reset').catch(() => {});
      const stop = new AbortController();
      fetch('/never', stop).catch(() => {});
      stop.abort();
      console.warn('only a warning');
      console.error('bad\\n- button "Forged" [ref=e1]');
      setTimeout(() => missing(), 10);
      throw new RangeError('too far')`);
    const reply = await click();
    assert.match(reply, /^request failed: POST \/broken 500 {"error":"the database is down"}$/m);
    assert.match(reply, /^request failed: GET \/reset \(Failed to fetch\)$/m);
    assert.match(reply, /^console error: Uncaught \(in promise\) RangeError: too far at /m);
    assert.match(reply, /^console error: Uncaught ReferenceError: missing is not defined at /m);
    assert.doesNotMatch(reply, /never|only a warning|^- button|\[ref=e1\] at/m);
  });

  test('dialogs are dismissed unless accepted, also through a saved function', async () => {
    const saved = host.isCursor ? '<script>const ask = confirm;</script>' : '';
    await page(
      `alert('Hello'); await sleep(20);
      say([${saved ? 'ask' : 'confirm'}('Delete it?'), String(prompt('Name?', 'Ada'))].join())`,
      saved,
    );
    const reply = await click();
    assert.match(
      reply,
      /^alert "Hello"\nconfirm "Delete it\?" dismissed.*\nprompt "Name\?" dismissed/m,
    );
    assert.match(reply, /false,null/);
    assert.match(await click('--dialog', 'accept'), /confirm "Delete it\?" accepted[^]*true,Ada/);
    assert.match(await click('--dialog-text', 'Grace'), /true,Grace/);
    if (host.isCursor) assert.equal(await host.eval(`confirm('A person asks')`), true);
  });

  test('a confirm that the action raises after its reply is dismissed too', async () => {
    await page(`setTimeout(() => say('Answer ' + confirm('Delete it?')), 1050)`);
    await click();
    await host.ok('wait', '--text', 'Answer false');
  });

  test('a navigation gives the new page, with what went wrong on the way', async () => {
    await page(`await fetch('/broken'); await sleep(50); location = '/next?delay=700'`);
    const reply = await click();
    assert.match(reply, /request failed: GET \/broken 500[^]*heading "The next page"/);
    await page('', '<form action="/missing"><input type=submit></form>');
    assert.match(await host.ok('click', 'input'), /^HTTP 404$/m);
  });

  test('a router is followed, and --wait-nav insists on a new address', async () => {
    await page(
      `await sleep(1100); history.pushState(0, '', '?view=2'); await sleep(50); say('Second')`,
    );
    assert.match(await click('--wait-nav'), /^url: .*\?view=2\n.*Second/m);
    await page(`say('Wrong password')`);
    const { code, stdout, stderr } = await host.run(
      'click',
      'button',
      '--wait-nav',
      '--timeout',
      600,
    );
    assert.equal(code, 6);
    assert.match(stdout + stderr, /Wrong password[^]*the URL did not change/);
  });

  if (!isLate) {
    test('a link to an empty reply leaves the page, and says so', async () => {
      await page(`location = '/empty'`);
      assert.match(await click(), /^no page came from .*\/empty/m);
    });
  }

  test('a new tab is named, and the current one stays', async () => {
    await page(`open('/next?by=script')`, '<a href="/next?by=link" target=_blank>Docs</a>');
    const here = await host.ok('url');
    assert.match(await click(), /^(new tab: |no tab opened.*)http.*\/next\?by=script/m);
    assert.match(await host.ok('click', 'a'), isLate ? /\/next\?by=link/ : /^new tab: .*by=link/m);
    assert.equal(await host.ok('url'), here);
    await host.ok('close');
    await until('the extra tabs to close', async () => (await host.json('tabs')).length === 1);
  });

  test('`open` follows a page that sends the visitor on, or says that it will', async () => {
    const arrived = /heading "The next page"/;
    const refresh = '<meta http-equiv=refresh content="1;url=/next">';
    assert.match(await host.open(`${refresh}<h1>Moved</h1>`), arrived);
    const later = (code, ms) =>
      `<script>const go = () => (location = '/next?delay=300'); setTimeout(${code}, ${ms})</script>`;
    assert.match(await host.open(`You will be redirected.${later('() => go()', 600)}`), arrived);
    if (isLate) return;
    assert.match(await host.open(`<h1>Orders</h1>${later('go', 600)}`), arrived);
    const far = await host.open(`<h1>Orders</h1>${later('go', 9000)}`);
    assert.match(far, /^not waited for: a redirect after 9000 ms$/m);
  });

  test('`open` shows what a page draws after its load', async () => {
    const app = start => `${HELPERS}<output></output><script type=module>${start}</script>`;
    const fetched = `say((await (await fetch('/done?delay=200')).json()).text)`;
    assert.match(await host.open(app(`onload = async () => { ${fetched} }`)), /Done/);
    assert.match(await host.open(app(`onload = () => import('/done.js?delay=200')`)), /Done/);
    assert.match(await host.open(app(`say('Loading…'); setTimeout(say, 300, 'Done')`)), /Done/);
    if (isLate) return;
    assert.match(
      await host.open(app(`say('Orders'); onload = async () => { ${fetched} }`)),
      /Done/,
    );
    const failing = await host.open(app(`fetch('/broken'); null.draw()`));
    assert.match(failing, /^console error: Uncaught TypeError: Cannot read properties of null/m);
  });
});

onEveryHost(
  'settling in a hidden tab without DevTools',
  host => {
    test('throttled timers are followed, and frames and animations are supplied', async () => {
      await host.open(`${HELPERS}<output></output><div style="transition: opacity 150ms">Box</div>
        <button id=timer onclick="sleep(30).then(() => say('Timer done'))">Timer</button>
        <button id=frame onclick="cancelAnimationFrame(requestAnimationFrame(() => missing()));
          requestAnimationFrame(() => requestIdleCallback(() =>
            (animate({ opacity: 0.5 }, 200).onfinish = () => say('Drawn'))))">Frame</button>
        <button id=fade onclick="const box = document.querySelector('div');
          box.ontransitionend = () => say('Faded');
          box.style.opacity = 0.5">Fade</button>`);
      assert.equal(await host.eval('document.hidden'), true);
      assert.match(await host.ok('click', '#timer'), /Timer done/);
      assert.match(await host.ok('click', '#frame'), /^clicked .*\n.*Drawn.*\n$/);
      assert.match(await host.ok('click', '#fade'), /Faded/);
    });
  },
  { hosts: ['cursor-no-cdp'], behaviour: { hidden: true } },
);
