// Opening a test page that keeps a log, and reading that log.

import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { until } from '../support/wait.js';

/** `record('a b')` logs those events as `type:id`, from inside shadow roots too. */
const PRELUDE = `<script>
  window.log = [];
  window.$ = selector => document.querySelector(selector);
  window.record = (types, detail = () => '') => types.split(' ').forEach(type =>
    document.addEventListener(type, event => {
      const { id } = event.composedPath()[0];
      if (id) log.push(type + ':' + id + detail(event));
    }, true));
</script>`;

export const open = (host, html) => host.open(PRELUDE + html);

/** Asserts that a script comes to yield `expected`. */
export async function expectValue(host, script, expected) {
  let actual;
  const arrived = async () => isDeepStrictEqual((actual = await host.eval(script)), expected);
  await until(script, arrived, 5000).catch(() => {});
  assert.deepEqual(actual, expected);
}

/** Asserts what was logged since the last time, as one text. */
export async function expectLog(host, expected) {
  const read = `log.join(' ') === ${JSON.stringify(expected)} ? log.splice(0).join(' ') : log.join(' ')`;
  await expectValue(host, read, expected);
}

/** Asserts that a command fails with that code and message. It is not given long to wait. */
export async function expectError(host, args, code, pattern) {
  const error = await host.error(...args, '--timeout', 150);
  assert.equal(error.code, code, error.message);
  assert.match(error.message, pattern);
}
