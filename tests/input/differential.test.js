// Plays seeded random input through our DOM events and through Chromium's real input, and compares
// what the page saw. `SEEDS=1-200` plays more.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Host } from '../support/hosts.js';

// The single seeds have each found a difference.
const SEEDS = (process.env.SEEDS ?? '1-3,7,14,105,127').split(',').flatMap(range => {
  const [first, last = first] = range.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
});
const STEPS = 25;

const PAGE = `<style>body > *, form > * { margin: 6px }</style>
  <button id=head onkeydown="return !(event.key == 'Tab' && event.shiftKey)">Head</button>
  <form id=form>
    <input id=text value="one two three"> <input id=short maxlength=4> <input id=fixed readonly value=fixed>
    <input id=email type=email value="a@b.c" formnovalidate> <input id=number type=number value=5 step=any>
    <input id=search type=search value=find> <input id=secret type=password> <input disabled>
    <textarea id=area rows=3>first line
second line</textarea>
    <label id=caption><input id=box type=checkbox> Caption</label>
    <input id=radio1 type=radio name=r> <input id=radio2 type=radio name=r> <input id=range type=range>
    <button id=plain type=button>Plain</button> <button id=send formnovalidate>Send</button>
  </form>
  <div id=rich contenteditable style="width:200px">rich <b>bold</b> text</div>
  <div id=shadow style="display:inline-block"></div>
  <details><summary id=summary style="width:80px">More</summary><input id=inside></details>
  <a id=link href="#place">Link</a> <span id=words>words</span> <span id=stop tabindex=0>Stop</span>
  <input id=picky onkeydown="return !/^[ab]$/.test(event.key)"> <button id=inert onmousedown="return false">Inert</button>
  <button id=opener popovertarget=popover>Open</button>
  <div id=popover popover style="margin:auto 0 0 auto"><input id=popped></div>
  <button id=tail onkeydown="return event.key != 'Tab' || event.shiftKey">Tail</button>
  <script>
    shadow.attachShadow({ mode: 'open' }).innerHTML = '<input id=deep value=deep>';
    const fields = [...document.querySelectorAll('input,textarea'), shadow.shadowRoot.firstChild];
    const focused = () => document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
    // A read-only field shows no caret, and Chromium moves its unseen one by rules of its own.
    const selection = field => field.readOnly ? '' : field.selectionStart !== undefined ? [field.selectionStart, field.selectionEnd] :
      field == rich ? [getSelection().anchorOffset, getSelection().focusOffset] : '';
    window.log = [];
    window.state = () => ({
      focus: focused().id + ' ' + selection(focused()),
      values: fields.map(field => /checkbox|radio/.test(field.type) ? field.checked : field.value).join('|'),
      rich: rich.innerText,
      open: [popover.matches(':popover-open'), summary.parentNode.open, location.hash].join(),
      events: log.splice(0).join(' '),
    });
    // No script can focus a field and keep a selection of the whole page, as a right click does.
    onkeydown = event => event.key != 'a' || !event.ctrlKey || focused().matches(':read-write');
    const TYPES = 'keydown keypress keyup input change submit focusin focusout ' +
      'pointerdown mousedown pointerup mouseup click dblclick contextmenu';
    for (const type of TYPES.split(' ')) {
      addEventListener(type, event => {
        log.push(type + ':' + event.composedPath()[0].id);
        if (type == 'submit' || type == 'contextmenu') event.preventDefault();
      });
    }
  </script>`;

const TARGETS = (
  'text short fixed email number search secret area caption box radio1 radio2 range plain send ' +
  'rich deep summary link words stop picky inert opener'
).split(' ');
const KEYS = (
  'a b Z 7 . - é Space Enter Shift+Enter Tab Tab Tab Shift+Tab Shift+Tab Escape Backspace Delete ' +
  'Home End ArrowLeft ArrowRight ArrowUp ArrowDown Shift+ArrowLeft Shift+ArrowRight Shift+Home ' +
  'Shift+End Control+a Control+ArrowLeft Control+ArrowRight Control+Shift+ArrowLeft ' +
  'Control+Backspace Control+Delete Control+Home Control+End'
).split(' ');

/** A linear congruential generator, of which only the well-mixed high bits are used. */
function picker(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return choices => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
}

function* commands(seed) {
  const pick = picker(seed);
  yield ['click', '#text'];
  for (let step = 0; step < STEPS; step++) {
    const verb = pick([
      'press',
      'press',
      'press',
      'press',
      'click',
      'click',
      'dblclick',
      'rightclick',
    ]);
    if (verb === 'press') yield [verb, '--', ...Array.from({ length: 3 }, () => pick(KEYS))];
    else yield [verb, `#${pick(TARGETS)}`];
  }
}

const hosts = [new Host('chromium'), new Host('cursor')];
before(() => Promise.all(hosts.map(host => host.start())));
after(() => Promise.all(hosts.map(host => host.stop())));

for (const seed of SEEDS) {
  test(`DOM events and real input agree, seed ${seed}`, async () => {
    await Promise.all(hosts.map(host => host.open(PAGE)));
    const played = [];
    for (const command of commands(seed)) {
      const [real, simulated] = await Promise.all(
        hosts.map(async host => {
          const { code } = await host.run(...command);
          return { code, ...(await host.eval('state()')) };
        }),
      );
      played.push(`${command.join(' ')} -> ${real.focus}`);
      const differing = Object.keys(real).filter(key => real[key] !== simulated[key]);
      const report = differing.map(key => `${key}\n  real ${real[key]}\n  ours ${simulated[key]}`);
      assert.ok(!report.length, [...played.slice(-3), ...report].join('\n'));
    }
  });
}
