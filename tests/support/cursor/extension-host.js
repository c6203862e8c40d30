// One window's extension host: a stand-in `vscode` module, and the installed extensions loaded
// against it. All that it says to the workbench crosses the IPC channel as JSON.

import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import Module, { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';

const window = JSON.parse(process.argv[2]);
const events = new EventEmitter();
const commands = new Map();
const waiting = new Map();
let lastId = 0;

function ask(method, ...args) {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    // Once the window has gone, a call is never answered.
    process.send({ id: lastId, method, args }, () => {});
  });
}

const disposable = dispose => ({ dispose });
const event = name => listener => {
  events.on(name, listener);
  return disposable(() => events.off(name, listener));
};
const fileUri = fsPath => ({ scheme: 'file', fsPath, path: fsPath });

function parseUri(text) {
  const { protocol, host } = new URL(text);
  return { scheme: protocol.slice(0, -1), authority: host, toString: () => text };
}

function createStatusBarItem() {
  const item = {};
  let shown = false;
  const update = () => ask('status', shown ? item.text : null);
  const setShown = value => () => {
    shown = value;
    update();
  };
  Object.assign(item, { show: setShown(true), hide: setShown(false), dispose: setShown(false) });
  return new Proxy(item, { set: (...change) => Reflect.set(...change) && Boolean(update()) });
}

const showMessage = (message, ...items) =>
  ask(
    'prompt',
    message,
    items.filter(item => typeof item === 'string'),
  );

const vscode = {
  StatusBarAlignment: { Left: 1, Right: 2 },
  Uri: { parse: parseUri },
  env: {
    remoteName: window.remote ? 'ssh-remote' : undefined,
    asExternalUri: async uri => parseUri(await ask('forward', uri.toString())),
  },
  commands: {
    getCommands: () => ask('commands'),
    executeCommand: (id, ...args) => ask('execute', id, args),
    registerCommand(id, handler) {
      commands.set(id, handler);
      return disposable(() => commands.delete(id));
    },
  },
  window: {
    createStatusBarItem,
    showInformationMessage: showMessage,
    showWarningMessage: showMessage,
  },
  workspace: {
    get workspaceFolders() {
      if (window.folders.length === 0) return undefined;
      return window.folders.map(folder => ({ uri: fileUri(folder), name: path.basename(folder) }));
    },
    getConfiguration: section => ({ get: name => window.settings[`${section}.${name}`] }),
    onDidChangeConfiguration: event('settings'),
    onDidChangeWorkspaceFolders: event('folders'),
  },
};

function activate({ identifier, location }) {
  const require = createRequire(path.join(location.path, 'package.json'));
  const packageJSON = require('./package.json');
  for (const [name, setting] of Object.entries(packageJSON.contributes.configuration.properties)) {
    window.settings[name] ??= setting.default;
  }
  const storage = path.join(os.homedir(), 'workspaceStorage', `${window.storageId}`, identifier.id);
  const context = {
    subscriptions: [],
    extension: { packageJSON },
    storageUri: window.storageId ? fileUri(storage) : undefined,
  };
  const exports = require(path.join(location.path, packageJSON.main));
  exports.activate(context);
  return async () => {
    const deactivated = exports.deactivate?.();
    for (const subscription of context.subscriptions) subscription.dispose();
    await deactivated;
  };
}

const load = Module._load;
Module._load = (name, ...rest) => (name === 'vscode' ? vscode : load(name, ...rest));
const list = path.join(os.homedir(), '.cursor', 'extensions', 'extensions.json');
const deactivators = JSON.parse(fs.readFileSync(list, 'utf8')).map(activate);

const fromWorkbench = {
  answer({ id, result, error }) {
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error === undefined) resolve(result);
    else reject(new Error(error));
  },
  run: id => commands.get(id)(),
  settings(changed) {
    Object.assign(window.settings, changed);
    const affectsConfiguration = section =>
      Object.keys(changed).some(name => name.startsWith(section));
    events.emit('settings', { affectsConfiguration });
  },
  folders(folders) {
    window.folders = folders;
    events.emit('folders');
  },
};
process.on('message', ({ kind, value }) => fromWorkbench[kind](value));
// Like the editor, this leaves an extension's child processes running.
process.on('disconnect', async () => {
  await Promise.all(deactivators.map(deactivate => deactivate()));
  process.exit();
});
