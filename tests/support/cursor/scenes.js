// Suites whose tests each want a window of their own. They share one Cursor and run side by side,
// since most of their time goes on waiting for the product's deadlines.

import { after, before, describe, test } from 'node:test';
import { siteFor } from '../site.js';
import { SimulatedCursor } from './index.js';

/**
 * `declare` gets `scene(name, behaviour, body)`, and each body gets `{ window, shell, site, open }`,
 * where `open(html, headers)` serves a page and resolves with what `open` printed.
 */
export function inOwnWindows(title, declare) {
  describe(title, { concurrency: 4 }, () => {
    const cursor = new SimulatedCursor();
    before(() => cursor.setUp());
    after(() => cursor.stop());
    declare((name, behaviour, body) =>
      test(name, async t => {
        const window = await cursor.openWindow(`project-${cursor.windows.length}`, behaviour);
        const { shell } = window;
        const site = await siteFor(t);
        let pages = 0;
        const open = (html, headers) => shell.ok('open', site.page(`/${++pages}`, html, headers));
        await body({ window, shell, site, open });
      }),
    );
  });
}
