// What the tests of standalone browsers share: a site to sign in to, and a look at processes.

import { execFileSync } from 'node:child_process';
import { until } from '../support/wait.js';

/** `/sign-in` sets an HttpOnly cookie without an expiry, and `/me` says who it stands for. */
export function serveAccounts(site) {
  const html = { 'content-type': 'text/html' };
  site.page('/sign-in', '<form action=/session method=post><button>Sign in</button></form>');
  site.route('/session', (_, response) => {
    response.writeHead(303, { 'set-cookie': 'sid=ada-9431; HttpOnly', location: '/me' }).end();
  });
  site.route('/me', (request, response) => {
    const who = request.headers.cookie?.includes('sid=ada-9431') ? 'Hello Ada' : 'Signed out';
    response.writeHead(200, html).end(`<h1>${who}</h1>`);
  });
}

/** The live processes whose command line holds `text`. */
export function processesWith(text) {
  const table = execFileSync('ps', ['-axww', '-o', 'pid=,stat=,args='], { encoding: 'utf8' });
  return table.split('\n').flatMap(row => {
    const [, pid, state, args] = /^\s*(\d+)\s+(\S+)\s+(.*)/.exec(row) ?? [];
    const isLive = args?.includes(text) && !state.startsWith('Z');
    return isLive ? { pid: Number(pid), args } : [];
  });
}

export const bridgeOf = (machine, name) => machine.registry()[`session:${name}`]?.pid;

/** The main processes of the browsers that a session's bridge has started. */
export function browsersOf(machine, name) {
  const all = processesWith(`${machine.state}/sessions/${name}/profile`);
  return all.filter(({ args }) => !args.includes('--type='));
}

/** Starts a script that never ends. Resolves, once it runs, with a promise of its error. */
export async function callInFlight(shell, site) {
  const path = `/running-${site.requests.length}`;
  const failure = shell.error(
    'eval',
    `fetch('${path}').then(() => new Promise(kept => window.kept = kept))`,
  );
  await until('the script to run', () => site.requests.includes(path));
  return { failure };
}
