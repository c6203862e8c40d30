// Many windows, many agents and many commands. Their counts are printed for docs/recovery.md.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cursorFor } from '../support/cursor/index.js';
import { BINARY } from '../support/machine.js';
import { siteFor } from '../support/site.js';
import { actWhileKilling, sendCommands, startWindows } from './loads.js';

test('32 windows that start at once all register, on distinct ports', async t => {
  const cursor = await cursorFor(t);
  const entries = await startWindows(cursor, 32);
  assert.equal(new Set(entries.map(entry => entry.port)).size, 32);
  assert.equal((await cursor.machine.shell.json('windows')).length, 32);
});

test('1,000 actions while bridges are killed: the right window, once, or an error', async t => {
  const size = { agents: 8, actions: 1000, windows: 4 };
  const { actions, received, kills } = await actWhileKilling(
    await cursorFor(t),
    await siteFor(t),
    size,
  );
  for (const { value, window, error } of actions) {
    const reached = received.flatMap((values, index) =>
      values.filter(own => own === value).map(() => index),
    );
    if (reached.length > 0 || !error) assert.deepEqual(reached, [window], value);
    // An error that invites a retry promises that nothing ran.
    if (error?.retryable) assert.deepEqual(reached, [], `${value}: ${error.message}`);
    if (error) assert.match(error.code, /^(outcome_unknown|bridge_down)$/, error.message);
  }
  const errors = actions.filter(action => action.error).length;
  t.diagnostic(`${kills} kills, ${errors} errors, ${received.flat().length} actions happened`);
  assert.ok(kills >= 20 && errors > 0, 'the kills must hit commands in flight');
  assert.ok(errors < 250, 'and most commands must get through');
});

const onLinux = { skip: process.platform !== 'linux' && 'it reads /proc' };

// The benchmark sends 10,000, to the release build.
test('over 3,000 commands the bridge stays small, and nothing grows', onLinux, async t => {
  const window = await (await cursorFor(t)).openWindow('project');
  const { failed, early, end } = await sendCommands(window, await siteFor(t), 3000);
  t.diagnostic(JSON.stringify({ early, end }));
  assert.equal(failed, 300, 'only the command that is meant to');
  // The peak counts the program's code, which in a debug build is over the limit by itself.
  if (!BINARY.includes('/debug/')) assert.ok(end.peakKb < 15_000);
  assert.ok(end.heapKb < 4000);
  assert.ok(end.heapKb - early.heapKb < 500);
});
