// The main job, for the tests that ask whether it can be done under some condition.

import assert from 'node:assert/strict';
import fs from 'node:fs';

const FORM = `<title>Sign in</title><form action=welcome>
  <label>Email <input name=email></label>
  <label>Password <input type=password></label>
  <button>Continue</button></form>`;

/** Signs in as `user`, and checks that the site was told so exactly once. */
export async function signIn(shell, site, user, headers) {
  site.page('/welcome', '<title>Welcome</title><h1>Welcome back</h1>', headers);
  const snapshot = await shell.ok('open', site.page('/sign-in', FORM, headers));
  const ref = name => new RegExp(`"${name}".*\\[ref=(e\\d+)\\]`).exec(snapshot)[1];
  await shell.ok('fill', ref('Email'), user);
  await shell.ok('fill', ref('Password'), 'correct horse');
  assert.match(await shell.ok('click', ref('Continue')), /Welcome back/);
  await shell.ok('wait', '--url', '/welcome', '--text', 'Welcome back');
  await shell.ok('screenshot', `${shell.cwd}/shot.png`);
  assert.equal(fs.readFileSync(`${shell.cwd}/shot.png`).toString('latin1', 1, 4), 'PNG');
  assert.equal(site.requests.filter(path => path === `/welcome?email=${user}`).length, 1);
}
