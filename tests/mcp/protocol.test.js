// The protocol, the tool list and the checks on arguments. None of it needs a browser.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { BINARY, Machine, ROOT } from '../support/machine.js';
import { CLIENTS, STATELESS, Wire, connect } from './clients.js';

const machine = new Machine();
const { shell } = machine;
after(() => machine.remove());

const REVISION = 'io.modelcontextprotocol/protocolVersion';
const MODERN = { [REVISION]: STATELESS, 'io.modelcontextprotocol/clientCapabilities': {} };
const TARGET = 'ref selector';
/** The names that users' configurations and prompts rely on. */
const PROMISED = {
  open: 'url',
  navigate: 'url',
  snapshot: 'interactive',
  click: `${TARGET} snapshot waitNavigation`,
  dblclick: TARGET,
  rightclick: TARGET,
  hover: TARGET,
  type: `${TARGET} text value`,
  fill: `${TARGET} text value`,
  select_option: `${TARGET} value label index`,
  press: 'key',
  wait: `url text ${TARGET} timeoutMs`,
  resize: 'width height',
  screenshot: 'path',
  evaluate: 'script',
};
const PROMISED_BARE = `windows resolve pin status scroll lock unlock inspect console network tabs
  url title back forward reload`.split(/\s+/);

for (const kind of Object.keys(CLIENTS)) {
  test(`the ${kind} client lists, calls and survives its mistakes`, async t => {
    const { client, call, ok } = await connect(t, shell, { kind });
    const { tools } = await client.listTools();
    assert.ok(tools.length < 40, `${tools.length} tools`);
    assert.ok(client.getInstructions().length < 2000);
    assert.equal(client.getServerVersion().name, 'cursor-browser');
    if (kind === 'sdk 1' || kind === 'handshake') assert.deepEqual(await client.ping(), {});
    else assert.equal(client.getNegotiatedProtocolVersion(), STATELESS);

    await assert.rejects(call('clik'), { code: -32602, message: /did you mean browser_click\?/ });
    assert.match(await ok('windows'), /no live windows/);
    assert.ok(!fs.existsSync(machine.state), 'starting has no effects');
  });
}

test('the default list keeps its promised names within its budget', async t => {
  const answer = await new Wire(t, shell).exchange({
    id: 1,
    method: 'tools/list',
    params: { _meta: MODERN },
  });
  const bytes = Buffer.byteLength(JSON.stringify(answer));
  assert.ok(bytes < 14_000, `${bytes} bytes`);
  const tools = new Map(answer.result.tools.map(tool => [tool.name.replace('browser_', ''), tool]));
  for (const name of [...Object.keys(PROMISED), ...PROMISED_BARE]) {
    const wanted = ['workspace', ...(PROMISED[name]?.split(' ') ?? [])];
    const { properties } = tools.get(name).inputSchema;
    assert.deepEqual(
      wanted.filter(argument => !properties[argument]),
      [],
      name,
    );
  }
  assert.equal(tools.get('select_option').inputSchema.properties.value.type, 'string');
  assert.equal(tools.get('snapshot').annotations.readOnlyHint, true);
  for (const name of ['click', 'evaluate', 'open', 'command']) {
    assert.ok(!tools.get(name).annotations?.readOnlyHint, name);
  }
});

test('--tools all lists whatever browser_command names, with flat schemas', async t => {
  const list = async options => (await (await connect(t, shell, options)).client.listTools()).tools;
  const usual = await list();
  const all = await list({ command: `${BINARY}-mcp`, args: ['--tools', 'all'] });
  const others = usual.at(-1).description.match(/: (.*)\. /)[1];
  const expected = others.split(', ').map(name => `browser_${name.replaceAll('-', '_')}`);
  const names = all.map(tool => tool.name);
  assert.deepEqual(names.toSorted(), [...usual.map(tool => tool.name), ...expected].sort());
  assert.ok(names.length < 100 && names.includes('browser_upload'));

  for (const { name, inputSchema } of all) {
    assert.match(`cursor-browser__${name}`, /^[\w-]{1,60}$/);
    assert.doesNotMatch(JSON.stringify(inputSchema), /"(anyOf|oneOf|allOf|\$ref|stdin|env)":/);
    assert.ok(inputSchema.properties.workspace, name);
    for (const { type, items } of Object.values(inputSchema.properties)) {
      assert.equal(typeof type, 'string');
      assert.equal(Boolean(items), type === 'array');
    }
  }
  const manual = fs.readFileSync(path.join(ROOT, 'docs/mcp.md'), 'utf8');
  for (const { name } of usual) assert.ok(manual.includes(`\`${name.slice(8)}\``), name);
});

