// Small aids for reading snapshots in tests.

import assert from 'node:assert/strict';

/** The lines below the title and the URL, with every ref number written as `N`. */
export const treeOf = output =>
  output
    .trimEnd()
    .split('\n')
    .filter(line => !/^(title|url): /.test(line))
    .map(line => line.replace(/\[ref=e\d+\]/g, '[ref=N]'));

/** The ref on the nth line that has one and holds `text`. */
export function refIn(output, text, nth = 0) {
  const lines = output.split('\n').filter(line => line.includes(text) && line.includes('[ref='));
  assert.ok(lines[nth], `no ref for ${text} in:\n${output}`);
  return /\[ref=(e\d+)\]/.exec(lines[nth])[1];
}
