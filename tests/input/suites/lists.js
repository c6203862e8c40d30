// Lists that pages draw themselves, each built the way that some library builds it.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectError, expectLog, open } from '../page.js';

const POPUP = '<style>.popup{position:absolute;background:white;margin:0}</style>';

/** A list of several choices, which `closing` alone closes. */
const toppings = (closing, footer = '') => `${POPUP}
  <div id=pick role=combobox tabindex=0 aria-expanded=false aria-controls=menu>Toppings</div>
  <div id=menu class=popup hidden><ul role=listbox aria-multiselectable=true
    onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
    <li role=option aria-selected=true>Ham<li role=option>Egg<li role=option>Corn</ul>${footer}</div>
  <p><button id=order onclick="log.push([...menu.querySelectorAll('[aria-selected=true]')].map(o => o.textContent))">Order</button></p>
  <script>
    const show = shown => (menu.hidden = !(pick.ariaExpanded = shown));
    pick.onclick = () => show(true);
    ${closing}
  </script>`;

export function listTests(host) {
  test('select-option closes a list of several choices, and not the dialog around it', async () => {
    const byEscape = `onkeydown = ({ key }) => void (key === 'Escape' && show(false))`;
    const byOpener = 'pick.onclick = () => show(menu.hidden)';
    const byOutside = `onmousedown = ({ target }) => void (menu.contains(target) || show(false))`;
    for (const page of [
      toppings(byEscape),
      toppings(byOutside),
      `<dialog id=d style="height:200px">${toppings(`${byEscape}; d.showModal()`)}</dialog>`,
      `<div role=dialog id=d>${toppings(`${byOpener}; onkeydown = () => d.remove()`)}</div>`,
    ]) {
      await open(host, page);
      await host.ok('select-option', '#pick', 'Ham', 'Corn');
      assert.equal(await host.eval('menu.hidden'), true, page);
      await host.ok('click', '#order');
      await expectLog(host, 'Ham,Corn');
    }
    await open(host, toppings(byEscape, '<button>Apply</button>'));
    assert.match(await host.ok('select-option', '#pick', 'Egg'), /left open for button "Apply"/);
    await open(host, toppings(''));
    assert.match(await host.ok('select-option', '#pick', 'Egg'), /the list is still open/);
  });

  test('select-option types into a list that has to be searched', async () => {
    await open(
      host,
      `${POPUP}<input id=city role=combobox aria-controls=found><ul id=found role=listbox class=popup
        onclick="log.push(city.value = event.target.textContent), innerHTML = ''"></ul><script>
      city.oninput = () => setTimeout(() => (found.innerHTML = ['Bergen North', 'Bergen', 'Oslo']
        .filter(name => name.includes(city.value)).map(name => '<li role=option>' + name).join('')), 30);
      </script>`,
    );
    await host.ok('select-option', '#city', 'Bergen');
    await expectLog(host, 'Bergen');
    await expectError(host, ['select-option', '#city', 'Rome'], 'not_found', /no option "Rome"/);
    assert.equal(await host.eval('city.value'), 'Bergen');
  });

  test('select-option scrolls through a list that draws a few options, without roles', async () => {
    await open(
      host,
      `${POPUP}<label for=native>Built</label><select id=native hidden></select>
      <button id=year role=combobox aria-controls=spoken onclick="menu.hidden = false, draw()">Year</button>
      <div id=menu class=popup hidden onclick="log.push(event.target.textContent), hidden = true">
        <div id=spoken role=listbox style="height:0;overflow:hidden"><div role=option>1900</div></div>
        <div id=box style="height:100px;overflow:auto" onscroll="draw()"><div id=rows style="box-sizing:border-box;height:2000px"></div></div>
      </div><script>
      function draw() {
        const first = Math.floor(box.scrollTop / 20);
        rows.style.paddingTop = first * 20 + 'px';
        rows.innerHTML = [0, 1, 2, 3, 4, 5].map(n => '<div style="height:20px">' + (1900 + first + n) + '</div>').join('');
      }</script>`,
    );
    await host.ok('select-option', 'Built', '1942');
    await expectError(host, ['select-option', '#year', '--index', 1], 'rejected', /be counted/);
    await expectLog(host, '1942');
  });

  test('a choice is not taken back, and a list that lacks the option is closed', async () => {
    await open(
      host,
      `${POPUP}<button id=size role=combobox aria-controls=sizes
        onclick="sizes.hidden = !sizes.hidden, sizes.style.opacity = 0, setTimeout(() => (sizes.style.opacity = 1), 100)">M</button>
      <ul id=sizes class=popup hidden onclick="log.push(event.target.closest('li').id + style.opacity), hidden = true">
        <li role=option id=m aria-selected=true>M<li role=option id=l>L<div>Sold out soon</div></ul>`,
    );
    await host.ok('select-option', '#size', 'M');
    await host.ok('select-option', '#size', 'L');
    await expectLog(host, 'l1');
    await expectError(host, ['select-option', '#size', 'XL'], 'not_found', /it has "M"/);
    assert.equal(await host.eval('sizes.hidden'), true);
  });

  test('fill does not leave a list that it searched without a choice', async () => {
    await open(
      host,
      `${POPUP}<p><b id=chosen></b><input aria-label=City role=combobox aria-controls=found id=city
        oninput="found.hidden = !'Oslo'.includes(value)" onblur="value = ''"></p>
      <ul id=found class=popup hidden onmousedown="return false" onclick="chosen.append('Oslo'), hidden = true">
        <li role=option>Oslo</ul>
      <form onsubmit="log.push(chosen.textContent); return false"><input aria-label=Name></form>`,
    );
    const fill = city => ['fill', '-f', `City=${city}`, 'Name=Ada', '--submit'];
    await expectError(host, fill('Rome'), 'rejected', /"City".* dropped its text/);
    await host.ok(...fill('Oslo'));
    await expectLog(host, 'Oslo');
  });
}
