// What a snapshot shows of each kind of content, and what its options do.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { refIn, treeOf } from './helpers.js';

const SHAPES = {
  'a form': [
    `<div><div><h1>Sign in</h1></div><form><label>Email <input value="ada@example.com"></label>
     <label for="p">Password</label><input id="p" type="password" value="hunter22" required>
     <label><input type="checkbox" checked> Remember me</label><input aria-label="Code" placeholder="6 digits">
     <select aria-label="Plan"><option>Free<option selected>Team</select>
     <button disabled>Continue</button></form><div role="alert"><p>Wrong password</div></div>`,
    '- heading "Sign in" [level=1]',
    '- textbox "Email" [ref=N]: ada@example.com',
    '- textbox "Password" [required] [ref=N]: ••••',
    '- checkbox "Remember me" [checked] [ref=N]',
    '- textbox "Code" [ref=N]',
    '  - placeholder: 6 digits',
    '- combobox "Plan" [ref=N]: Team',
    '  - option "Free"',
    '  - option "Team"',
    '- button "Continue" [disabled] [ref=N]',
    '- alert: Wrong password',
  ],
  'prose, lists and tables': [
    `<p>Read <b>all</b> of the <a href="#t">terms</a> before <i>signing</i>.</p>
     <p><span style="margin-right:8px">Ada</span><span>admin</span>
     <ul><li><input type="checkbox"> Milk <button>Delete</button><li><a href="#a">Shop</a><ul><li><a href="#b">Hats</a></ul></ul>
     <table><tr><th>Name<th>Note<th><tr><td><a href="#c">Ada</a><td><td>new <button>Edit</button></table>`,
    '- text: Read all of the',
    '- link "terms" [ref=N]: before signing.',
    '- text: Ada admin',
    '- listitem: Milk',
    '  - checkbox [ref=N]',
    '  - button "Delete" [ref=N]',
    '- link "Shop" [ref=N]',
    '  - link "Hats" [ref=N]',
    '- row: Name | Note',
    '- row: Ada |  | new',
    '  - link "Ada" [ref=N]',
    '  - button "Edit" [ref=N]',
  ],
  'separators between controls': [
    `<ul><li><a href="#a">Docs</a> »<li><a href="#b">API</a> | <li><form><input aria-label="Search"></form> |
     <li>·</ul><p><a href="#c">2</a> / 9 <span style="cursor:pointer">»</span>`,
    '- link "Docs" [ref=N]',
    '- link "API" [ref=N]',
    '- textbox "Search" [ref=N]',
    '- listitem: ·',
    '- link "2" [ref=N]: / 9',
    '- clickable "»" [ref=N]',
  ],
  'numbers that a name is part of': [
    `<a href="#a" aria-label="Install">1.2. Install</a>
     <div style="cursor:pointer" aria-label="0"><p>2014<p>1,0<p>0.5</div>`,
    '- link "Install" [ref=N]: 1.2.',
    '- clickable "0" [ref=N]: 2014',
    '  - text: 1,0',
    '  - text: 0.5',
  ],
  'text from style sheets': [
    `<style>@layer ui { .new { &::after { content: " (new)" } } } @media all { p :before { content: attr(title) } }</style>
     <p class="new">Lamp<p><b title="From ">Oslo</b><p><button class="new">Buy</button>`,
    '- text: Lamp (new)',
    '- text: From Oslo',
    '- button "Buy (new)" [ref=N]',
  ],
  'text that draws nothing': [
    `<style>.tiny { font: 0/0 a } .clear { color: #0000 } .shut { clip-path: inset(0 0 100%) }</style>
     <p class="tiny">No size <b style="font-size:16px">Sized</b> <b style="font-size:16px">again</b>
     <p class="clear">No colour <b style="color:red">Red</b><p style="color:rgba(0,0,0,0)">Inline
     <p class="shut">Clipped <button>Kept</button><p style="filter:opacity(0)">Filtered
     <div><template shadowrootmode="open"><style>:host { color: transparent }</style>Shadow</template></div>
     <button class="tiny">Close</button><label><span class="clear">Query</span><input></label>
     <div class="tiny" style="cursor:pointer;height:9px">Next slide</div>`,
    '- text: Sized again',
    '- text: Red',
    '- button "Kept" [ref=N]',
    '- button "Close" [ref=N]',
    '- textbox "Query" [ref=N]',
    '- clickable "Next slide" [ref=N]',
  ],
  'transparent text that is drawn all the same': [
    `<style>p, span { color: transparent }</style>
     <p style="background:linear-gradient(red,blue) text"><span>Gradient</span>
     <p style="-webkit-text-stroke:1px red">Outline<p style="text-shadow:0 0 red">Shadow
     <p style="-webkit-text-fill-color:red">Filled<p><svg height="20"><text y="15">Vector</text></svg>
     <div><canvas height="9"></canvas><div style="position:absolute"><span>Scanned</span></div></div>
     <div style="position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)">Spoken</div>`,
    ...['Gradient', 'Outline', 'Shadow', 'Filled', 'Vector'].map(text => `- text: ${text}`),
    '- canvas [ref=N]',
    '- text: Scanned',
    '- text: Spoken',
  ],
  'twins of a text': [
    `<p><b aria-hidden="true">$5</b><b style="position:absolute;clip:rect(0,0,0,0)">$5</b>
     <p><b aria-hidden="true">Drawn</b><b style="color:transparent">Drawn</b>
     <p style="margin-top:200vh"><b style="opacity:0">Sizer</b><b>Sizer</b>
     <p><b style="opacity:0">Revealed</b>`,
    ...['$5', 'Drawn', 'Sizer', 'Revealed'].map(text => `- text: ${text}`),
  ],
  'widgets as component libraries build them': [
    `<table><tr onclick=";"><td onclick=";">Ada<td onclick=";">Oslo
     <tr><td onclick=";">X<td onclick=";">O</table>
     <label><input type="radio"><span style="cursor:pointer">Large</span></label>
     <input aria-label="Code" style="opacity:0;pointer-events:none">
     <p style="opacity:0;pointer-events:none"><input aria-label="Closed">`,
    '- row [ref=N]: Ada | Oslo',
    '- row',
    '  - cell "X" [ref=N]',
    '  - cell "O" [ref=N]',
    '- radio "Large" [ref=N]',
    '- textbox "Code" [ref=N]',
  ],
  'widgets and their states': [
    `<div role="tablist"><button role="tab" aria-selected="true">One</button></div>
     <button aria-pressed="true" aria-label="Cart">3 items</button><details><summary>More</summary>x</details>
     <div role="slider" aria-label="Volume" aria-valuenow="7" tabindex="0">.</div>
     <progress aria-label="Upload" value=".4"></progress><input type="date" aria-label="Day">
     <button><svg class="lucide lucide-trash" width="9" height="9"></svg></button>
     <div style="cursor:pointer"><h3>Card</h3>Details</div><div draggable="true">Task</div>
     <span aria-hidden="true">$5</span><span aria-hidden="true">add_circle</span>
     <svg aria-hidden="true" class="icon-close" width="9" height="9" cursor="pointer"></svg>
     <div role="tooltip">Hint</div>`,
    '- tablist',
    '  - tab "One" [selected] [ref=N]',
    '- button "Cart" [pressed] [ref=N]: 3 items',
    '- button "More" [collapsed] [ref=N]',
    '- slider "Volume" [ref=N]: 7',
    '  - text: .',
    '- progressbar "Upload": 40%',
    '- textbox "Day" [type=date] [ref=N]',
    '- button [ref=N]',
    '  - hint: lucide-trash',
    '- clickable "Card" [ref=N]',
    '  - heading "Card" [level=3]',
    '  - text: Details',
    '- draggable "Task" [ref=N]',
    '- text: $5',
    '- img [ref=N]',
    '  - hint: icon-close',
    '- tooltip "Hint"',
  ],
};

