// The stand-in for the `cursor` program: it installs and removes extensions as the real one does.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

const { values } = parseArgs({
  options: {
    'install-extension': { type: 'string' },
    'uninstall-extension': { type: 'string' },
    profile: { type: 'string' },
    force: { type: 'boolean' },
  },
});
const extensions = path.join(os.homedir(), '.cursor', 'extensions');
const profile = values.profile && path.join(os.homedir(), '.cursor', 'profiles', values.profile);
const list = path.join(profile ?? extensions, 'extensions.json');

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** The files of a zip whose entries are stored, by name. */
function unzip(zip) {
  const end = zip.lastIndexOf('PK\x05\x06', undefined, 'latin1');
  const files = new Map();
  let at = zip.readUInt32LE(end + 16);
  for (let left = zip.readUInt16LE(end + 10); left > 0; left--) {
    const [name, extra, comment] = [28, 30, 32].map(field => zip.readUInt16LE(at + field));
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const content = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    files.set(zip.toString('utf8', at + 46, at + 46 + name), content);
    at += 46 + name + extra + comment;
  }
  return files;
}

function install(vsix, listed) {
  if (!vsix.endsWith('.vsix')) fail(`Extension '${vsix}' not found.`);
  const files = unzip(fs.readFileSync(vsix));
  const manifest = files.get('extension/package.json');
  if (!manifest) fail('extension/package.json not found inside zip.');
  const { publisher, name, version } = JSON.parse(manifest);
  const id = `${publisher}.${name}`;
  const relativeLocation = `${id}-${version}`;
  const folder = path.join(extensions, relativeLocation);
  fs.rmSync(folder, { recursive: true, force: true });
  for (const [entry, content] of files) {
    if (!entry.startsWith('extension/')) continue;
    const file = path.join(folder, entry.slice('extension/'.length));
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  console.log(`Extension '${path.basename(vsix)}' was successfully installed.`);
  const location = { $mid: 1, scheme: 'file', path: folder };
  return [...without(id, listed), { identifier: { id }, version, location, relativeLocation }];
}

function uninstall(id, listed) {
  const rest = without(id, listed);
  if (rest.length === listed.length) fail(`Extension '${id}' is not installed.`);
  console.log(`Extension '${id}' was successfully uninstalled!`);
  return rest;
}

const without = (id, listed) => listed.filter(entry => entry.identifier.id !== id);

if (profile && !fs.existsSync(profile)) fail(`Profile '${values.profile}' not found.`);
const listed = fs.existsSync(list) ? JSON.parse(fs.readFileSync(list, 'utf8')) : [];
const vsix = values['install-extension'];
const updated = vsix ? install(vsix, listed) : uninstall(values['uninstall-extension'], listed);
fs.writeFileSync(list, JSON.stringify(updated));
