// The skill: its examples run, and `skill` writes it without harming the user's files.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { SimulatedCursor } from '../support/cursor/index.js';
import { BINARY, Machine, ROOT } from '../support/machine.js';
import { Site } from '../support/site.js';

const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');
const SKILL = read(ROOT, 'skill/SKILL.md');
const BODY = SKILL.slice(SKILL.indexOf('# '));
const IN_FOLDER = 'skills/cursor-browser/SKILL.md';

const SIGN_UP = `<title>Sign up</title><input aria-label="Email" id="email">
  <button onclick="out.innerHTML = '<p role=status>Welcome, ' + email.value + '</p><a href=/settings>Settings</a>'">Create account</button>
  <div id="out"></div>`;
const SETTINGS = `<title>Settings</title><h1>Settings</h1>
  <form onsubmit="localStorage.saved = who.value + plan.value; return false">
    <label>Name <input id="who"></label>
    <label>Plan <select id="plan"><option>Free<option>Pro</select></label><button>Save</button>
  </form>
  <label>Password <input type="password" id="word"></label>
  <label><input type="checkbox" id="news"> Newsletter</label>
  <button onclick="confirm('Sure?') && setTimeout(() => this.after('Deleted'), 200)">Delete</button>`;

function user(t) {
  const machine = new Machine();
  t.after(() => machine.remove());
  const { shell, home } = machine;
  return { machine, shell, home, at: name => path.join(shell.cwd, name) };
}

test('every example runs on the simulated Cursor, and the transcript is real', async t => {
  const cursor = new SimulatedCursor({ env: { APP_PASSWORD: 'made-up' } });
  const site = await new Site().start();
  t.after(() => Promise.all([site.stop(), cursor.stop()]));
  site.page('/', SIGN_UP);
  site.page('/settings', SETTINGS);
  await cursor.setUp();
  const { shell } = await cursor.openWindow('my-app');
  cursor.machine.program('cursor-browser', [BINARY]);
  const run = async line => {
    const { code, stdout, stderr } = await shell.exec('sh', '-c', line);
    assert.equal(code, 0, `${line}\n${stdout}${stderr}`);
    return stdout;
  };

  const text = SKILL.replaceAll('localhost:3000', `localhost:${site.port}`);
  for (const [, language, block] of text.matchAll(/^```(\w+)\n([^]*?)^```/gm)) {
    if (language === 'sh') {
      for (const line of block.trim().split('\n')) await run(line);
    } else {
      for (const [, line, output] of block.matchAll(/^\$ (.*)\n([^$]*)/gm)) {
        assert.equal(await run(line), output);
      }
    }
  }
  const state = await shell.eval('[localStorage.saved, word.value, news.checked]');
  assert.deepEqual(state, ['AdaPro', 'made-up', true]);
});

