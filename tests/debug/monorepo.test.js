// One of two like apps in a workspace, served by Vite under a base path.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { DevServer } from './dev-server.js';

const ABOUT = 'src/Über uns.jsx';
const FILES = {
  [ABOUT]: `import { forwardRef, memo } from 'react';
export const Btn = memo(forwardRef((props, ref) => <button ref={ref} {...props} />));
`,
  'src/App.jsx': `import { Btn } from './Über uns.jsx';
export default function App() {
  return <p><Btn onClick={() => globalThis.order.title}>Crash</Btn></p>;
}
`,
};

function declare(host) {
  let server, shell;
  const at = file => path.join(server.root, file);
  const verdict = async () => (await shell.run('verify', '--timeout', 60_000)).stdout;

  before(async () => {
    server = new DevServer('react');
    server.edit('vite.config.js', 'plugins:', `base: '/shop/', plugins:`);
    for (const [file, text] of Object.entries(FILES)) fs.writeFileSync(at(file), text);
    fs.cpSync(server.root, path.join(server.project, 'admin'), { recursive: true });
    // Only this file tells the two apart.
    fs.appendFileSync(at('src/App.jsx'), '// The shop\n');
    await server.start(host.site.url(''));
    shell = (await host.cursor.openWindow(server.project)).shell;
    await shell.ok('open', server.url);
    await shell.ok('wait', 'Crash', '--timeout', 60_000);
  });
  after(() => server.remove());

  test('`source` and stacks name the files of the app that is served', async () => {
    assert.deepEqual((await shell.ok('source', 'Crash')).trim().split('\n').slice(1), [
      `<button> web/${ABOUT}:2`,
      '<Btn> web/src/App.jsx:3',
      '<App> web/src/main.jsx:4',
    ]);
    assert.match(await shell.ok('click', 'Crash'), /\(web\/src\/App\.jsx:3:/);
  });

  test('so does a build error', async () => {
    fs.appendFileSync(at(ABOUT), 'const = ;\n');
    assert.match(await verdict(), new RegExp(`^build error in web/${ABOUT}:3: `, 'm'));
    fs.writeFileSync(at(ABOUT), FILES[ABOUT]);
    assert.match(await verdict(), /^ok/);
  });

  test('`verify` fails right after an imported file has gone', async () => {
    fs.renameSync(at(ABOUT), at('moved'));
    assert.match(await verdict(), /^FAILED/);
  });
}

// The bridge does this work, alike on every host.
onEveryHost('a monorepo', declare, { hosts: ['cursor'] });
