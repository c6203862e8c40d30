// What each action does, with the same expectations for real input and for DOM events.

import { onEveryHost } from '../support/hosts.js';
import { fieldTests } from './suites/fields.js';
import { keyboardTests } from './suites/keyboard.js';
import { listTests } from './suites/lists.js';
import { pointerTests } from './suites/pointer.js';

function everything(host) {
  pointerTests(host);
  keyboardTests(host);
  fieldTests(host);
  listTests(host);
}

onEveryHost('acting', everything, { hosts: ['chromium', 'cursor'] });

// With DevTools a hidden tab is made to act as if it were in front, which the hard pages and the
// libraries check. Without, it gets no focus events and no frames, which is the hardest case.
onEveryHost('acting in a hidden tab', everything, {
  hosts: ['cursor-no-cdp'],
  behaviour: { hidden: true },
});
