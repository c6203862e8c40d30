// The benchmark's site: real pages from Debian packages, and a small form to act on.

import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/machine.js';
import { Site } from '../support/site.js';

const SHARE = path.join(ROOT, '.cache/pages/usr/share');
const DOCS = path.join(SHARE, 'doc/python3.11/html');
const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/** The controls that the actions use, put at the top of a real page's text. */
const CONTROLS = `<form id="order" onsubmit="event.preventDefault(); note('Sent')">
  <label>Name <input id="name"></label> <label><input id="gift" type="checkbox"> Gift</label>
  <select id="size" aria-label="Size"><option>Small<option>Large</select>
  <input id="file" type="file" aria-label="File">
  <button id="add" type="button" onclick="note('Added')">Add</button>
  <b id="card" draggable="true">Card</b>
  <b id="bin" ondragover="event.preventDefault()" ondrop="note('Dropped')">Bin</b>
  <p id="notes" role="status"></p>
</form>
<script>let count = 0; function note(what) { notes.textContent = what + ' ' + ++count; }</script>`;

export const PAGES = {
  small: '/apache.html',
  medium: '/library/getopt.html',
  large: '/library/stdtypes.html',
  huge: '/contents.html',
  form: '/library/getopt-form.html',
  largeForm: '/library/stdtypes-form.html',
  signUp: '/sign-up.html',
  rows20k: '/rows-20000.html',
  rows200k: '/rows-200000.html',
};

/** Every page of the documentation whose source has 600 to 800 elements. */
export function midSizedPages() {
  const elementsIn = name => fs.readFileSync(path.join(DOCS, name), 'utf8').match(/<[a-z]/g).length;
  return fs
    .readdirSync(DOCS, { recursive: true })
    .filter(name => name.endsWith('.html') && Math.abs(elementsIn(name) - 700) <= 100)
    .map(name => `/${name}`);
}

export async function servePages() {
  const site = await new Site().start();
  for (const name of fs.readdirSync(DOCS, { recursive: true })) {
    site.route(`/${name}`, (_, response) => {
      const type = TYPES[path.extname(name)] ?? 'application/octet-stream';
      const headers = { 'content-type': type, 'cache-control': 'max-age=3600' };
      response.writeHead(200, headers).end(fs.readFileSync(path.join(DOCS, name)));
    });
  }
  const read = file => fs.readFileSync(file, 'utf8');
  site.page(PAGES.small, read(path.join(SHARE, 'apache2/default-site/index.html')));
  site.route('/icons/openlogo-75.png', (_, response) =>
    response.end(fs.readFileSync(path.join(SHARE, 'apache2/icons/openlogo-75.png'))),
  );
  for (const [form, plain] of [
    [PAGES.form, PAGES.medium],
    [PAGES.largeForm, PAGES.large],
  ]) {
    site.page(form, read(path.join(DOCS, plain)).replace('<h1>', `${CONTROLS}<h1>`));
  }
  site.page(PAGES.signUp, read(new URL('sign-up.html', import.meta.url)));
  for (const elements of [20_000, 200_000]) {
    const row = n => `<li><span>Order ${n}</span> <a href="#${n}">Open</a> <button>Cancel</button>`;
    const rows = Array.from({ length: elements / 4 }, (_, n) => row(n));
    site.page(`/rows-${elements}.html`, `<ul>${rows.join('')}</ul>`);
  }
  site.route('/api/sign-up', (_, response) => response.end('{}'));
  return site;
}
