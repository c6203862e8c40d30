// The jobs of an agent that has just edited an app, each in one call, against real dev servers.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { until } from '../support/wait.js';
import { DevServer } from './dev-server.js';

const HEADING = `'Your orders'`;
/** A build on a loaded machine can take longer than a command waits by itself. */
const PATIENT = ['--timeout', 60_000];
/** Hosts differ only in how early the recorder comes, so not every server runs on each. */
const SERVERS = {
  cursor: ['react', 'vue', 'svelte', 'next', 'next --webpack', 'webpack'],
  'cursor-no-cdp': ['react', 'webpack with eval'],
  chromium: ['react 18'],
};

function declare(host, name) {
  const isNext = name.startsWith('next');
  const extension = ['vue', 'svelte'].includes(name) ? name : 'jsx';
  const [app, button] = ['App', 'Button'].map(
    file => `${isNext ? 'app' : 'src'}/${file}.${extension}`,
  );
  let server, shell;
  const failure = async (...args) => {
    const { code, stdout } = await shell.run('verify', ...PATIENT, ...args);
    assert.equal(code, 1, stdout);
    return stdout;
  };
  const includes = (text, part) => assert.ok(text.includes(part), `no ${part} in:\n${text}`);

  before(async () => {
    host.site.route('/api/orders', (_, response) => {
      response.writeHead(500, { 'content-type': 'application/json' }).end('{"error":"no stock"}');
    });
    server = new DevServer(name);
    await server.start(host.site.url(''));
    // The first request through a server's proxy can take longer than an action waits.
    await fetch(new URL('/api/orders', server.url), { method: 'POST' });
    shell = host.isCursor
      ? (await host.cursor.openWindow(server.project)).shell
      : host.with({ cwd: server.project });
  });
  after(() => server.remove());

  test('`open` shows the app, and a click shows the 500 that it caused', async () => {
    includes(await shell.ok('open', server.url), 'heading "Your orders"');
    const reply = await shell.ok('click', 'Save');
    includes(reply, 'request failed: POST /api/orders 500 {"error":"no stock"}');
    includes(reply, 'Could not save');
  });

  test('`source` gives the line that uses the shared button', async () => {
    const chain = await shell.ok('source', 'Save');
    const [own, use] = [server.lineOf(button, '<button'), server.lineOf(app, '>Save<')];
    includes(chain, `<button> web/${button}:${own}\n<Button> web/${app}:${use}\n`);
    if (name === 'react 18') {
      const fields = `Object.values(document.querySelector('button')).flatMap(Object.keys)`;
      assert.ok((await shell.eval(fields)).includes('_debugSource'));
    }
    if (isNext)
      includes(chain, `<App> web/app/page.jsx:${server.lineOf('app/page.jsx', '<App')}\n`);
  });

  test('a snapshot right after an edit shows the new text', async () => {
    for (const text of ['First edit', 'Second edit']) {
      server.edit(app, HEADING, `'${text}'`);
      includes(await shell.ok('snapshot', ...PATIENT), `heading "${text}"`);
    }
    if (!isNext) return;
    server.edit('app/page.jsx', 'From the server', 'Edited on the server');
    includes(await shell.ok('snapshot', ...PATIENT), 'Edited on the server');
    const late = `{new Promise(done => setTimeout(done, 1500, 'Late data'))}`;
    server.edit('app/page.jsx', 'From the server', late);
    includes(await shell.ok('snapshot', ...PATIENT), 'Late data');
    server.edit('app/page.jsx');
    includes(await shell.ok('snapshot', ...PATIENT), 'From the server');
  });

  if (name === 'next --webpack') {
    test('a slow build that the server does not announce is waited for', async () => {
      server.edit('app/page.jsx', 'From the server', 'Built slowly');
      includes(await shell.ok('snapshot', ...PATIENT), 'Built slowly');
      assert.doesNotMatch(await shell.ok('network'), /OPTIONS|cursor-browser/);
    });
  }

  test('`wait --hmr` takes an update that no command has seen, and only once', async () => {
    server.edit(app, HEADING, `'Awaited'`);
    await shell.ok('wait', '--hmr');
    assert.equal(await shell.eval(`document.querySelector('h1').textContent`), 'Awaited');
    // Next.js may build once more after an update, with nothing new.
    if (isNext) await shell.run('wait', '--hmr', '--timeout', 500);
    assert.equal((await shell.error('wait', '--hmr', '--timeout', 100)).code, 'timeout');
  });

  test('a syntax error is told once beside a look, and by `verify` with its place', async () => {
    const line = server.edit(app, HEADING, `'Broken' +* 2`);
    const place = `build error in web/${app}:${line}: `;
    includes((await shell.run('snapshot', ...PATIENT)).stderr, place);
    assert.equal((await shell.run('snapshot', ...PATIENT)).stderr, '');
    assert.match(await failure(), new RegExp(`^${place}.*(Unexpected|xpected)`, 'm'));
    server.edit(app, HEADING, `'Mended'`);
    await shell.ok('verify', ...PATIENT, '--text', 'Mended');
  });

  test('`verify` names the line of a render exception, and passes after the fix', async () => {
    const line = server.edit(app, HEADING, 'globalThis.order.title');
    const verdict = await failure();
    assert.match(
      verdict,
      new RegExp(`^console error: .*reading 'title'.* at .*web/${app}:${line}\\b`, 'm'),
    );
    // Next.js draws an error page.
    if (!isNext) includes(verdict, '\nthe page is blank\n');
    server.edit(app);
    await shell.ok('verify', ...PATIENT, '--text', 'Your orders');
  });

  if (name === 'react') {
    test('an edit elsewhere does not hide a module that failed', async () => {
      server.edit(app, 'export default', 'null.atTheTop; export default');
      includes(await failure(), 'atTheTop');
      server.edit(button, 'export default', `import './plain.css'; export default`);
      includes(await failure(), 'atTheTop');
      server.edit(app);
      await shell.ok('verify', server.url, ...PATIENT);
    });

    test('a file that comes after its import, or goes after it, is no fault', async () => {
      const file = path.join(server.root, 'src/Later.jsx');
      const styled = `import './plain.css'; export default`;
      server.edit(button, 'export default', `import './Later.jsx'; ${styled}`);
      includes(await failure(), 'Later.jsx');
      fs.writeFileSync(file, 'export default function Later() { return <i /> }');
      await shell.ok('verify', ...PATIENT);
      server.edit(button, 'export default', styled);
      await shell.ok('verify', ...PATIENT);
      fs.rmSync(file);
      await shell.ok('verify', ...PATIENT);
    });

    test('an edit of styles mends only their own faults', async () => {
      await shell.ok('open', server.url);
      await shell.ok('click', 'Save');
      await shell.eval(`console.error('el.css is not a function')`);
      await failure();
      server.edit('src/plain.css', 'teal', 'navy');
      assert.match(await failure(), /POST \/api\/orders 500[^]*el\.css is not/);
      server.edit(app, HEADING, `'Later'`);
      assert.match((await shell.run('verify', ...PATIENT)).stderr, /faults from before the edits/);

      const breakStyles = () => server.edit('src/plain.css', 'h1', `@import './gone.css'; h1`);
      breakStyles();
      includes(await failure(), 'build error in web/src/plain.css');
      server.edit('src/plain.css');
      assert.doesNotMatch((await shell.run('verify', ...PATIENT)).stderr, /reloaded|has faults/);
      breakStyles();
      await failure();
      server.edit(app, HEADING, `'Held up by the styles'`);
      await failure();
      server.edit('src/plain.css');
      await shell.ok('verify', ...PATIENT, '--text', 'Held up by the styles');
    });
  }

  if (name === 'svelte') {
    test('an edit that only takes a syntax error back is noticed', async () => {
      server.edit(app, HEADING, `'Broken' +* 2`);
      await failure();
      server.edit(app);
      await shell.ok('verify', ...PATIENT, '--text', 'Your orders');
    });
  }

  if (isNext) {
    test('`verify` judges the page under the latest middleware', async () => {
      server.edit('proxy.js', 'undefined', `new Response('Closed', { status: 503 })`);
      includes(await failure(), ' 503');
      server.edit('proxy.js');
      await until('the page', async () => (await fetch(server.url)).ok);
      await shell.ok('verify', server.url, ...PATIENT, '--text', 'Your orders');
    });
  }

  if (host.name !== 'cursor-no-cdp') {
    test('`verify --device` names what overflows, and leaves the viewport as it was', async () => {
      const width = await shell.eval('innerWidth');
      assert.match(
        await failure('--device', 'iphone-14'),
        /^sideways overflow: div\.banner .* of 390$/m,
      );
      assert.equal(await shell.eval('innerWidth'), width);
    });
  }

  test('a server that has gone away is reported', async () => {
    await server.stop();
    const note = await until(
      'a note',
      async () => (await shell.run('snapshot', ...PATIENT)).stderr,
    );
    assert.match(note, /dev server has gone away/);
    includes(await failure(), 'the dev server has gone away');
  });

  if (name === 'react' && host.name === 'cursor') {
    test('`source` says that a production build has none', async () => {
      await server.build();
      await server.start(host.site.url(''), 'preview');
      await shell.ok('open', server.url);
      assert.match((await shell.error('source', 'Save')).message, /production build/);
    });
  }
}

onEveryHost(
  'dev servers',
  host => {
    for (const name of SERVERS[host.name]) describe(name, () => declare(host, name));
  },
  { hosts: Object.keys(SERVERS) },
);
