// Refs in panes, columns and rows of fields, whose elements a page keeps for the next record.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { refIn } from './helpers.js';

/** `show` puts its values, in order, into the elements that have `data-cell`. */
const SHOW = `<script>function show(values) {
  document.querySelectorAll('[data-cell]').forEach((cell, n) => {
    cell['value' in cell ? 'value' : 'textContent'] = values.split('|')[n] ?? '';
  });
}</script>`;
const cell = (tag, attributes = '') =>
  `<${tag} data-cell ${attributes}>${tag === 'input' ? '' : `</${tag}>`}`;
const [H2, P, B, TH] = ['h2', 'p', 'b', 'th'].map(tag => cell(tag));
const button = name => `<button>${name}</button>`;
const field = (name, type = 'text') => `<label>${name} ${cell('input', `type=${type}`)}</label>`;
const [DELETE, CHOOSE] = ['Delete', 'Choose'].map(button);
const MASTER = `<ul><li>${button('Ada')}<li>${button('Bob')}</ul>`;
const twice = row => [1, 2].map(row).join('');

/** The markup, the control's line, what is shown first, then what its ref survives and what not. */
const PANES = {
  'a heading': [
    `<section>${H2}${P}${button('Löschen')}</section>`,
    'Löschen',
    'Ada|Open',
    ['Ada *|Closed', 'Ada (3)|Busy today'],
    ['Bob|Open'],
  ],
  'a number': [`<div>${H2}${button('Print')}</div>`, 'Print', 'Invoice 7', [], ['Invoice 8']],
  'a heading further out': [
    `<div>${H2}<div><h3>Danger</h3>${DELETE}</div></div>`,
    'Delete',
    'Ada',
    [],
    ['Bob'],
  ],
  'a bar above the heading': [
    `<div><div role=toolbar>${DELETE}</div><div>${H2}${P}</div></div>`,
    'Delete',
    'Lunch|Hi',
    ['Lunch|Hi all'],
    ['Taxes|Hi'],
  ],
  'a fixed heading': [
    `<div><h2>Details</h2><dl><dt>Name<dd>${B}<dt>City<dd>${B}</dl>${button('Call')}</div>`,
    'Call',
    'Ada|Oslo',
    ['Ada|Rome'],
    ['Bob|Rome'],
  ],
  'one word from a list': [`${MASTER}<div>${P}${button('Call')}</div>`, 'Call', 'Ada', [], ['Bob']],
  'a form': [
    `<form>${field('Name')}${field('City')}${button('Save')}</form>`,
    'Save',
    'Ada|Oslo',
    ['Ada|Rome', '|'],
    ['Bob|Oslo'],
  ],
  'a field of a form': [
    `<form>${field('Name')}${field('City')}</form>`,
    'Name',
    'Ada|Oslo',
    ['|'],
    ['Bob|Rome'],
  ],
  'a dialog': [
    `<dialog open><h2>Sure?</h2>${P}${button('OK')}</dialog>`,
    'OK',
    'This removes Ada.',
    [],
    ['This removes Bob.'],
  ],
  'a remark in a dialog': [
    `<dialog open><h2>Invite</h2><input>${P}${button('OK')}</dialog>`,
    'OK',
    'Too short',
    ['Looks good'],
    [],
  ],
  'a drop-down': [
    `${MASTER}<form><p><span><input role=combobox></span>${B}</p><p>Thanks</p>${button('Save')}</form>`,
    'Save',
    'Ada',
    ['Bob'],
    [],
  ],
  'a link': [`<aside>${H2}<a href="/edit">Edit</a></aside>`, 'Edit', 'Ada', [], ['Bob']],
  'a wizard': [
    `<div>${H2}${P}${button('Next')}</div>`,
    'Next',
    'Account|Who are you',
    ['Address|Where to'],
    [],
  ],
  'a counter': [
    `<div>${H2}${P}${DELETE}</div>`,
    'Delete',
    'Count 9|1 item',
    ['Count 10|200 items'],
    [],
  ],
  'a clock': [
    `<div>${H2}${P}${DELETE}</div>`,
    'Delete',
    '9:59:59 AM|just now',
    ['12:00:00 PM|2 minutes ago'],
    [],
  ],
  'a message': [
    `<div><h2>Sync</h2>${P}${button('Run')}</div>`,
    'Run',
    'Nothing yet',
    ['All is well'],
    [],
  ],
  'a toolbar': [
    `<div>${button('Export')}</div>${MASTER}<div>${H2}${P}</div>`,
    'Export',
    'Ada|Oslo',
    ['Bob|Rome'],
    [],
  ],
  'the list beside a pane': [
    `<h1>People</h1>${MASTER}<div>${H2}${P}</div>`,
    'Ada',
    'Ada|Oslo',
    ['Bob|Rome'],
    [],
  ],
  'a list in the pane': [
    `<div><h2>News</h2><ul><li>${B}<li>${B}</ul>${button('More')}</div>`,
    'More',
    'Rain|Wind',
    ['Sun|Snow'],
    [],
  ],
};

