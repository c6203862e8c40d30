// A ref names one element, and stops working when that element stands for something else.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { refIn } from './helpers.js';

/** An index-keyed list: `draw` keeps each row's elements and swaps only their text. */
const listOf = (row, tag = 'div') => `<div id="list"></div><script>
  function draw(records) {
    while (list.children.length > records.length) list.lastChild.remove();
    records.forEach((cells, i) => {
      if (!list.children[i]) list.insertAdjacentHTML('beforeend', '<${tag} class="row">${row}</${tag}>');
      list.children[i].querySelectorAll('[data-cell]').forEach((cell, n) => {
        cell[cell.localName === 'input' ? 'value' : 'textContent'] = cells.split('|')[n] ?? '';
      });
    });
  }</script>`;
const CELLS =
  '<b data-cell></b> <i data-cell></i> <u data-cell></u> <span><button>Delete</button></span>';

/** The rows before and after, and whether the first row's button still means the same record. */
const SWAPS = [
  ['a status', ['Ada|Open', 'Bob|Open'], ['Ada|Closed for good', 'Bob|Open'], true],
  [
    'a leading status',
    ['Open|Order 1001', 'Done|Order 1002'],
    ['Sent|Order 1001', 'Done|Order 1002'],
    true,
  ],
  ['a quantity in the text', ['Apples × 2', 'Pears × 1'], ['Apples × 3', 'Pears × 1'], true],
  ['a bare count', ['0', '0'], ['1', '0'], true],
  ['every price', ['ACME|10.5', 'INIT|3.25'], ['ACME|10.7', 'INIT|3.1'], true],
  ['a later row going', ['Ada|2', 'Bob|1', 'Cy|1'], ['Ada|3', 'Cy|1'], true],
  ['its row going', ['Ada|Open', 'Bob|Open'], ['Bob|Open'], false],
  ['its row going, with row numbers', ['1|Ada', '2|Ada', '3|Bob'], ['1|Bob'], false],
  ['a scroll of a virtual list', ['Item 5', 'Item 6'], ['Item 25', 'Item 26'], false],
  [
    'the next page',
    ['Open|Order 1001', 'Done|Order 1002'],
    ['Open|Order 2001', 'Sent|Order 2002'],
    false,
  ],
  [
    'a namesake moving up',
    ['Ada|Lovelace', 'Ada|Byron', 'Bob|Ross'],
    ['Ada|Byron', 'Bob|Ross'],
    false,
  ],
  ['another record in its place', ['Ada|admin', 'Bob|user'], ['Eve|admin', 'Bob|user'], false],
  ['rows known by number alone', ['7', '8', '9'], ['8', '9'], false],
];

