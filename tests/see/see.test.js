// Looking at pages, on every host. One file, so that each host starts once.

import { onEveryHost } from '../support/hosts.js';
import { changeTests } from './changes.js';
import { readingTests } from './reading.js';
import { refTests } from './refs.js';
import { reuseTests } from './reuse.js';
import { snapshotTests } from './snapshots.js';

function everything(host) {
  for (const declare of [snapshotTests, refTests, reuseTests, changeTests, readingTests])
    declare(host);
}

// With DevTools a hidden tab is drawn as if it were in front, which the hard pages check.
onEveryHost('seeing', everything, { hosts: ['chromium', 'cursor', 'cursor-no-cdp'] });
