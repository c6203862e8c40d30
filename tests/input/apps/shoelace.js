// Web components whose controls are in shadow roots, with slotted labels.

import '@shoelace-style/shoelace/dist/components/button/button.js';
import '@shoelace-style/shoelace/dist/components/checkbox/checkbox.js';
import '@shoelace-style/shoelace/dist/components/dialog/dialog.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import theme from '@shoelace-style/shoelace/dist/themes/light.styles.js';

document.adoptedStyleSheets = [theme.styleSheet];
document.getElementById('app').innerHTML = `
  <form onsubmit="log.push(new URLSearchParams(new FormData(this))); return false">
    <sl-input name="city" label="City"></sl-input>
    <sl-select name="unit" label="Unit">
      <sl-option value="c">Celsius</sl-option>
      <sl-option value="k">Kelvin</sl-option>
    </sl-select>
    <sl-checkbox name="wind">Show wind</sl-checkbox>
    <sl-switch name="alerts">Alerts</sl-switch>
    <sl-button type="submit">Save</sl-button>
  </form>
  <sl-button onclick="nextElementSibling.show()">About</sl-button>
  <sl-dialog label="About this app">Weather</sl-dialog>`;
