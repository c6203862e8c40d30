import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectLog, expectValue, open } from '../page.js';

export function keyboardTests(host) {
  test('a key fires the events of a keyboard, with its codes', async () => {
    await open(
      host,
      `<input id=f><script>
      record('keydown keypress keyup', e => '/' + [e.key, e.code, e.keyCode, e.which, +e.shiftKey, +e.ctrlKey]);
      record('beforeinput input', e => '/' + e.inputType + ',' + e.data)</script>`,
    );
    await host.ok('type', '#f', '?');
    await expectLog(
      host,
      'keydown:f/?,Slash,191,191,1,0 keypress:f/?,Slash,63,63,1,0 beforeinput:f/insertText,? ' +
        'input:f/insertText,? keyup:f/?,Slash,191,191,1,0',
    );
    await host.ok('press', 'Ctrl+K');
    await expectLog(
      host,
      'keydown:f/Control,ControlLeft,17,17,0,1 keydown:f/k,KeyK,75,75,0,1 ' +
        'keyup:f/k,KeyK,75,75,0,1 keyup:f/Control,ControlLeft,17,17,0,0',
    );
  });

  test('each cancelled event stops its character, and graphemes stay whole', async () => {
    await open(
      host,
      `<input id=f onkeydown="return event.key != 'a'" onkeypress="return event.key != 'b'"
      onbeforeinput="return event.data != 'c'" oninput="log.push(event.data)">`,
    );
    assert.match(await host.ok('type', '#f', 'abcdé👩‍👩‍👧語'), /the field holds/);
    await expectLog(host, 'd é 👩‍👩‍👧 語');
    await host.ok('press', 'Backspace', 'Backspace');
    assert.equal(await host.eval('f.value'), 'dé');
  });

  test('chords select, cut, paste, undo and move by words', async () => {
    await open(host, `<input id=f value="one two three"><textarea id=t></textarea>`);
    await host.ok('type', '#f', '!');
    await host.ok(
      'press',
      'Backspace',
      'Control+Backspace',
      'Home',
      'Control+Shift+ArrowRight',
      'Control+x',
      'Tab',
    );
    await host.ok('press', 'Meta+v', 'Enter', 'x', 'Control+a', 'Delete', 'Control+z');
    assert.deepEqual(await host.eval('[f.value, t.value]'), [' two ', 'one\nx']);
  });

  test('Tab follows scopes, groups and frames, and stays in a modal dialog', async () => {
    host.site.page('/framed', `<input id=framed onfocus="parent.log.push('focus:framed')">`);
    await open(
      host,
      `<input id=start><div id=host><button id=slotted>S</button></div>
      <input type=radio name=r id=r1><input type=radio name=r id=r2 checked><input type=radio name=r id=r3>
      <details><summary id=summary>More</summary><input id=closed></details><div inert><input id=inert></div>
      <div id=scroller style="height:30px;overflow:auto"><p style="height:99px">Long</p></div>
      <iframe src=/framed></iframe><div contenteditable id=editor></div>
      <dialog id=d><button id=first>1</button><button id=second>2</button></dialog><script>
      host.attachShadow({ mode: 'open' }).innerHTML = '<button id=before>B</button><slot></slot><button id=early tabindex=1>E</button>'</script>`,
    );
    await host.ok('focus', '#start');
    await host.eval(`['early', 'before'].map(id => host.shadowRoot.getElementById(id)).concat(slotted, r1, r2, r3, summary, scroller, editor, first, second)
      .forEach(e => e.onfocus = () => log.push(e.id))`);
    assert.match(await host.ok('press', ...Array(8).fill('Tab')), /the focus is on textbox/);
    await expectLog(host, 'early before slotted r2 summary scroller focus:framed editor');
    await host.eval('d.showModal()');
    await host.ok('press', 'Tab', 'Shift+Tab');
    await expectLog(host, 'first second first');
  });

  test('Enter submits as a browser does, after one change event', async () => {
    await open(
      host,
      `<form id=lone><input id=q></form><form id=pair><input id=a><input></form>
      <form id=locked><input id=b><button disabled>Go</button></form>
      <form id=outside><input id=c name=requestSubmit></form><button id=go form=outside>Go</button>
      <script>record('change submit click'); onsubmit = e => e.preventDefault()</script>`,
    );
    for (const field of ['#q', '#a', '#b', '#c']) {
      await host.ok('fill', field, 'x');
      await host.ok('press', 'Enter');
    }
    await host.ok('press', 'Tab');
    await expectLog(
      host,
      'change:q submit:lone change:a change:b change:c click:go submit:outside',
    );
  });

  test('keys operate the controls of the browser', async () => {
    await open(
      host,
      `<input type=checkbox id=c><input type=radio name=r id=r1><input type=radio name=r disabled><input type=radio name=r id=r3>
      <input type=range id=s step=5><input type=number id=n value=2><select id=l><option>Ash<option>Birch<option>Box</select>
      <button id=b onclick="log.push('button')">B</button><a href=#there id=a>A</a><input type=search id=q value=old>
      <script>record('change', e => '=' + e.target.value)</script>`,
    );
    await host.ok('focus', '#c');
    await host.ok(
      'press',
      ...'Space Tab ArrowDown Tab ArrowRight End Tab ArrowUp Tab ArrowDown b Tab Space Enter Tab Enter'.split(
        ' ',
      ),
    );
    await expectLog(
      host,
      'change:c=on change:r3=on change:s=55 change:s=100 change:n=3 change:l=Birch change:l=Box button button',
    );
    await host.ok('focus', '#q');
    await host.ok('press', 'Escape');
    assert.deepEqual(await host.eval('[location.hash, q.value]'), ['#there', '']);
  });

  test('keys scroll the page, and never edit a field that was left', async () => {
    await open(host, `<input id=f><button id=b>B</button><div style="height:5000px"></div>`);
    await host.ok('fill', '#f', 'kept');
    await host.ok('click', '#b');
    await host.ok('press', 'x', 'Backspace', 'End');
    await expectValue(host, '[f.value, scrollY > 3000]', ['kept', true]);
  });

  test('a move of the focus by the page is announced to it', async () => {
    await open(
      host,
      `<button id=a onclick="b.focus()">A</button><input id=b onkeydown="c.focus()"><input id=c>
      <script>record('focusin focusout')</script>`,
    );
    await host.ok('click', '#a');
    await host.ok('press', 'x');
    await expectLog(host, 'focusin:a focusout:a focusin:b focusout:b focusin:c');
    assert.deepEqual(await host.eval('[b.value, c.value]'), ['', 'x']);
  });
}