export function refTests(host) {
  const isAlive = async ref => (await host.run('is', 'enabled', ref)).code === 0;
  const draw = rows => host.eval(`draw(${JSON.stringify(rows)})`);

  test('a ref follows its record, not its place in a list', async () => {
    await host.open(listOf(CELLS));
    for (const [title, before, after, survives] of SWAPS) {
      await host.eval(`draw([]), draw(${JSON.stringify(before)})`);
      const ref = refIn(await host.ok('snapshot'), 'Delete');
      await draw(after);
      assert.equal(await isAlive(ref), survives, title);
    }
  });

  test('a recycled ref says what it was, and the element gets a new one', async () => {
    await host.open(listOf(CELLS, 'li'));
    await draw(['Fix gate', 'Trim hedge']);
    const ref = refIn(await host.ok('snapshot'), 'Delete');
    assert.equal(refIn(await host.ok('snapshot'), 'Delete'), ref);
    await draw(['Trim hedge']);
    const renewed = refIn(await host.ok('snapshot'), 'Delete');
    const { exit, code, message } = await host.error('click', ref);
    assert.deepEqual([exit, code], [4, 'stale_ref']);
    assert.match(message, /was button "Delete" in the row "Fix gate".*"Trim hedge"/);
    assert.ok(renewed !== ref && (await isAlive(renewed)));
  });

  test('rows are found without an element of their own, and by their pictures', async () => {
    const button = '<button>Delete</button>';
    for (const [title, row, head = '', foot = ''] of [
      ['a grid', `<span data-cell></span><span>admin</span><div>${button}</div>`, '<b>Users</b>'],
      ['a footer', `<span data-cell></span>${button}`, '', '<span>Total</span>'],
      ['the button first', `<dd>${button}</dd><dt data-cell></dt>`],
      ['two table rows each', `<tr><td data-cell><tr><td>${button}`, '<table>', '</table>'],
      ['pictures', `<div><img data-cell width=9 height=9>${button}</div>`],
    ]) {
      await host.open(`<div>${head}${row.repeat(3)}${foot}</div><script>
        const draw = names => document.querySelectorAll('[data-cell]').forEach((cell, i) => {
          cell[cell.localName === 'img' ? 'alt' : 'textContent'] = names[i];
        });
        draw(['Ada', 'Bob', 'Cy'])</script>`);
      const ref = refIn(await host.ok('snapshot'), 'Delete');
      await draw(['Ada', 'Cy', 'Bob']);
      assert.equal(await isAlive(ref), true, title);
      await draw(['Cy', 'Ada', 'Bob']);
      assert.match((await host.error('click', ref)).message, /in the row "Ada.*row "Cy/, title);
    }
  });

  test('a row is known past its long prose, and whatever its stripes', async () => {
    const row = (name, kind) =>
      `<div class="${kind} card"><p>${'Lorem ipsum '.repeat(50)}</p><b id=${kind}>${name}</b><button>Delete</button></div>`;
    const opened = await host.open(row('Ada', 'odd') + row('Bob', 'even'));
    await host.eval("odd.textContent = 'Bob', even.textContent = 'Ada'");
    assert.equal(await isAlive(refIn(opened, 'Delete')), false);
  });

  test('a twin that no one can see gives way, but not a row that awaits the pointer', async () => {
    const hidings = [
      'clip-path:inset(100%)',
      'position:absolute;left:-9999px',
      'position:fixed;right:0;translate:100%',
      'opacity:0',
      'backface-visibility:hidden;transform:rotateY(180deg)',
    ];
    const pairs = hidings.map(
      (style, n) =>
        `<div style="${style}"><button>Go ${'abcde'[n]}</button></div><button id=real${n}>Go ${'abcde'[n]}</button>`,
    );
    await host.open(`${pairs.join('')}
      <ul><li>Ada <button>Edit</button><li>Bob <button style="opacity:0">Edit</button></ul>
      <div style="position:fixed;bottom:0;width:99px;overflow:auto;white-space:nowrap">
        <button>Add</button><button style="margin-left:200vw">Add</button></div>`);
    for (const [n, style] of hidings.entries())
      assert.equal(await host.ok('get', 'attr', `Go ${'abcde'[n]}`, 'id'), `real${n}\n`, style);
    for (const target of ['Edit', 'Add'])
      assert.equal((await host.error('click', target)).code, 'ambiguous', target);
  });

  test('what a listener further out looks for is a control', async () => {
    await host.open(`<p><span data-do=a>Archive</span> <span class=later>Snooze</span></p>
      <p class=menu>Menu text</p><div id=bar><b>Tools</b> <i data-tool-id=1>Crop</i></div>`);
    // Without DevTools, listeners from before the load has ended are not seen.
    await host.eval(`document.addEventListener('click', ({ target }) => {
        if (target.closest('[data-do]') || target.classList.contains('later')) return;
        if (!target.closest('.menu') || target.closest('p')) return;
      });
      bar.addEventListener('click', event => event.target.dataset.toolId)`);
    const snapshot = await host.ok('snapshot');
    for (const name of ['Archive', 'Snooze', 'Crop'])
      assert.ok(snapshot.includes(`clickable "${name}"`), snapshot);
    assert.match(snapshot, /text: Menu text/);
  });

  test("what jQuery's delegation names is a control", async () => {
    const jQuery = createRequire(import.meta.url).resolve('jquery');
    host.site.route('/jquery.js', (_, response) => response.end(readFileSync(jQuery)));
    const opened =
      await host.open(`<p>Draft <span class=undo>Undo</span></p><script src=/jquery.js></script>
      <script>$(document).on('click', '.undo', () => {})</script>`);
    assert.match(opened, /clickable "Undo"/);
  });

  test('a nameless control is hinted at by its class, and a resize handle is left out', async () => {
    const box = name => `<div class="${name}" style="height:9px" onmousedown=";"></div>`;
    const opened = await host.open(`${box('cal-prev-month')}<p>May</p>${box('col-resize-handle')}`);
    assert.equal(opened.match(/clickable/g).length, 1);
    assert.match(opened, /hint: cal-prev-month/);
  });

  test('a password stays hidden in the field that is swapped in to show it', async () => {
    await host.open(`<p><input aria-label=User value=hunter2></p><p><input type=password value=hunter2></p>
      <button onclick="document.querySelector('[type=password]').outerHTML = '<input id=shown value=hunter2>'">Show</button>`);
    assert.doesNotMatch(await host.ok('click', 'Show'), /hunter2/);
    assert.equal(await host.ok('get', 'html', '#shown'), '<input id="shown" value="***">\n');
    assert.match(await host.ok('snapshot'), /"User".*: hunter2/);
  });

  test('rows of fields are known by their values, which we may edit', async () => {
    await host.open(listOf('<input data-cell aria-label="Guest"><button>Remove</button>'));
    await draw(['Ada', 'Bob']);
    const snapshot = await host.ok('snapshot');
    const [field, button] = [refIn(snapshot, 'Guest'), refIn(snapshot, 'Remove')];
    await host.ok('fill', field, 'Eve');
    assert.ok((await isAlive(field)) && (await isAlive(button)));
    await draw(['Bob']);
    assert.equal(await isAlive(button), false);
  });

  test('a card is known by its title, however its links are wrapped', async () => {
    const links = '<a href="#e">Edit</a> <a href="#d">Delete</a>';
    await host.open(
      listOf(`<p class="flex"><a href="#t" data-cell></a></p><p class="flex">${links}</p>`),
    );
    await draw(['Ada', 'Bob']);
    const ref = refIn(await host.ok('snapshot'), 'Delete');
    await draw(['Bob']);
    assert.equal(await isAlive(ref), false);
  });

  test("a form's fields keep their refs when the page clears them", async () => {
    const opened = await host.open(
      '<input aria-label="To" value="Ada"><input aria-label="Subject" value="Lunch">',
    );
    await host.eval("document.querySelectorAll('input').forEach(field => field.value = '')");
    assert.ok(await isAlive(refIn(opened, 'Subject')));
  });

  test('a label may change by our own action, but not into another record', async () => {
    const opened = await host.open(`
      <button onclick="this.textContent = this.textContent === 'Play' ? 'Pause' : 'Play'">Play</button>
      <button id="risky">Save draft</button><button id="inbox">Inbox (1)</button>
      ${listOf('<button data-cell></button>', 'li')}
      <script>draw(['red', 'green', 'blue']); list.onclick = () => draw(['green', 'blue']);</script>`);
    const [play, risky, inbox, red] = ['Play', 'Save', 'Inbox', 'red'].map(name =>
      refIn(opened, name),
    );
    assert.ok((await host.ok('click', play)).includes(`"Pause" [ref=${play}]`));
    await host.ok('click', red);
    await host.ok('click', risky);
    await host.eval("risky.textContent = 'Delete account', inbox.textContent = 'Inbox (2)'");
    assert.deepEqual(await Promise.all([play, inbox, risky, red].map(isAlive)), [
      true,
      true,
      false,
      false,
    ]);
  });

  test('text names the control before a mention of it, and never a longer name for a hidden one', async () => {
    await host.open(`<h1>Details</h1><button>Details</button><details><summary>Extra</summary></details>
      <label>Email * <input name="login" placeholder="you@example.com"></label>
      <button hidden>Delete</button><button>Delete account</button><i data-testid="x y">Saved</i>`);
    const targetOf = async target => (await host.json('wait', target, '--timeout', '1')).found[0];
    for (const [target, role, name] of [
      ['Details', 'button', 'Details'],
      ['email', 'textbox', 'Email *'],
      ['login', 'textbox', 'Email *'],
      ['you@example.com', 'textbox', 'Email *'],
      ['account', 'button', 'Delete account'],
      ['role=heading[name="details"]', 'heading', 'Details'],
      ['testid=x y', 'i', 'Saved'],
    ]) {
      const found = await targetOf(target);
      assert.deepEqual([found.role, found.name], [role, name], target);
    }
    for (const [target, code] of [
      ['Delete', 'not_visible'],
      ['Save', 'not_found'],
      ['#a[', 'usage'],
    ]) {
      assert.equal((await host.error('click', target, '--timeout', '1')).code, code, target);
    }
  });
}