const COLUMNS = {
  'a price table': [
    `<table><tr><td>${TH}${TH}<tr><th>Plan<td>${CHOOSE}<td>${CHOOSE}</table>`,
    'Choose',
    'Basic · $5|Pro · $9',
    ['Basic · $50|Pro · $90'],
    ['Pro · $9|Team · $20'],
  ],
  'buttons in the heads': [
    `<table><tr><th>${B}${DELETE}<th>${B}${DELETE}</table>`,
    'Delete',
    'Ada|Bob',
    ['Ada|Cy'],
    ['Bob|Cy'],
  ],
  'a matrix': [
    `<table><thead><tr><td>${TH}${TH}<tbody>${twice(n => `<tr><td>Right ${n}${'<td><input type=checkbox>'.repeat(2)}`)}</table>`,
    'checkbox',
    'Ada|Bob',
    [],
    ['Bob|Ada'],
  ],
  'a grid': [
    `<div style="display:grid;grid:auto/1fr 1fr">${P}${P}${CHOOSE}${CHOOSE}</div>`,
    'Choose',
    'Basic|Pro',
    ['Basic|Team'],
    ['Pro|Team'],
  ],
  'stacked boxes': [
    `<div><div style="display:flex">${P}${P}</div><div style="display:flex"><p>${CHOOSE}<p>${CHOOSE}</div></div>`,
    'Choose',
    'Basic|Pro',
    ['Basic|Team'],
    ['Pro|Team'],
  ],
  'a plain table': [
    `<table><tr>${TH}<th>${twice(n => `<tr><td><a href=#a>Item ${n}</a><td><a href=#b>Edit</a>`)}</table>`,
    'Item 1',
    'Name',
    ['Name ▲'],
    [],
  ],
};

const CHOICE = '<select data-cell><option>Tea<option>Milk<option>Rum</select>';
const FIELD_ROWS = {
  'numbered rows': [
    twice(n => `<div>${field(`Guest ${n}`)}${DELETE}</div>`),
    'Delete',
    'Ada|Bob',
    ['Ada|Cy', '|'],
    ['Bob|', 'Eve|Bob'],
  ],
  'an empty row': [
    twice(() => `<div>${field('Guest')}${DELETE}</div>`),
    'Delete',
    '|Bob',
    ['Ada|Bob'],
    ['Bob|'],
  ],
  amounts: [
    twice(() => `<div>${cell('input', 'type=number')}${DELETE}</div>`),
    'Delete',
    '5|7',
    ['6|7'],
    ['7|9'],
  ],
  dates: [
    `<table>${twice(n => `<tr><td>${n}<td>${cell('input', 'type=date')}<td>${DELETE}`)}</table>`,
    'Delete',
    '2030-01-01|2030-02-02',
    [],
    ['2030-02-02|'],
  ],
  choices: [
    `<ul>${twice(() => `<li>${CHOICE}${DELETE}`)}</ul>`,
    'Delete',
    'Tea|Milk',
    ['Rum|Milk'],
    ['Milk|Rum'],
  ],
  'made-up ids': [
    ['a', 'b'].map(id => `<p>${cell('input', `id=:r${id}:`)}</p>`).join(''),
    'textbox',
    'Ada|Bob',
    [],
    ['Bob|Cy'],
  ],
  'named rows': [
    `<ul><li>Tea ${field('Amount', 'number')}${DELETE}<li>Rum ${field('Amount', 'number')}${DELETE}</ul>`,
    'Delete',
    '1|2',
    ['2|3'],
    [],
  ],
};

