// Real pages from packages: two component libraries' examples and a documentation site.

import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGES = fileURLToPath(new URL('node_modules', import.meta.url));
const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.js': 'text/javascript' };
/** The pages link to fonts and counters elsewhere, which a test must not reach for. */
const LOCAL_ONLY = { 'content-security-policy': "default-src 'self' 'unsafe-inline' data:" };

/** Serves the HTML, styles and scripts below `folder` at `/prefix/`. */
export function serveFolder(site, prefix, folder) {
  for (const file of fs.readdirSync(folder, { recursive: true })) {
    const type = TYPES[path.extname(file)];
    if (!type) continue;
    site.route(`/${prefix}/${file}`, (_, response) => {
      response.writeHead(200, { 'content-type': type, ...LOCAL_ONLY });
      response.end(fs.readFileSync(path.join(folder, file)));
    });
  }
}

/** Returns the pages' URLs. */
export function serveRealPages(site) {
  serveFolder(site, 'admin', path.join(PACKAGES, 'startbootstrap-sb-admin-2'));
  serveFolder(site, 'backbone', path.join(PACKAGES, 'backbone'));
  const admin = ['index', 'tables', 'buttons', 'register'].map(name => `/admin/${name}.html`);
  return [...serveGovuk(site), ...[...admin, '/backbone/index.html'].map(each => site.url(each))];
}

/** Every published example of every component, some components to a page. */
function serveGovuk(site) {
  const root = path.join(PACKAGES, 'govuk-frontend/dist/govuk');
  serveFolder(site, 'govuk', root);
  const components = fs.readdirSync(path.join(root, 'components'));
  const examples = components
    .map(name => path.join(root, 'components', name, 'fixtures.json'))
    .filter(file => fs.existsSync(file))
    .map(file => JSON.parse(fs.readFileSync(file, 'utf8')).fixtures.filter(each => !each.hidden));
  return [0, 1, 2].map(page => {
    const body = examples.filter((_, index) => index % 3 === page).flat();
    const html = `<html lang="en"><link rel="stylesheet" href="/govuk/govuk-frontend.min.css">
      <body class="js-enabled govuk-frontend-supported">${body.map(withOwnIds).join('\n')}
      <script type="module">import { initAll } from '/govuk/govuk-frontend.min.js'; initAll();</script>`;
    return site.page(`/govuk-${page}`, html, LOCAL_ONLY);
  });
}

/** Each example was written to have a page to itself. */
function withOwnIds({ html }, index) {
  const references =
    / (id|for|aria-labelledby|aria-describedby|aria-controls|data-aria-controls)="([^"]*)"/g;
  return html.replace(
    references,
    (_, name, ids) => ` ${name}="${ids.replace(/\S+/g, `n${index}-$&`)}"`,
  );
}