test('the skill is short, and has a cure for each error of the Browser Tab', () => {
  assert.match(SKILL, /^---\nname: cursor-browser\ndescription: [^:#\n]{1,1024}\n---\n/);
  assert.ok(SKILL.length < 5000, `${SKILL.length} characters`);
  const [variants] = read(ROOT, 'src/command/error.rs').match(/pub enum Code \{[^}]*/);
  const codes = [...variants.matchAll(/^ +(\w+),/gm)].map(([, name]) =>
    name.replace(/\B[A-Z]/g, '_$&').toLowerCase(),
  );
  const cured = SKILL.match(/^\| `.*? \|/gm).flatMap(cell => cell.match(/\w+/g));
  assert.deepEqual([...cured, 'no_browser', 'browser_gone'].sort(), codes.sort());
});

test('each agent gets its own form, for the project and for the user', async t => {
  const { shell, home, at } = user(t);
  const block = /^<!-- cursor-browser:begin v1 .*-->\n\n# /;
  for (const [agent, file, start, userRoot] of [
    ['claude', `.claude/${IN_FOLDER}`, /^---\nname: /, '.claude'],
    ['grok', `.grok/${IN_FOLDER}`, /^---\nname: /, '.grok'],
    ['codex', 'AGENTS.md', block, '.agents'],
    ['opencode', 'AGENTS.md', block, '.config/opencode'],
    ['gemini', 'GEMINI.md', block, '.gemini'],
    [
      'Cursor',
      '.cursor/rules/cursor-browser.mdc',
      /^---\ndescription: D.*\nalwaysApply: false\n---\n/,
      '.cursor',
    ],
    [
      'windsurf',
      '.windsurf/rules/cursor-browser.md',
      /^---\ntrigger: model_decision\ndescription: D/,
      '.codeium/windsurf',
    ],
  ]) {
    fs.rmSync(at(file), { force: true });
    const printed = await shell.ok('skill', agent, '--print');
    assert.ok(!fs.existsSync(at(file)));
    assert.equal(await shell.ok('skill', agent), `wrote ${at(file)}\n`);
    assert.equal(read(at(file)), printed);
    assert.match(printed, start);
    assert.ok(printed.includes(BODY));
    assert.match(await shell.ok('skill', agent), /is up to date/);
    await shell.ok('skill', agent, '--global');
    assert.equal(read(home, userRoot, IN_FOLDER), SKILL);
  }
  await shell.ok('skill');
  assert.equal(read(at(`.agents/${IN_FOLDER}`)), SKILL);
  assert.equal((await shell.error('skill', 'emacs')).exit, 2);
});

test('a shared file keeps its bytes, its mode and the links to it', async t => {
  const { shell, at } = user(t);
  const mine = Buffer.concat([Buffer.from('\ufeff# Rules\r\n'), Buffer.from('café\r\n', 'latin1')]);
  fs.writeFileSync(at('CLAUDE.md'), mine, { mode: 0o640 });
  fs.symlinkSync('CLAUDE.md', at('AGENTS.md'));
  await shell.ok('skill', 'codex');
  const written = fs.readFileSync(at('CLAUDE.md'), 'latin1');
  assert.ok(written.startsWith(`${mine.toString('latin1')}\r\n<!--`));
  assert.doesNotMatch(written, /[^\r]\n/);

  fs.writeFileSync(at('CLAUDE.md'), `${written.replace('The loop', 'Old')}More`, 'latin1');
  await shell.ok('skill', 'codex');
  assert.equal(fs.readFileSync(at('CLAUDE.md'), 'latin1'), `${written}More`);
  assert.ok(fs.lstatSync(at('AGENTS.md')).isSymbolicLink());
  assert.equal(fs.statSync(at('CLAUDE.md')).mode & 0o777, 0o640);
});

test('what cannot be edited safely is refused and left alone', async t => {
  const { shell, machine, at } = user(t);
  const refusal = async agent => (await shell.error('skill', agent)).message;
  const damaged = '<!-- cursor-browser:begin v1 -->\nold\n\n# My own rules\n';
  fs.writeFileSync(at('AGENTS.md'), damaged);
  assert.match(await refusal('codex'), /on line 1 a block begins that never ends/);
  assert.equal(read(at('AGENTS.md')), damaged);

  const other = machine.folder('other');
  fs.symlinkSync(path.join(other, 'notes'), at('GEMINI.md'));
  assert.match(await refusal('gemini'), /could not follow/);
  fs.writeFileSync(path.join(other, 'notes'), 'mine');
  assert.match(await refusal('gemini'), /a link leads out of this folder/);
  fs.symlinkSync(other, at('.claude'));
  assert.match(await refusal('claude'), /a link leads out of this folder/);
  assert.deepEqual([fs.readdirSync(other), read(other, 'notes')], [['notes'], 'mine']);
});

test('setup serves the agents that are present, and loses no edit', async t => {
  const { shell, machine, home } = user(t);
  for (const agent of ['.claude', '.gemini']) machine.folder(home, agent);
  await shell.ok('setup');
  const [claude, shared] = ['.claude', '.agents'].map(root => path.join(home, root, IN_FOLDER));
  assert.deepEqual([read(claude), read(shared)], [SKILL, SKILL]);
  assert.ok(!fs.existsSync(path.join(home, '.codex')));

  fs.writeFileSync(claude, 'my edit');
  assert.match((await shell.run('doctor')).stdout, /\.claude.* not this version's/);
  assert.match(await shell.ok('setup'), /the earlier file is .*SKILL\.md\.1\.bak/);
  assert.deepEqual([read(claude), read(`${claude}.1.bak`)], [SKILL, 'my edit']);

  fs.writeFileSync(claude, 'another edit');
  await shell.ok('setup', '--uninstall');
  assert.equal(read(claude), 'another edit');
  assert.ok(!fs.existsSync(path.dirname(shared)));
});
