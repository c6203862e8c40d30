import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { expectError, expectLog, expectValue, open } from '../page.js';

export function fieldTests(host) {
  test('text that a field does not take is an error, and a new format is reported', async () => {
    await open(
      host,
      `<input id=stuck value=old oninput="value = 'old'"><input id=short maxlength=3><input id=n type=number value=1>
      <input id=loud oninput="value = value.toUpperCase()"><input id=pw type=password oninput="value = value.trim()">
      <input id=thief onfocus="loud.focus()"><button id=b>B</button>`,
    );
    await expectError(
      host,
      ['fill', '#stuck', 'new'],
      'rejected',
      /did not take the text; it holds "old"/,
    );
    await expectError(host, ['type', '#short', 'abcd'], 'rejected', /at most 3 characters/);
    await expectError(host, ['fill', '#n', '12 kg'], 'rejected', /only a number/);
    await expectError(host, ['fill', '#thief', 'x'], 'rejected', /did not keep the focus/);
    await expectError(host, ['fill', '#b', 'x'], 'rejected', /not a text field/);
    assert.deepEqual(await host.eval('[n.value, loud.value]'), ['1', '']);
    assert.match(await host.ok('fill', '#loud', 'abc'), /holds "ABC"/);
    assert.doesNotMatch(await host.ok('fill', '#pw', ' hunter2 '), /hunter2/);
  });

  test('a caption that is not tied to its field names it, unless that is in doubt', async () => {
    await open(
      host,
      `<div><label>City</label><div><input id=city placeholder="Paris"></div><small>As on your card</small></div>
      <div><input type=hidden><label>First</label><br><input id=first><label>Last</label><input id=last></div>
      <div><span>Size</span><select id=size><option>S<option>L</select></div>
      <div><input type=checkbox id=gift><label>Gift</label></div>
      <div><input><label>Above</label><input><label>Below</label></div>
      <div><label>Range</label><span><input><input></span></div>
      <div><label>Plan</label><input aria-label="Coupon"></div>
      <div><b>Notes</b><p>Something else</p><input></div>`,
    );
    await host.ok('fill', '-f', 'City=Oslo', '-f', 'First=Ada', '-f', 'Last=King');
    await host.ok('batch', 'select-option Size L', 'check Gift');
    const values = '[city.value, first.value, last.value, size.value, gift.checked]';
    assert.deepEqual(await host.eval(values), ['Oslo', 'Ada', 'King', 'L', true]);
    for (const caption of ['Above', 'Range', 'Plan', 'Notes'])
      await expectError(host, ['fill', caption, 'x'], 'rejected', /not a text field/);
  });

  test('a filter that listens only for keyup hears of a fill', async () => {
    await open(
      host,
      `<input id=q onkeyup="found.textContent = 'Results for ' + value"><p id=found></p>`,
    );
    assert.match(await host.ok('fill', '#q', 'owls'), /Results for owls/);
  });

  test('text that the page takes back later is an error, unless the page used it', async () => {
    await open(
      host,
      `<input id=late oninput="setTimeout(() => value = '', 150)"><p id=cart></p>
      <input id=scan oninput="setTimeout(() => (value = '', cart.append('Added milk')), 150)">`,
    );
    const { code, message } = await host.error('fill', '#late', 'abc');
    assert.equal(code, 'rejected');
    assert.match(message, /put the old value back/);
    assert.match(await host.ok('fill', '#scan', '4001'), /Added milk/);
    assert.match(await host.ok('batch', 'fill #scan 4002', 'fill #scan 4003'), /(Added milk){3}/);
    // What an earlier step has shown does not vouch for a later one.
    const { stdout, stderr } = await host.run('batch', 'fill #scan 4004', 'fill #late abc');
    assert.match(stdout + stderr, /step 2, `fill`: .*put the old value back/);
  });

  test('a field that only takes the keys is reached through what is drawn for it', async () => {
    await open(
      host,
      `<div style="width:16px;height:16px"><div style="position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)">
        <input type=range aria-label=Volume oninput="log.push(value)"></div></div>
      <div style="position:relative"><div id=keys role=textbox tabindex=0 aria-label=Code style="position:absolute;width:0;height:19px;overflow:hidden"></div>
        <pre id=lines>1</pre></div><script>
      keys.editContext = new EditContext();
      keys.editContext.ontextupdate = () => (lines.textContent = keys.editContext.text);
      keys.onpaste = event => !(lines.textContent = 'Pasted ' + event.clipboardData.getData('text/plain'));</script>`,
    );
    assert.match(await host.ok('snapshot'), /textbox "Code"/);
    await host.ok('fill', 'Volume', '40');
    await expectLog(host, '40');
    await host.ok('type', 'Code', 'f()');
    assert.equal(await host.eval('lines.textContent'), 'f()');
    assert.doesNotMatch(await host.ok('fill', 'Code', '{\n}'), /the field holds/);
    assert.equal(await host.eval('lines.textContent'), 'Pasted {\n}');
  });

  test('fill chooses from a list that is built on a read-only input', async () => {
    await open(
      host,
      `<input id=plan role=combobox readonly aria-controls=plans onclick="plans.hidden = false">
      <ul id=plans role=listbox hidden onclick="plan.value = event.target.textContent, hidden = true">
        <li role=option>Free<li role=option>Pro</ul>`,
    );
    await host.ok('fill', '#plan', 'Pro');
    assert.equal(await host.eval('plan.value'), 'Pro');
  });

  test('text from stdin or a variable stays out of every reply', async () => {
    await open(
      host,
      `<input id=a oninput="value = value.toUpperCase()"><textarea id=b></textarea><input id=c type=date>
      <input id=d value=tok-40>`,
    );
    const replies = [
      await host.with({ input: 'tok-44' }).ok('fill', '#d', '--stdin'),
      await host.with({ env: { TOKEN: 'tok-41' } }).ok('fill', '#a', '--env', 'TOKEN'),
      await host.with({ input: '\ufefftok-42\r\nline\r\n' }).ok('type', '#b', '--stdin'),
      (await host.with({ input: 'tok-43' }).error('fill', '#c', '--stdin')).message,
      await host.ok('snapshot'),
    ];
    assert.doesNotMatch(replies.join(), /tok-4/i);
    assert.deepEqual(await host.eval('[a.value, b.value]'), ['TOK-41', 'tok-42\nline']);
  });

  test('typing follows the boxes of a code, and tags that leave the field', async () => {
    await open(
      host,
      `<p id=code><input id=first maxlength=1><input maxlength=1><input maxlength=1></p>
      <div><span id=tags></span><input id=tag></div><div style="position:relative"><span style="position:absolute;inset:0">Search…</span><input id=q></div><script>
      code.oninput = e => setTimeout(() => e.target.nextSibling?.focus());
      tag.oninput = () => { if (tag.value.endsWith(',')) { tags.append(tag.value); tag.value = ''; } }</script>`,
    );
    assert.match(await host.ok('type', '#first', '472'), /moved the focus on/);
    await host.ok('type', '#tag', 'red,');
    await host.ok('fill', '#q', 'lamp');
    assert.equal(
      await host.eval(`[...code.children].map(e => e.value).join('') + tags.textContent + q.value`),
      '472red,lamp',
    );
  });

  test('typing stops when the focus goes to a button, and follows a field that is redrawn', async () => {
    await open(
      host,
      `<input id=f oninput="b.focus()"><button id=b onclick="log.push('pressed')">Delete</button>
      <p id=p><input id=twin></p><script>p.oninput = ({ target: { value } }) => {
        p.innerHTML = '<input id=twin>'; twin.value = value; twin.focus(); }</script>`,
    );
    await expectError(host, ['type', '#f', 'a b'], 'rejected', /lost the focus/);
    await host.ok('type', '#twin', 'abc');
    assert.deepEqual(await host.eval('[log, twin.value]'), [[], 'abc']);
  });

  test('long text takes a bounded number of edits', async () => {
    await open(
      host,
      `<textarea id=t oninput="window.edits = (window.edits ?? 0) + 1; window.seen = value.length"></textarea><div id=r contenteditable oninput="edits++"><p>old</p></div>`,
    );
    const text = 'A line of text 🙂\n'.repeat(3000) + 'end';
    await host.ok('type', '#t', text);
    await host.ok('fill', '#t', text);
    await host.ok('fill', '#r', `${text}\n.`);
    const [edits, seen, value, rich] = await host.eval('[edits, seen, t.value, r.innerText]');
    assert.ok(rich.trimEnd() === `${text}\n.`, JSON.stringify(rich.slice(-30)));
    assert.ok(
      value === text && seen === text.length && edits < 120,
      `${edits} edits, ${seen} seen`,
    );
  });

  test('fill -f sets each kind of control, waits for later ones, and submits', async () => {
    await open(
      host,
      `<form id=f onsubmit="log.push(new URLSearchParams(new FormData(f))); return false">
      <label>Name <input name=name></label><select name=land onchange="setTimeout(() => city.disabled = false, 50)"><option><option value=pt>Portugal</select>
      <input id=city name=city disabled><input type=checkbox name=news><fieldset><legend>Your plan</legend><label><input type=radio name=plan value=a>Free</label><label><input type=radio name=plan value=b>Pro</label></fieldset>
      <input type=time name=at><input type=color name=tint><input type=range name=level><button>Save</button></form>`,
    );
    const pairs = [
      'Name=Ada L',
      'land=Portugal',
      'city=Faro',
      'news=yes',
      'plan=a',
      'Your plan=Pro',
      'at=09:30',
      'tint=red',
      'level=7',
    ];
    await host.ok('fill', '-f', ...pairs, '--submit');
    await expectLog(
      host,
      'name=Ada+L&land=pt&city=Faro&news=on&plan=b&at=09%3A30&tint=%23ff0000&level=7',
    );
    await expectError(
      host,
      ['fill', '-f', 'Name=Bo', '-f', 'level=101'],
      'rejected',
      /0 to 100.*1 of 2 fields/,
    );
    await expectError(host, ['fill', 'at', '25:00'], 'rejected', /a time such as/);
  });

  test('submit names the fields that keep the form from going', async () => {
    await open(
      host,
      `<form id=f><label>Email <input type=email required></label></form>
      <script>record('submit'); onsubmit = e => e.preventDefault()</script>`,
    );
    await expectError(host, ['submit'], 'rejected', /invalid fields:\s+textbox "Email"/);
    await expectError(host, ['fill', 'Email', 'ada', '--submit'], 'rejected', /not submitted/);
    await host.ok('type', 'Email', '@example.com');
    await host.ok('submit', '#f');
    await expectLog(host, 'submit:f');
  });

  test('check is idempotent, and fails when the page does not follow', async () => {
    await open(
      host,
      `<input type=checkbox id=a><input type=checkbox id=stuck onclick="return false"><input type=radio id=r checked>
      <button role=switch aria-checked=false onclick="ariaChecked = ariaChecked == 'false'">Dark</button><script>record('change')</script>`,
    );
    await host.ok('check', '#a');
    assert.match(await host.ok('check', '#a'), /already checked/);
    await host.ok('uncheck', '#a');
    await host.ok('check', 'Dark');
    await expectError(host, ['uncheck', '#r'], 'rejected', /cannot be unchecked/);
    await expectError(host, ['check', '#stuck'], 'rejected', /did not become checked/);
    await expectLog(host, 'change:a change:a');
  });

  test('select-option takes labels, values and positions, and lists what there is', async () => {
    await open(
      host,
      `<select id=s><option value=2>1<option value=1>2<option value=x>Ten<option disabled>Gone</select>
      <script>record('change', e => '=' + e.target.value)</script>`,
    );
    await host.ok('click', '#s');
    for (const option of ['2', 'x', '--index=0']) await host.ok('select-option', '#s', option);
    await expectError(host, ['select-option', '#s', 'Gone'], 'disabled', /"Gone"/);
    await expectError(host, ['select-option', '#s', 'Six'], 'not_found', /it has "1", "2", "Ten"/);
    await expectLog(host, 'change:s=1 change:s=x change:s=2');
  });

  test('select-text selects across elements and in fields', async () => {
    await open(
      host,
      `<div id=e contenteditable>A <b>bold</b>\n  claim here</div><input id=f type=email value="ada@old.org">`,
    );
    await host.ok('select-text', '#e', 'ld claim');
    await host.ok('press', 'x');
    await host.ok('select-text', '#f', 'old');
    await host.ok('press', 'n');
    assert.deepEqual(await host.eval('[e.innerText.replace(/\\s/g, " "), f.value]'), [
      'A box here',
      'ada@n.org',
    ]);
    await expectError(host, ['select-text', '#e', 'absent'], 'not_found', /does not hold/);
  });

  test('an editor on the EditContext API gets its text', async () => {
    await open(
      host,
      `<div id=e role=textbox tabindex=0 style="height:30px"></div><script>
      e.editContext = new EditContext(); e.editContext.ontextupdate = () => e.textContent = e.editContext.text</script>`,
    );
    await host.ok('type', '#e', 'hey');
    await host.ok('press', 'Backspace');
    assert.equal(await host.eval('e.textContent'), 'he');
  });

  test('upload reaches an input, a button and a drop zone', async () => {
    fs.writeFileSync(path.join(host.cwd, 'a.png'), Buffer.from([0, 255, 128]));
    fs.writeFileSync(path.join(host.cwd, 'b.txt'), 'b');
    await open(
      host,
      `<label>Avatar <input id=one type=file accept="image/*" hidden></label><button id=pick>Attach</button>
      <div id=zone style="height:50px">Drop here</div><p id=plain>Plain</p><script>
      const show = async files => { for (const f of [...files]) log.push([f.name, f.type, new Uint8Array(await f.arrayBuffer())].join(':')); };
      one.onchange = () => show(one.files);
      pick.onclick = () => Object.assign(document.createElement('input'), { type: 'file', multiple: true, onchange: e => show(e.target.files) }).click();
      zone.ondragover = e => e.preventDefault(); zone.ondrop = e => show(e.dataTransfer.files)</script>`,
    );
    await host.ok('upload', 'Avatar', 'a.png');
    await expectLog(host, 'a.png:image/png:0,255,128');
    assert.match(await host.ok('click', 'Attach'), /asks for a file/);
    await host.ok('upload', 'Attach', 'a.png', 'b.txt');
    await expectLog(host, 'a.png:image/png:0,255,128 b.txt:text/plain:98');
    await host.ok('upload', '#zone', 'b.txt');
    await expectLog(host, 'b.txt:text/plain:98');
    await expectError(host, ['upload', '#one', 'b.txt'], 'rejected', /accepts "image\/\*"/);
    await expectError(host, ['upload', '#one', 'a.png', 'a.png'], 'rejected', /takes one file/);
    await expectError(host, ['upload', '#plain', 'b.txt'], 'rejected', /took no dropped file/);
    await expectError(host, ['upload', '#one', 'missing.png'], 'file', /missing\.png/);
    await expectValue(host, 'one.files.length', 1);
  });

  test('a drop zone gets entries and handles, also in a frame, and only during the drop', async () => {
    fs.writeFileSync(path.join(host.cwd, 'c.txt'), 'c');
    await open(
      host,
      `<div id=zone style="height:50px">Drop here</div><iframe></iframe><iframe sandbox></iframe><script>
      const inner = frames[0].document.body.appendChild(frames[0].document.createElement('p'));
      inner.textContent = 'Inner zone';
      for (const each of [zone, inner]) {
        each.ondragover = e => e.preventDefault();
        each.ondrop = async ({ dataTransfer: { items: [item] } }) => {
          const [entry, handle] = [item.webkitGetAsEntry(), item.getAsFileSystemHandle()];
          const files = [await new Promise(done => entry.file(done)), await (await handle).getFile()];
          log.push([entry.isFile, entry.fullPath, await files[0].text(), files[1].name].join(':'));
        };
      }</script>`,
    );
    for (const target of ['#zone', 'Inner zone']) {
      await host.ok('upload', target, 'c.txt');
      await expectLog(host, 'true:/c.txt:c:c.txt');
    }
    const isNative = '/native code/.test(view.DataTransferItem.prototype.webkitGetAsEntry)';
    await expectValue(host, `[window, frames[0]].every(view => ${isNative})`, true);
  });
}