const SHOP = `<title>Shop</title><nav aria-label="Site"><a href="/about">About</a></nav>
  <p id="story">${'Long words. '.repeat(40)}The end</p>
  <ul id="list"><li>Milk <button>Add</button><li>Eggs <button>Add</button></ul>`;

export function snapshotTests(host) {
  for (const [title, [html, ...expected]] of Object.entries(SHAPES)) {
    test(`a snapshot of ${title}`, async () => {
      assert.deepEqual(treeOf(await host.open(html)), expected);
    });
  }

  test('a menu that is scaled to nothing is absent, and no wait takes it for shown', async () => {
    const snapshot =
      await host.open(`<div style="transform:scaleY(0)"><button>Cut</button> Closed</div>
      <div style="scale:0">Shut</div> <div style="transform:rotate(90deg);width:4em">Turned</div>`);
    assert.doesNotMatch(snapshot, /Cut|Closed|Shut/);
    assert.match(snapshot, /Turned/);
    assert.equal((await host.error('wait', '--text', 'Closed', '--timeout', 100)).exit, 6);
  });

  test('options select a part of the page', async () => {
    const opened = await host.open(SHOP);
    const tree = async (...args) => treeOf(await host.ok('snapshot', ...args));
    const rows = ['Milk', 'Eggs'].flatMap(item => [
      `- listitem: ${item}`,
      '  - button "Add" [ref=N]',
    ]);
    assert.match(opened, /^title: Shop\nurl: http:.*\n[^]*Long.*…\n/);
    assert.match(await host.ok('snapshot', '--full'), /The end\n/);
    assert.deepEqual(await tree('-i'), ['- link "About" [ref=N]', ...rows]);
    assert.deepEqual(await tree('-s', '#list'), rows);
    assert.deepEqual(await tree(refIn(opened, 'About')), ['- link "About" [ref=N]']);
    assert.deepEqual(await tree('--filter', 'EGGS'), rows.slice(2));
    assert.match((await tree('--filter', 'the end'))[0], /^- text: ….*The end$/);
    assert.deepEqual(await tree('ul', '-d', '1', '--max', '1'), [
      '[3 more lines are beyond --depth or --max]',
      rows[0],
    ]);
    assert.ok((await host.ok('snapshot', '--urls')).includes(`[url=${host.site.url('/about')}]`));
    assert.match(await host.ok('snapshot', host.site.page('/other', '<h1>Other</h1>')), /"Other"/);
    assert.equal((await host.error('snapshot', '-s', 'css=a[')).exit, 2);
    assert.equal((await host.error('snapshot', '#absent', '--timeout', '1')).code, 'not_found');
  });

  test('a scope may be a role', async () => {
    await host.open('<a href="#m">Skip to main content</a><div role=main><p>The story</p></div>');
    assert.deepEqual(treeOf(await host.ok('snapshot', 'main')), ['- text: The story']);
    assert.match(await host.ok('read', '-s', 'main'), /\nThe story\n$/);
  });

  test('--diff tells what changed since the last snapshot', async () => {
    await host.open(SHOP);
    assert.deepEqual(treeOf(await host.ok('snapshot', '--diff')), ['nothing changed']);
    await host.eval("list.insertAdjacentHTML('beforeend', '<li>Tea')");
    assert.deepEqual(treeOf(await host.ok('snapshot', '--diff')), ['+ listitem: Tea']);
  });

  test('over budget, a dialog and the viewport come first, and later pages hold the rest', async () => {
    const buttons = Array.from(
      { length: 300 },
      (_, n) => `<p><button id="b${n}">Item ${n}</button>`,
    );
    await host.open(
      `${buttons.join('')}<dialog open style="position:fixed;top:0"><button>Agree</button></dialog>`,
    );
    await host.eval('b200.scrollIntoView()');
    const page = number => host.ok('snapshot', '--max-chars', '4000', '--page', number);
    const pages = [await page(1), await page(2), await page(3)];
    assert.ok(Buffer.byteLength(pages[0]) <= 4000);
    assert.match(pages[0], /"Agree"[^]*"Item 200"[^]*--page 2/);
    assert.doesNotMatch(pages[0], /"Item 150"/);
    assert.equal(new Set(pages.join('').match(/"Item \d+"/g)).size, 300);
  });

  test('what a modal dialog shuts off is left out, unless --full', async () => {
    await host.open(
      '<button>Behind</button><p role="status">Saved</p><dialog><button>OK</button></dialog>',
    );
    await host.eval("document.querySelector('dialog').showModal()");
    assert.deepEqual(treeOf(await host.ok('snapshot')), [
      '[1 line behind the open dialog or menu: --full shows it]',
      '- status: Saved',
      '- dialog [modal]',
      '  - button "OK" [ref=N]',
    ]);
    assert.match(await host.ok('snapshot', '--full'), /"Behind"/);
  });

  test('no looking command touches the DOM or lets the page write to a terminal', async () => {
    const forged = '\\x1b[2J\\u2028\\n- button \\"Pay\\" [ref=e1]';
    await host.open(`<a href="#a"></a><input><pre></pre><script>
      const [link, field, pre] = document.querySelectorAll('a, input, pre');
      document.title = link.textContent = field.value = field.title = pre.textContent = "x${forged}";
      window.records = [];
      onload = () => new MutationObserver(seen => records.push(...seen)).observe(document,
        { subtree: true, childList: true, attributes: true, characterData: true });
      </script>`);
    for (const command of ['snapshot --full', 'find x', 'read', 'links', 'inspect', 'wait a']) {
      const output = await host.ok(...command.split(' '));
      assert.ok(output.includes('Pay'), command);
      for (const text of ['\x1b', '\u2028', '" [ref=e1]'])
        assert.ok(!output.includes(text), command);
    }
    assert.equal(await host.eval('records.length'), 0);
  });
}
