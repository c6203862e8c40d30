// What the rows of `run`, site flows and `source` need beyond a page.

import fs from 'node:fs';
import path from 'node:path';
import { DevServer } from '../debug/dev-server.js';
import { choosing, serveJev } from '../flows/jev.js';

const FLOWS = {
  format: 1,
  selectors: { name: '#name', add: '#add' },
  commands: {
    order: { args: ['name'], steps: ['fill {selectors.name} {name}', 'click {selectors.add}'] },
  },
};

/** A manifest in the working directory, and a decision service that answers at once. */
export function prepareFlows(host) {
  fs.writeFileSync(path.join(host.cwd, 'shop.agent.json'), JSON.stringify(FLOWS));
  const decide = request =>
    choosing(request, request.state.history.length < 2 ? 'Click Add' : 'DONE');
  serveJev(host, Array(10_000).fill(decide));
}

/** The tests' React app on Vite. */
export async function startReactApp(apiUrl) {
  const app = new DevServer('react');
  await app.start(apiUrl);
  return app;
}
