// What an action's reply says has changed.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { treeOf } from './helpers.js';

const LIST = '<ul id="list"><li>Ada<li>Bob<li>Cy</ul>';

/** What is on the page beside the button, what its click does, and the lines of the reply. */
const EFFECTS = [
  ['<p>Still', '', 'nothing changed'],
  ['<p id="p">2 left', "p.textContent = '3 left'", '~ text: 3 left (was "2 left")'],
  [
    '<input id="c" type="checkbox" checked aria-label="Box">',
    'c.checked = false',
    '~ checkbox "Box" [ref=N] (was checked)',
  ],
  ['<input id="i" aria-label="Sum">', 'i.value = 12', '~ textbox "Sum" [ref=N]: 12'],
  [
    '<div id="d"><button></button></div>',
    "d.insertAdjacentHTML('beforeend', '<p>New</p><button></button>')",
    '+ text: New',
    '+ button [ref=N]',
  ],
  [LIST, 'list.children[1].remove()', '- listitem: Bob (gone)'],
  [LIST, 'list.append(list.firstChild)', '~ listitem: Ada (moved)'],
  [
    '<div id="d" role="dialog" aria-label="Edit" hidden><button>OK</button></div>',
    'd.hidden = false',
    '+ dialog "Edit"',
    '+   button "OK" [ref=N]',
  ],
  [
    '<ul id="list"><li>Ada <button>Pay</button></ul>',
    'list.innerHTML += String()',
    '  listitem: Ada',
    '~   button "Pay" [ref=N] (new ref)',
  ],
  [
    '<p id="s" role="status"></p>',
    "s.textContent = 'Copied'; setTimeout(() => s.replaceChildren(), 60)",
    '+ status: Copied (came and went)',
  ],
  [
    '<main id="m"><h1>Shop</h1><button>Buy</button></main>',
    "m.append('load', 'ing'); setTimeout(() => m.replaceChildren(...m.children), 60)",
    '+ text: loading (came and went)',
  ],
  [
    '<div id="d"></div>',
    "d.innerHTML = '<div><h1>Shop</h1>loading</div>'; setTimeout(() => d.firstChild.lastChild.remove(), 60)",
    '+ heading "Shop" [level=1]',
    '+ text: loading (came and went)',
  ],
  [
    '<form id="f"><input aria-label="Name" required></form>',
    'f.requestSubmit()',
    '~ textbox "Name" [required] [invalid] [ref=N]',
    '+   error: Please fill out this field.',
  ],
];

/** What is on the page, and a script that changes what it shows. Few of them mutate the DOM. */
const BETWEEN_COMMANDS = [
  ['<p id="p">Old', "p.firstChild.data = 'New'"],
  ['<input id="i">', "i.value = 'typed'"],
  ['<input id="i">', "i.setCustomValidity('Taken')"],
  ['<input id="i" type="checkbox">', 'i.checked = true'],
  ['<select id="s" multiple><option selected>A<option>B</select>', 's[1].selected = true'],
  ['<p id="p" popover="manual" style="top: 50%">Tip', 'p.showPopover()'],
  ['<style>p:not(:target) { display: none }</style><p id="p">Shown', "location.hash = 'p'"],
  ['<style>:not(:focus) + p { display: none }</style><input id="i"><p>Hint', 'i.focus()'],
  ['<style id="s"></style><p>Text', "s.sheet.insertRule('p { display: none }')"],
  ['<style id="s">p { display: none }</style><p>Text', 's.sheet.disabled = true'],
  ['<p id="p">Text', "p.animate({ visibility: 'hidden' }, { fill: 'forwards' }).finish()"],
  ['<p id="p">Light', "p.attachShadow({ mode: 'open' }).innerHTML = 'Shadow'"],
  ['<p id="p">Card', "p.addEventListener('click', () => {})"],
  [
    '<style>:not(:defined) { display: none }</style><x-y>Late</x-y>',
    "customElements.define('x-y', class extends HTMLElement {})",
  ],
  ['<iframe></iframe>', "frames[0].document.body.append('Inner')"],
];

export function changeTests(host) {
  const replyToClick = async () => treeOf(await host.ok('click', '#go')).slice(1);
  const button = script => `<div><button id="go" onclick="${script}">Go</button></div>`;

  test('each kind of change has its line', async () => {
    await host.open('');
    for (const [html, script, ...expected] of EFFECTS) {
      await host.eval(`document.body.innerHTML = ${JSON.stringify(button(script) + html)}`);
      await host.ok('snapshot');
      assert.deepEqual(await replyToClick(), expected, script);
    }
  });

  test('what changed since the last command is not laid to the next action', async () => {
    await host.open('<style>html { height: 100%; overflow: hidden }</style>');
    for (const [html, script] of BETWEEN_COMMANDS) {
      // Without DevTools the page has no focus, so that nothing matches `:focus`.
      if (html.includes(':focus') && host.name === 'cursor-no-cdp') continue;
      const idle = button('').replace('onclick', 'onmousedown="return false" onclick');
      await host.eval(`document.body.innerHTML = ${JSON.stringify(idle + html)}`);
      const before = await host.ok('snapshot');
      await host.eval(`void (${script})`);
      assert.deepEqual(await replyToClick(), ['nothing changed'], script);
      assert.notDeepEqual(treeOf(await host.ok('snapshot')), treeOf(before), script);
    }
  });

  test('a clock that ticks by itself is no change, but a count beside it and its reset are', async () => {
    await host.open(`${button('setTimeout(() => count.textContent++, 80)')}
      <p>Up for <span id="clock">0</span> ticks<p>Count <span id="count">0</span>
      <script>setInterval(() => clock.textContent++, 20)</script>`);
    await host.ok(
      'wait',
      '--fn',
      '(window.from ??= Number(clock.textContent)) < clock.textContent - 1',
    );
    assert.deepEqual(await replyToClick(), ['~ text: Count 1 (was "Count 0")']);
    await host.eval('go.onclick = () => (clock.textContent = 0), clock.textContent = 5000');
    assert.match((await replyToClick())[0], /^~ text: Up for \d+ ticks/);
  });

  test('a flood of changes is cut, and its alert is kept', async () => {
    const flood = "out.innerHTML = '<p>row'.repeat(500) + '<p role=alert>Too many'";
    await host.open(`${button(flood)}<div id="out"></div>`);
    const reply = await replyToClick();
    assert.equal(reply.length, 61);
    assert.deepEqual(reply.slice(-2), [
      '+ alert: Too many',
      '[more lines: 441 appeared; see `snapshot`]',
    ]);
  });

  test('on a large page, changes far from the viewport are told too', async () => {
    const script = "near.hidden = false; far.innerHTML = '<button>Undo</button>'; old.remove()";
    await host.open(`${button(script)}<p id="near" hidden>Done</p>${'<p><b>filler</b>'.repeat(2500)}
      <section>End<p id="old">Stale offer</p><div id="far"></div></section>`);
    assert.deepEqual(await replyToClick(), [
      '+ text: Done',
      '+ button "Undo" [ref=N]',
      '- text: Stale offer (gone)',
    ]);
    await host.eval("go.onclick = () => (far.style.display = 'none'), 0");
    assert.deepEqual(await replyToClick(), ['- text: Undo (gone)']);
  });
}
