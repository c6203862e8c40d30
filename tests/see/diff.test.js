// The alignment behind the changes in a reply, on seeded random edits.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { align } from '../../src/page/engine/see/diff.js';

test('an edited list keeps every row that was not touched, with its repeated lines', () => {
  let seed = 7;
  const below = limit => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 300; round++) {
    const rows = Array.from({ length: 2 + below(30) }, (_, n) => `row ${n}`);
    const edited = rows.flatMap(row => [[], [row], [row], [`new ${row}`, row]][below(4)]);
    const [before, after] = [rows, edited].map(list => list.flatMap(row => [row, 'Delete']));
    const origins = align(before, after);

    const matched = origins.filter(origin => origin >= 0);
    assert.ok(matched.every((origin, at) => at === 0 || origin > matched[at - 1]));
    assert.ok(origins.every((origin, at) => origin < 0 || before[origin] === after[at]));
    const kept = after.filter((line, at) => origins[at] >= 0 && line !== 'Delete');
    assert.deepEqual(
      kept,
      edited.filter(row => rows.includes(row)),
      `round ${round}`,
    );
    assert.ok(matched.length >= 2 * kept.length, `round ${round}`);
  }
});