export function reuseTests(host) {
  const isAlive = async ref => (await host.run('is', 'enabled', ref)).code === 0;
  const show = values => host.eval(`show(${JSON.stringify(values)})`);

  for (const [kind, layouts] of Object.entries({
    pane: PANES,
    column: COLUMNS,
    'row of fields': FIELD_ROWS,
  })) {
    test(`a ref fails when its ${kind} shows another record, and only then`, async () => {
      await host.open(`<main></main>${SHOW}`);
      const wrong = [];
      for (const [title, [html, line, first, same, other]] of Object.entries(layouts)) {
        await host.eval(
          `document.querySelector('main').innerHTML = ${JSON.stringify(html)}, show(${JSON.stringify(first)})`,
        );
        const ref = refIn(await host.ok('snapshot'), line);
        for (const values of [...same, ...other]) {
          await show(values);
          if ((await isAlive(ref)) !== same.includes(values)) wrong.push(`${title}: ${values}`);
        }
      }
      assert.deepEqual(wrong, []);
    });
  }

  test('picking another record renews the refs of its pane, and the old ones say why', async () => {
    const opened = await host.open(`${SHOW}<div onclick="show(event.target.textContent)">
      ${button('Ada')}${button('Bob')}</div>${H2}${button('Call')}<script>show('Ada')</script>`);
    assert.match(await host.ok('click', refIn(opened, 'Bob')), /"Call" \[ref=e\d+\] \(new ref\)/);
    const { message } = await host.error('click', refIn(opened, 'Call'));
    assert.match(message, /was button "Call" under "Ada".*under "Bob"/);
    assert.ok(await isAlive(refIn(opened, 'Ada')));
  });

  test('a pane that is emptied in between is still known to have changed', async () => {
    const opened = await host.open(`${SHOW}<div>${H2}${DELETE}</div><script>show('Ada')</script>`);
    await show('Loading…');
    await host.ok('snapshot');
    await show('Bob');
    assert.equal(await isAlive(refIn(opened, 'Delete')), false);
  });

  test('refs follow what we do in their pane, but Delete not to the next record', async () => {
    const opened = await host.open(`${SHOW}<div>${H2}${P}
      <input aria-label=Title oninput="show(this.value + '|Oslo')">${button('Save')}${DELETE}
      <button onclick="show(steps.shift())">Weiter</button></div>
      <script>const steps = ['Bob|Rome', 'Cy|Bonn']; show('Ada|Oslo')</script>`);
    const [title, save, remove, next] = ['Title', 'Save', 'Delete', 'Weiter'].map(name =>
      refIn(opened, name),
    );
    await host.ok('fill', title, 'Eve');
    assert.ok(await isAlive(remove));
    await host.ok('click', next);
    await host.ok('click', next);
    assert.deepEqual(await Promise.all([title, save, remove].map(isAlive)), [true, true, false]);
  });

  test('rows of fields keep their refs while we fill one after another', async () => {
    const opened = await host.open(
      `${SHOW}${twice(n => `<div>${field(`Guest ${n}`)}${DELETE}</div>`)}<script>show('Ada|Bob')</script>`,
    );
    await host.ok('fill', refIn(opened, 'Guest 1'), 'Eve');
    await host.ok('fill', refIn(opened, 'Guest 2'), 'Zed');
    for (const nth of [0, 1]) assert.ok(await isAlive(refIn(opened, 'Delete', nth)));
  });
}
