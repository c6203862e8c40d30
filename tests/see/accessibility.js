// Compares the open page's snapshot with Chromium's own account of it.

const CONTROLS =
  'button link textbox searchbox checkbox radio switch combobox listbox option slider spinbutton ' +
  'tab menuitem menuitemcheckbox menuitemradio treeitem';
/** Chromium has roles of its own for what ARIA calls a button or a text box. */
const ROLES = new Map([
  ...CONTROLS.split(' ').map(role => [role, role]),
  ['DisclosureTriangle', 'button'],
  ['DisclosureTriangleGrouped', 'button'],
]);

const squeeze = text =>
  text
    .replace(/[\u00ad\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
const unspaced = text => squeeze(text).replaceAll(' ', '').toLowerCase();

/** Resolves with how many named controls Chromium has, and the controls and text that we lack. */
export async function compareWithChromium(host) {
  const { lines } = await host.json('snapshot', '--full');
  const { nodes } = await host.window.tab.devtools('Accessibility.getFullAXTree');
  const named = nodes.filter(node => !node.ignored && squeeze(node.name?.value ?? ''));

  const ours = new Map();
  for (const { role, name } of lines)
    ours.set(`${role} ${name}`, (ours.get(`${role} ${name}`) ?? 0) + 1);
  const controls = named
    .filter(node => ROLES.has(node.role.value))
    .map(node => `${ROLES.get(node.role.value)} ${squeeze(node.name.value)}`);
  const missing = controls.filter(key => ours.set(key, (ours.get(key) ?? 0) - 1).get(key) < 0);

  const ourText = unspaced(lines.map(({ name = '', value = '' }) => name + value).join(''));
  const texts = named.filter(node => node.role.value === 'StaticText').map(node => node.name.value);
  const lostText = texts.filter(
    text => /[\p{L}\p{N}]/u.test(text) && !ourText.includes(unspaced(text)),
  );
  return { controls: controls.length, missing, lostText, lines };
}
