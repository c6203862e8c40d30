// Heavy use of the simulated Cursor. The tests judge what comes of it, and the benchmark times it.

import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { resourcesOf } from '../support/processes.js';
import { until } from '../support/wait.js';

const range = length => Array.from({ length }, (_, index) => index);

/** Park and Miller's generator: each call gives a whole number below `limit`. */
function seeded(seed) {
  return limit => (seed = (seed * 48271) % 2147483647) % limit;
}

/** Opens windows at once, and resolves with their registry entries. */
export function startWindows(cursor, count) {
  const windows = range(count).map(index => cursor.addWindow(`window-${index}`));
  return Promise.all(windows.map(window => window.ready()));
}

/**
 * Agents fill in values that are each used once, while bridges are killed under them. Resolves with
 * the `actions` (`value`, `window` index, `error`), the values that each window's page `received`,
 * and the number of `kills`.
 */
export async function actWhileKilling(cursor, site, { agents, actions: total, windows: count }) {
  const url = site.page(
    '/fields',
    `${range(agents)
      .map(agent => `<input id=agent${agent}>`)
      .join('')}
    <script>received = []; oninput = ({ target }) => target.value && received.push(target.value)</script>`,
  );
  const windows = await Promise.all(range(count).map(index => cursor.openWindow(`busy-${index}`)));
  await Promise.all(windows.map(window => window.shell.ok('open', url)));

  const random = seeded(1);
  const plan = range(total).map(index => ({
    value: `value-${index}`,
    window: random(count),
    victim: random(20) === 0 ? windows[random(count)] : null,
  }));
  const actions = [];
  const killed = new Set();
  const work = async agent => {
    for (let step; (step = plan.shift());) {
      const { value, window, victim } = step;
      const sent = windows[window].shell.run('--json', 'fill', `#agent${agent}`, value);
      killed.add(victim?.killBridge()?.pid);
      actions.push({ value, window, error: JSON.parse((await sent).stdout).error });
    }
  };
  await Promise.all(range(agents).map(work));
  killed.delete(undefined);
  const received = await Promise.all(windows.map(window => window.tab.evaluate('received')));
  return { actions, received, kills: killed.size };
}

/** What ten commands of an agent's loop might be, one of them failing. */
const ROUND = [
  ['click', { selector: 'button' }],
  ['snapshot'],
  ['title'],
  ['url'],
  ['tabs'],
  ['evaluate', { script: '1 + 1' }],
  ['wait', { text: 'Count' }],
  ['console'],
  ['title'],
  ['title', { tab: 'none' }],
];

/**
 * Sends `total` commands through one MCP server, which spares starting a process for each. Resolves
 * with how many `failed`, and with the idle bridge's resources `early` on and at the `end`.
 */
export async function sendCommands(window, site, total) {
  await window.shell.ok(
    'open',
    site.page(
      '/count',
      '<button onclick="this.textContent = `Count ${++n}`">Count</button><script>n = 0</script>',
    ),
  );
  const server = window.shell.spawn('mcp');
  const replies = createInterface({ input: server.stdout });
  let id = 0;
  const request = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return JSON.parse((await once(replies, 'line'))[0]).result;
  };
  const { pid } = window.bridge;
  const idle = resourcesOf(pid);
  const atRest = () =>
    until('the threads and descriptors of finished commands to go', () => {
      const now = resourcesOf(pid);
      return now.threads <= idle.threads && now.descriptors <= idle.descriptors && now;
    });

  try {
    const clientInfo = { name: 'load', version: '1' };
    await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    let [failed, early] = [0];
    for (const index of range(total)) {
      const [name, args = {}] = ROUND[index % ROUND.length];
      if ((await request('tools/call', { name: `browser_${name}`, arguments: args })).isError)
        failed++;
      if (index === total / 10) early = await atRest();
      window.calls.length = 0;
    }
    return { failed, early, end: await atRest() };
  } finally {
    server.stdin.end();
  }
}
