// Real libraries from npm, operated through the commands.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { onEveryHost } from '../support/hosts.js';
import { expectError, expectLog, expectValue, open } from './page.js';

const bundles = {};

async function openApp(host, file) {
  bundles[file] ??= build({
    entryPoints: [fileURLToPath(new URL(`apps/${file}`, import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    jsx: 'automatic',
  });
  const [{ text }] = (await bundles[file]).outputFiles;
  host.site.route(`/${file}`, (_, response) => {
    response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(text);
  });
  await open(host, `<div id=app></div><script src="/${file}"></script>`);
}

async function steps(host, ...commands) {
  for (const command of commands) await host.ok(...command);
}

function libraryTests(host) {
  test('react-hook-form validates on blur and submits', async () => {
    await openApp(host, 'react.jsx');
    await host.ok('fill', 'Email', 'ada');
    assert.match(await host.ok('type', 'Name', 'Ada'), /Not an email address/);
    // Leaving the field takes its error away, which moves the button between press and release.
    await steps(host, ['type', 'Email', '@example.com'], ['click', 'Sign up']);
    await expectLog(host, 'ada@example.com,Ada');
  });

  test('a Radix menu answers to the pointer and to keys', async () => {
    await openApp(host, 'react.jsx');
    await steps(host, ['click', 'Actions'], ['click', 'Rename']);
    await steps(host, ['click', 'Actions'], ['hover', 'Share'], ['click', 'By link']);
    await expectValue(host, `!$('[role=menu]')`, true);
    await steps(
      host,
      ['focus', 'Actions'],
      ['press', 'Enter'],
      ['press', 'ArrowDown'],
      ['press', 'Enter'],
    );
    await expectLog(host, 'rename link archive');
  });

  test('a Radix dialog holds a select, a check box and a controlled field', async () => {
    await openApp(host, 'react.jsx');
    await host.ok('click', 'Settings');
    await expectError(host, ['fill', 'Email', 'x'], 'covered', /covered by/);
    await steps(host, ['fill', 'Title', 'Road'], ['type', 'Title', 'map'], ['check', 'Public']);
    await steps(host, ['click', 'Fruit'], ['click', 'Pear'], ['select-option', 'Fruit', 'Fig']);
    await steps(host, ['click', 'Done'], ['click', 'Settings'], ['press', 'Escape']);
    await expectLog(host, 'public:true Pear Fig Roadmap');
    await expectValue(host, `!$('[role=dialog]')`, true);
  });

  test('a Radix slider is filled and dragged', async () => {
    await openApp(host, 'react.jsx');
    await host.ok('fill', 'Volume', '35');
    assert.equal(await host.eval('volume'), 35);
    await host.ok('drag', 'Volume', 'Loudest');
    assert.equal(await host.eval('volume'), 100);
  });

  test('a virtualised list draws the rows that are scrolled to', async () => {
    await openApp(host, 'react.jsx');
    await steps(host, ['scroll', '#rows', '--top', 150000], ['click', 'Row 5004']);
    await expectLog(host, 'row:5004');
  });

  test('dnd-kit reorders a list', async () => {
    await openApp(host, 'react.jsx');
    await steps(host, ['drag', 'Plan', 'Test'], ['drag', 'Ship', 'Build']);
    await expectLog(host, 'Build,Test,Plan,Ship Ship,Build,Test,Plan');
  });

  test('Vue binds every kind of field', async () => {
    await openApp(host, 'vue.js');
    await steps(host, ['fill', 'Name', 'Nobody'], ['press', 'Escape'], ['type', 'Name', 'Ada']);
    await host.ok('fill', '-f', 'Age=36', 'Size=L', 'Gift=true', 'Note=Soon', '--submit');
    await expectLog(host, '{"name":"Ada","note":"Soon","age":36,"size":"L","tags":["gift"]}');
  });

  test('IMask formats what is typed and filled', async () => {
    await openApp(host, 'vue.js');
    assert.match(await host.ok('type', 'Phone', '5551234567'), /\(555\) 123-4567/);
    await host.ok('fill', 'Phone', '0209876543');
    assert.equal(await host.eval('phone.value'), '(020) 987-6543');
  });

  test('SortableJS reorders a list', async () => {
    await openApp(host, 'vue.js');
    await steps(host, ['drag', 'One', 'Three'], ['drag', 'Four', 'Two']);
    await expectLog(host, 'Two,Three,One,Four Four,Two,Three,One');
  });

  test('Shoelace components take input through their shadow roots', async () => {
    await openApp(host, 'shoelace.js');
    await steps(host, ['fill', 'City', 'Oslo'], ['select-option', 'Unit', 'Kelvin']);
    await steps(host, ['check', 'Show wind'], ['click', 'sl-switch'], ['click', 'Save']);
    await expectLog(host, 'city=Oslo&unit=k&wind=on&alerts=on');
    await steps(host, ['click', 'About'], ['press', 'Escape']);
    await expectValue(host, `$('sl-dialog').open`, false);
  });

  test('Tiptap appends, formats and replaces', async () => {
    await openApp(host, 'editors.js');
    await host.ok('type', 'Notes', ' item\n- milk');
    await steps(host, ['select-text', 'Notes', 'item'], ['press', 'ControlOrMeta+i']);
    assert.match(
      await host.eval('prose.getHTML()'),
      /^<p><strong>Agenda<\/strong><\/p><p>First <em>item<\/em><\/p><ul><li><p>milk<\/p>/,
    );
    await host.ok('fill', 'Notes', 'Use <i> & go\nSecond');
    assert.equal(await host.eval(`prose.getText({ blockSeparator: '|' })`), 'Use <i> & go|Second');
    await host.ok('fill', 'Notes', '');
    assert.equal(await host.eval('prose.isEmpty'), true);
  });

  test('CodeMirror appends to and replaces a document that it draws in part', async () => {
    await openApp(host, 'editors.js');
    await host.ok('type', 'Code', 'f(1);');
    assert.equal(await host.eval('String(code.state.doc).slice(13993)'), 'let x;\nf(1);');
    const program = 'if (a) {\n  b();\n}\n'.repeat(300);
    assert.doesNotMatch(await host.ok('fill', 'Code', program), /the field holds/);
    assert.equal(await host.eval('String(code.state.doc)'), program);
  });
}

onEveryHost('libraries', libraryTests, { hosts: ['cursor-hidden'] });
onEveryHost('libraries in a hidden tab', libraryTests, {
  hosts: ['cursor-no-cdp'],
  behaviour: { hidden: true },
});
