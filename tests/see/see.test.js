// Looking at pages, on every host. One file, so that each host starts once.

import { onEveryHost } from '../support/hosts.js';
import { changeTests } from './changes.js';
import { readingTests } from './reading.js';
import { refTests } from './refs.js';
import { reuseTests } from './reuse.js';
import { snapshotTests } from './snapshots.js';

onEveryHost('seeing', host => {
  for (const declare of [snapshotTests, refTests, reuseTests, changeTests, readingTests])
    declare(host);
});
