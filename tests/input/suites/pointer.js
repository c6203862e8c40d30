import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectError, expectLog, expectValue, open } from '../page.js';

export function pointerTests(host) {
  test('a click fires the events of a mouse, in order', async () => {
    await open(
      host,
      `<div id=a style="margin:90px"><button id=one>One</button></div> <input id=two>`,
    );
    await host.ok('click', '#two');
    await host.eval(`record('pointerover pointerenter pointerout pointerleave mouseover mouseenter mouseout ' +
      'mouseleave pointerdown mousedown blur focusout focus focusin pointerup mouseup click')`);
    await host.ok('click', 'One');
    await expectLog(
      host,
      'pointerout:two pointerleave:two pointerover:one pointerenter:a pointerenter:one ' +
        'mouseout:two mouseleave:two mouseover:one mouseenter:a mouseenter:one ' +
        'pointerdown:one mousedown:one blur:two focusout:two focus:one focusin:one ' +
        'pointerup:one mouseup:one click:one',
    );
  });

  test('a page that is opened does not inherit the place of the pointer', async () => {
    await open(host, '<button>Rest here</button>');
    await host.ok('click', 'Rest here');
    await open(host, '<p style="position:fixed;inset:0;margin:0">Everywhere</p>');
    await host.ok('screenshot');
    assert.equal(await host.eval("document.querySelector('p').matches(':hover')"), false);
  });

  test('double and right clicks carry their buttons and counts', async () => {
    await open(
      host,
      `<p id=p oncontextmenu="return false" style="width:max-content">word</p><script>
      record('mousedown mouseup click auxclick dblclick contextmenu', e => '/' + e.button + e.buttons + e.detail)</script>`,
    );
    await host.ok('dblclick', '#p');
    await expectLog(
      host,
      'mousedown:p/011 mouseup:p/001 click:p/001 mousedown:p/012 mouseup:p/002 click:p/002 dblclick:p/002',
    );
    assert.equal(await host.eval('String(getSelection())'), 'word');
    await host.ok('rightclick', '#p');
    await expectLog(host, 'mousedown:p/221 contextmenu:p/220 mouseup:p/201 auxclick:p/201');
  });

  test('a cancelled press keeps the focus where it is', async () => {
    await open(
      host,
      `<input id=field><button id=m onmousedown="return false">M</button>
      <button id=p onpointerdown="event.preventDefault()">P</button>`,
    );
    await host.ok('focus', '#field');
    await host.eval(`record('mousedown mouseup click blur')`);
    await host.ok('click', '#m');
    await host.ok('click', '#p');
    await expectLog(host, 'mousedown:m mouseup:m click:m click:p');
  });

  test('what cannot be clicked is refused, and nothing else is hit', async () => {
    await open(
      host,
      `<button id=off aria-disabled=true>Off</button> <div inert><button id=inert>I</button></div>
      <button id=through style="pointer-events:none">T</button> <button id=away style="position:fixed;left:-200px">A</button>
      <p style="position:relative"><button id=under>Under</button>
        <span role=dialog aria-label=Offer style="position:absolute;inset:-5px"></span></p>
      <p style="position:relative"><input id=shielded><span style="position:absolute;inset:-5px"></span></p>
      <p style="position:relative"><input type=checkbox id=veiled><span style="position:absolute;inset:-5px"></span></p>
      <style>.busy::after { content: ''; position: absolute; inset: 0 }</style>
      <p class=busy style="position:relative"><button id=waiting>W</button></p>
      <script>addEventListener('pointerdown', () => log.push('hit'), true)</script>`,
    );
    await expectError(host, ['click', '#off'], 'disabled', /button "Off".* is disabled/);
    await expectError(host, ['click', '#inert'], 'covered', /inert/);
    await expectError(host, ['click', '#through'], 'covered', /pointer-events/);
    await expectError(host, ['click', '#away'], 'not_visible', /off screen/);
    await expectError(host, ['click', '#under'], 'covered', /covered by dialog "Offer"/);
    await expectError(host, ['fill', '#shielded', 'x'], 'covered', /covered by/);
    await expectError(host, ['click', '#waiting'], 'covered', /its container draws/);
    await expectError(host, ['check', '#veiled'], 'covered', /covered by/);
    await expectLog(host, '');
  });

  test('the pointer finds the part of an element that is its own', async () => {
    await open(
      host,
      `<div id=card onclick="log.push(event.target.id)" style="display:grid;place-items:center;width:200px;height:90px;position:relative">
        <span id=title style="position:absolute;top:0;pointer-events:none">Report</span><button id=remove>Delete</button></div>
      <p style="width:150px;font:16px monospace">0123456789 <a href=# id=wrapped onclick="log.push(id)">abc defg</a></p>
      <label><input type=checkbox id=terms hidden onchange="log.push(id)">I <a href=/terms>accept all of the terms</a> now</label>
      <img usemap=#m width=90 height=60 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
      <map name=m><area id=spot href=# alt=Spot shape=circle coords="70,10,8" onclick="log.push(id)"></map>
      <div style="position:relative"><button id=half style="width:200px" onclick="log.push(id)">Half</button>
        <div style="position:absolute;inset:0 auto 0 0;width:130px;background:red"></div></div>`,
    );
    for (const target of ['#card', '#wrapped', '#terms', '#spot', '#half'])
      await host.ok('click', target);
    await expectLog(host, 'card wrapped terms spot half');
  });

  test('a target is scrolled clear of bars, through boxes and frames', async () => {
    host.site.page(
      '/inner',
      `<body style="height:900px"><button style="margin:600px 0 0 40px" onclick="parent.log.push('inner')">Deep</button>`,
    );
    await open(
      host,
      `<div style="position:fixed;inset:0 0 40%;background:#eee;z-index:1"></div>
      <div style="margin:1500px 0;height:120px;overflow:auto"><button style="margin:500px" onclick="log.push('boxed')">Boxed</button></div>
      <iframe src=/inner style="border:9px solid;padding:7px;transform:scale(.7);margin-bottom:900px"></iframe>`,
    );
    await host.ok('click', 'Boxed');
    await host.ok('click', 'Deep');
    await expectLog(host, 'boxed inner');
  });

  test('a sliding element is clicked once it rests, and a pulsing one at once', async () => {
    await open(
      host,
      `<style>@keyframes pulse{to{scale:1.1}} #panel{transition:translate .3s linear}</style>
      <div id=panel><button onclick="log.push(getComputedStyle(panel).translate)">Go</button></div>
      <button style="animation:pulse 1s infinite" onclick="log.push('pulse')">Pulse</button>`,
    );
    await host.eval(`panel.offsetWidth, void (panel.style.translate = '300px')`);
    await host.ok('click', 'Go');
    await host.ok('click', 'Pulse');
    await expectLog(host, '300px pulse');
  });

  test('a page that shifts under the pointer never gets the wrong click', async () => {
    await open(
      host,
      `<style>button{display:block;height:40px}</style><input id=field onblur="gap.hidden = false">
      <div id=gap hidden><button id=wrong>Wrong</button></div><button id=save>Save</button>
      <div id=gap2 hidden><button id=wrong2>Wrong too</button></div><button id=shy onpointermove="gap2.hidden = false">Shy</button>
      <script>record('mousedown click')</script>`,
    );
    await host.ok('focus', '#field');
    await host.ok('click', 'Save');
    await host.ok('click', 'Shy');
    await expectLog(host, 'mousedown:save click:save mousedown:shy click:shy');
  });

  for (const [page, above, script] of [
    ['a page', '', ''],
    [
      'a page that captures on its window',
      '',
      "addEventListener('click', () => log.push('window'), true)",
    ],
    ['a page with a frame', '<iframe></iframe>', ''],
  ]) {
    test(`a press that moves its target is one press and one release to ${page}`, async () => {
      await open(
        host,
        `<style>button, label{display:block;height:40px}</style>
        <div id=gap hidden>${above}<label><input id=wrong type=checkbox></label></div>
        <label id=own onmousedown="gap.hidden = false"><input id=box type=checkbox style="width:200px"></label>
        <button id=leaver onmousedown="style.visibility = 'hidden'">Leaver</button>
        <script>record('pointerdown mousedown pointerup mouseup click dblclick change'); ${script}</script>`,
      );
      await host.ok('click', '#box');
      const heard = script && 'window ';
      await expectLog(
        host,
        `pointerdown:box mousedown:box pointerup:box mouseup:box ${heard}click:box change:box`,
      );
      await host.ok('click', 'Leaver');
      await expectLog(host, `pointerdown:leaver mousedown:leaver ${heard}`.trim());
    });
  }

  test('a release that falls into a frame which the press has made is repeated', async () => {
    await open(
      host,
      `<button id=save onmousedown="before(document.createElement('iframe'), document.createElement('br'))">Save</button>
      <script>record('mousedown click')</script>`,
    );
    await host.ok('click', 'Save');
    await expectLog(host, 'mousedown:save click:save');
  });

  test('popovers and dialogs close on a click outside and on Escape', async () => {
    await open(
      host,
      `<button popovertarget=outer>Open</button><button onclick="d.showModal()">Modal</button><p id=far style="width:50px">far</p>
      <div popover id=outer><span id=text>Text</span><button popovertarget=inner>More</button></div><div popover id=inner style="margin-top:0">Inner</div>
      <dialog id=d oncancel="log.push('cancel')"><button popovertarget=tip>Tip</button><div popover id=tip>tip</div></dialog>`,
    );
    const shown = `[...document.querySelectorAll(':popover-open,[open]')].map(e => e.id).join()`;
    for (const [step, expected] of [
      ['click Open', 'outer'],
      ['click More', 'outer,inner'],
      ['click #text', 'outer'],
      ['click #far', ''],
      ['click Modal', 'd'],
      ['click Tip', 'd,tip'],
      ['press Escape', 'd'],
      ['press Escape', ''],
    ]) {
      await host.ok(...step.split(' '));
      assert.equal(await host.eval(shown), expected, step);
    }
    await expectLog(host, 'cancel');
  });

  test('CSS :hover follows the pointer', async () => {
    await open(
      host,
      `<style>.sub{visibility:hidden;transition:visibility .05s} .group{ &:hover > .sub{visibility:visible} }
      .tool{display:none} .t\\:ool:is(:where(.row):hover *){display:inline}</style>
      <div class=group><button>Menu</button><div class=sub><button onclick="log.push('item')">Item</button></div></div>
      <p class=row><span>Row</span> <button class="tool t:ool" onclick="log.push('tool')">Tool</button></p>`,
    );
    assert.match(await host.ok('hover', 'Menu'), /^\+ button "Item"/m);
    await host.ok('click', 'Item');
    await host.ok('click', 'Row');
    await host.ok('click', 'Tool');
    await expectLog(host, 'item tool');
    await expectValue(host, `getComputedStyle($('.sub')).visibility`, 'hidden');
  });

  test('CSS :hover stays with its one element, in components and moving lists', async () => {
    host.site.route('/far.css', (_, response) => {
      response.writeHead(200, { 'content-type': 'text/css' }).end('#far:hover b{display:inline}');
    });
    await open(
      host,
      `<style>li:not(:hover) i, b{display:none}</style><x-tip id=one>One</x-tip> <x-tip id=two>Two</x-tip>
      <ul style="position:fixed;bottom:0"><li>Milk <i>edit milk</i></ul><p id=far>Far <b>away</b></p><script>
      const sheet = new CSSStyleSheet();
      sheet.replaceSync('u,s{display:none} :host(:hover) u, span:hover s{display:inline}');
      for (const tip of [one, two]) Object.assign(tip.attachShadow({ mode: 'open' }), { adoptedStyleSheets: [sheet],
        innerHTML: '<span><slot></slot> <u>host ' + tip.id + '</u> <s>span ' + tip.id + '</s></span>' });</script>`,
    );
    const tip = await host.ok('hover', '#two');
    assert.match(tip, /host two span two/);
    assert.doesNotMatch(tip, /(host|span) one/);
    assert.match(await host.ok('hover', 'li'), /edit milk/);
    await host.eval(`$('ul').insertAdjacentHTML('afterbegin', '<li>Tea <i>edit tea</i>')`);
    await expectValue(host, `$('ul').innerText`, 'Tea\nMilk edit milk');
    await host.ok('hover', '#far');
    const asBefore = `[two.shadowRoot.adoptedStyleSheets[0] === sheet, document.styleSheets[0].cssRules[0].selectorText]`;
    assert.deepEqual(await host.eval(asBefore), [true, 'li:not(:hover) i, b']);

    const link = `<link rel=stylesheet href=${host.site.url('/far.css', 'localhost')}>`;
    await open(host, `<style>b{display:none}</style>${link}<p id=far>Far <b>away</b></p>`);
    const outcome = host.name === 'cursor-no-cdp' ? /cannot apply CSS :hover/ : /Far away/;
    assert.match(await host.ok('hover', '#far'), outcome);
  });

  test('drag holds still for a long press, and rests over a list that polls', async () => {
    await open(
      host,
      `<div id=item style="width:60px">Item</div><div id=bin style="margin:90px;width:60px">Bin</div><script>
      let hold, poll, at, over;
      item.onpointerdown = () => (hold = setTimeout(() => {
        poll = setInterval(() => (over = at && document.elementFromPoint(at.x, at.y).id), 50);
      }, 250));
      onpointermove = event => (poll ? (at = event) : clearTimeout(hold));
      onpointerup = () => (clearInterval(poll), log.push('over:' + over));</script>`,
    );
    await host.ok('drag', '#item', '#bin');
    await expectLog(host, 'over:bin');
    await host.eval(`void Object.assign(window, { onpointerup: null, ondragover: () => false, ondrop: e => log.push('drop:' + e.target.id) },
      item.onpointerdown = () => void setTimeout(() => (item.draggable = true), 150))`);
    await host.ok('drag', '#item', '#bin');
    await expectLog(host, 'drop:bin');
  });

  test('hover shows a tooltip that first wants to see the pointer move', async () => {
    await open(
      host,
      `<button onpointerenter="window.moved && this.after('Tip')">Info</button>
      <script>document.onpointermove = () => (window.moved = true)</script>`,
    );
    assert.match(await host.ok('hover', 'Info'), /Tip/);
  });

  test('drag serves HTML drag and drop', async () => {
    await open(
      host,
      `<div id=card draggable=true style="width:80px">Card</div><div id=wall style="height:60px">Wall</div>
      <div id=zone style="height:60px;margin-top:1500px">Zone</div><script>
      card.ondragstart = e => { e.dataTransfer.setData('text/x-card', '7'); e.dataTransfer.effectAllowed = 'move'; };
      card.ondragend = e => log.push('end:' + e.dataTransfer.dropEffect);
      zone.ondragover = e => { if (e.dataTransfer.types.includes('text/x-card')) e.preventDefault(); };
      zone.ondrop = e => { e.preventDefault(); log.push('drop:' + e.dataTransfer.getData('text/x-card')); };</script>`,
    );
    const refused = await host.error('drag', '#card', '#wall');
    assert.match(refused.message, /did not accept the drop/);
    await host.ok('drag', '#card', '#zone');
    await expectLog(host, 'end:none drop:7 end:move');
  });

  test('drag serves pointer capture, and leaves the built-ins as they were', async () => {
    await open(
      host,
      `<div id=knob style="width:30px">Knob</div><div id=goal style="margin:80px 200px;width:40px">Goal</div><script>
      const native = Element.prototype.setPointerCapture;
      knob.onpointerdown = e => knob.setPointerCapture(e.pointerId);
      knob.onpointermove = e => { if (knob.hasPointerCapture(e.pointerId)) window.over = document.elementFromPoint(e.x, e.y).id; };
      record('gotpointercapture pointerup lostpointercapture')</script>`,
    );
    await host.ok('drag', '#knob', '#goal');
    await expectLog(host, 'gotpointercapture:knob pointerup:knob lostpointercapture:knob');
    assert.deepEqual(await host.eval('[over, native === Element.prototype.setPointerCapture]'), [
      'goal',
      true,
    ]);
  });

  test('scroll moves the pane, a box or an element, and says where it is', async () => {
    await open(
      host,
      `<body style="margin:0;overflow:hidden"><main id=pane style="height:100vh;overflow:auto;scroll-behavior:smooth">
      <div id=box style="height:100px;overflow:auto"><p style="height:600px;margin:0">Terms</p></div>
      <p id=end style="margin:3000px 0 900px">End</p></main><script>record('scroll')</script>`,
    );
    assert.match(await host.ok('scroll', 'Terms', '--y', 9000), /y=500 of 500, the end/);
    assert.match(await host.ok('scroll', 'down', 250), /y=250 of/);
    await expectLog(host, 'scroll:box scroll:pane');
    assert.match(await host.ok('scroll', '--top', 250), /did not move/);
    await host.ok('scroll', '#end');
    assert.equal(await host.eval('end.getBoundingClientRect().top < innerHeight'), true);
  });
}
