// Made-up site names that the test's browser maps to loopback, and a person to answer for them.

import fs from 'node:fs';
import path from 'node:path';

export const MAPPED_NAMES = ['--host-resolver-rules=MAP *.example 127.0.0.1'];
export const [ONCE, ALWAYS, DENY] = ['Allow once', 'Always for this site', 'Deny'];

export const COUNTER = `<title>Counter</title>
  <button onclick="this.nextElementSibling.value++">Add</button><output>0</output>`;

export const permissionsFile = host => path.join(host.machine.state, 'permissions.json');

/** Forgets every grant and prompt, and answers the coming prompts in order. Then it denies. */
export function person(host, ...answers) {
  fs.rmSync(permissionsFile(host), { force: true });
  host.window.prompts.length = 0;
  host.window.onPrompt = () => (answers.length ? answers.shift() : DENY);
}

/** The sites that the person has been asked about, by name. */
export const asked = host =>
  host.window.prompts.map(({ message }) => /https?:\/\/([^: ]+)/.exec(message)?.[1]);
