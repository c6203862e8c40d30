// The `inspect` method: a summary of the page.

import { allRoots } from '../dom.js';
import { addressOf, pageHeader } from './addresses.js';
import { listedLine } from './lines.js';
import { Outline } from './outline.js';
import { inOnePass } from './pass.js';
import { CHECKABLE_ROLES, FIELD_ROLES } from './roles.js';
import { clip, squeeze } from './strings.js';
import { visibleText } from './text.js';

const MOST_LISTED = 20;
const LONGEST_TEXT = 600;

export function inspect() {
  return inOnePass(() => {
    const items = new Outline().of(document.documentElement);
    const roots = allRoots();
    const count = (/** @type {string} */ selector) =>
      roots.reduce((sum, root) => sum + root.querySelectorAll(selector).length, 0);
    const headings = items.filter(({ role }) => role === 'heading');
    const links = items.filter(({ role }) => role === 'link');
    const inputs = items.filter(({ role }) => FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role));
    const buttons = items.filter(({ role }) => role === 'button');
    /** @param {import('./items.js').Item[]} some */
    const first = some => some.slice(0, MOST_LISTED).map(listedLine);
    return {
      ...pageHeader(),
      meta: metaOf(document),
      counts: {
        elements: count('*'),
        headings: headings.length,
        links: links.length,
        buttons: buttons.length,
        inputs: inputs.length,
        forms: count('form'),
        images: count('img'),
        frames: count('iframe, frame'),
      },
      headings: first(headings),
      links: first(links),
      inputs: first(inputs),
      text: clip(
        squeeze(visibleText(document.querySelector('main') ?? undefined) || visibleText()),
        LONGEST_TEXT,
      ),
    };
  });
}

/**
 * @param {Document} page
 * @returns {Record<string, string | undefined>}
 */
function metaOf(page) {
  const content = (/** @type {string} */ name) =>
    page
      .querySelector(`meta[name="${name}" i], meta[property="${name}"]`)
      ?.getAttribute('content') || undefined;
  const canonical = page.querySelector('link[rel=canonical]');
  return {
    language: page.documentElement?.lang || undefined,
    description: content('description'),
    canonical: canonical ? addressOf(canonical) : undefined,
    robots: content('robots'),
    'og:title': content('og:title'),
    'og:image': content('og:image'),
    viewport: `${innerWidth}x${innerHeight}`,
    scrolled: `${Math.round(scrollY)} of ${page.documentElement?.scrollHeight ?? 0}`,
    state: page.readyState,
  };
}