test('each era gets its own answers', async t => {
  const wire = new Wire(t, shell);
  const ask = (method, params) => wire.exchange({ id: 0, method, params });
  for (const [asked, given = asked] of [
    ['2024-11-05'],
    ['2025-03-26'],
    ['2025-06-18'],
    [STATELESS, '2025-11-25'],
    [undefined, '2025-11-25'],
  ]) {
    const { result } = await ask('initialize', { protocolVersion: asked });
    assert.equal(result.protocolVersion, given);
  }
  assert.deepEqual(Object.keys((await ask('tools/list')).result), ['tools']);
  const { result } = await ask('server/discover', { _meta: MODERN });
  assert.deepEqual([result.supportedVersions, result.resultType], [[STATELESS], 'complete']);
  assert.equal((await ask('ping', { _meta: MODERN })).error.code, -32601);
  assert.equal((await ask('tools/list', { _meta: { [REVISION]: STATELESS } })).error.code, -32602);
  const { error } = await ask('tools/list', { _meta: { ...MODERN, [REVISION]: '2099-01-01' } });
  assert.equal(error.code, -32022);
  assert.deepEqual(error.data, { supported: [STATELESS], requested: '2099-01-01' });
});

test('a bad line gets its error, and the loop goes on', async t => {
  const wire = new Wire(t, shell);
  const call = params => ({ id: 1, method: 'tools/call', params });
  for (const [line, id, code] of [
    ['{"jsonrpc":', null, -32700],
    [Buffer.from([0x22, 0xff, 0x22]), null, -32700],
    [Buffer.alloc(17 << 20, 'x'), null, -32600],
    ['42', null, -32600],
    [{ id: 'a', method: 'resources/list' }, 'a', -32601],
    [call({}), 1, -32602],
    [call({ name: 'browser_setup' }), 1, -32602],
    [call({ name: 'browser_title', arguments: [] }), 1, -32602],
  ]) {
    const answer = await wire.exchange(line);
    assert.deepEqual([answer.id, answer.error.code], [id, code]);
  }
  wire.send('');
  wire.send({ method: 'notifications/unheard-of' });
  wire.send({ method: 'notifications/cancelled', params: { requestId: 99 } });
  assert.deepEqual(await wire.exchange('{"jsonrpc":"2.0","id":0,"method":"ping"}\r'), {
    jsonrpc: '2.0',
    id: 0,
    result: {},
  });
  assert.equal(await wire.end(), 0);
  assert.equal(wire.received.length, 9);
});

test('a batch is answered as one, and piped requests are answered before the exit', async () => {
  const request = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
  const windows = id => request(id, 'tools/call', { name: 'browser_windows' });
  const notification = request(undefined, 'notifications/initialized');
  const lines = [[windows(1), notification, request(2, 'ping')], [notification], windows(3)];
  const input = lines.map(line => JSON.stringify(line)).join('\n');
  const answers = (await shell.with({ input }).ok('mcp')).trim().split('\n').map(JSON.parse);
  const ids = answers.map(answer => [answer].flat().map(one => one.id));
  assert.deepEqual(ids.map(group => group.sort().join()).sort(), ['1,2', '3']);
});

test('a wrong argument is a result that says how to correct it', async t => {
  const { ok, error } = await connect(t, shell);
  for (const [tool, input, expected] of [
    ['click', {}, /target is missing\nnext: add it \(arguments: ref or selector\)/],
    ['click', { selecter: 'a' }, /unknown argument "selecter"\nnext: did you mean selector\?/],
    ['click', { ref: 'e1', selector: 'a' }, /ref and selector disagree/],
    ['click', { ref: { id: 1 } }, /ref takes a string/],
    ['click', { ref: 'e1', snapshot: 'maybe' }, /snapshot takes true or false/],
    ['click', { ref: 'e1', page: 2 }, /would run `click` again/],
    ['resize', { width: -1, height: 2 }, /width takes a whole number/],
    ['wait', { text: 'a', timeoutMs: 1.5 }, /timeout takes a whole number/],
    ['title', { workspace: [] }, /workspace takes a string/],
    ['open', { url: 'file:///notes.txt' }, /\(blocked\)/],
    ['fill', { ref: 'e1', env: 'HOME' }, /unknown argument "env"/],
    ['run', { goal: 'Look', policy: { clicks: true } }, /unknown field `clicks`/],
    ['command', {}, /command is missing/],
    ['command', { command: "click 'open" }, /quote is not closed/],
    ['command', { command: 'clik e1' }, /did you mean `click`/],
    ['command', { command: 'fill e1 --env HOME' }, /cannot read environment variables/],
    ['command', { command: 'eval --stdin' }, /cannot read standard input/],
    ['command', { command: 'launch --browser ./mine' }, /can be named only in a terminal/],
    ['command', { command: 'skill codex' }, /not offered over MCP/],
    ['command', { command: 'tabs --json' }, /leave out --json/],
    ['command', { command: 'mcp' }, /not offered over MCP/],
    ['command', { command: 'serve' }, /unknown command/],
  ]) {
    assert.match(await error(tool, input), expected);
  }
  assert.match(await ok('command', { command: 'permissions mode' }), /granular/);
  const help = await ok('command', { command: 'cursor-browser help drag' });
  assert.equal(`${help}\n`, await shell.ok('help', 'drag'));
});
