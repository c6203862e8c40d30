// Every hard page, on every host.

import { before, describe, test } from 'node:test';
import { onEveryHost } from '../support/hosts.js';
import { CASES, runCase, serveCases } from './runner.js';

/** What no script can do for itself, and so a Cursor without DevTools cannot. */
const NEEDS_DEVTOOLS = {
  'clickable-div-b': 'listeners that were added before the recorder arrived cannot be seen',
};

// The steps mostly wait, so the hosts take them side by side.
describe('hard pages', { concurrency: true }, () => {
  onEveryHost('cases', host => {
    describe('in turn', { concurrency: false }, () => {
      before(() => serveCases(host.site));
      const isPossible = ({ name }) => host.name !== 'cursor-no-cdp' || !(name in NEEDS_DEVTOOLS);
      for (const each of CASES.filter(isPossible)) test(each.name, () => runCase(host, each));
    });
  });
});
