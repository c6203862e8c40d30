// The editor's end of cursor-browser: it runs this window's bridge and shows how that is going.
// All that knows about pages is in the bridge, which can be upgraded without reloading the window.

const { randomUUID } = require('node:crypto');
const os = require('node:os');
const path = require('node:path');
const vscode = require('vscode');
const { availableCommands } = require('./relay');
const { Supervisor } = require('./supervisor');
const { watchTrigger } = require('./triggers');

const PROTOCOL = 1;
const SECTION = 'cursorBrowserCli';
const STATE = path.join(os.homedir(), '.cursor-browser-cli');
const BINARY = path.join(
  STATE,
  'bin',
  `cursor-browser${process.platform === 'win32' ? '.exe' : ''}`,
);
const HEARTBEAT_MS = 1000;
/** Heartbeats that a remote window may miss before it counts as disconnected. */
const MISSED_BY_WORKBENCH = 5;

class Extension {
  #item = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Right);
  #supervisor = new Supervisor(
    BINARY,
    () => this.#hello(),
    () => this.#showState(),
  );
  #windowId;
  #version;
  #missedByWorkbench = 0;
  #reloading = false;

  /** @param {vscode.ExtensionContext} context */
  constructor({ storageUri, extension, subscriptions }) {
    // The storage folder is the one identity that survives a reload. An empty window has none.
    this.#windowId = storageUri ? path.basename(path.dirname(storageUri.fsPath)) : randomUUID();
    this.#version = `${extension.packageJSON.version}+${extension.packageJSON.fingerprint}`;
    this.#item.command = `${SECTION}.status`;
    const heartbeat = setInterval(() => this.#heartbeat(), HEARTBEAT_MS);
    subscriptions.push(
      this.#item,
      { dispose: () => clearInterval(heartbeat) },
      vscode.commands.registerCommand(`${SECTION}.status`, () => this.#explainState()),
      vscode.commands.registerCommand(`${SECTION}.restart`, () => this.#restart()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#restart()),
      vscode.workspace.onDidChangeConfiguration(change => {
        if (change.affectsConfiguration(SECTION)) this.#restart();
      }),
      this.#onTrigger('request-restart', () => this.#restart()),
      this.#onTrigger('request-reload', () => this.#reload()),
    );
    this.#restart();
    this.#item.show();
  }

  close() {
    // A project that is forgotten during a reload would have its commands sent to another window.
    if (!this.#reloading) this.#supervisor.bridge?.sayGoodbye();
    return this.#supervisor.stop('the window is closing');
  }

  /** @param {string} [reason] */
  #restart(reason) {
    if (vscode.workspace.getConfiguration(SECTION).get('enabled')) this.#supervisor.restart(reason);
    else this.#supervisor.stop(`the setting ${SECTION}.enabled is off`);
  }

  #reload() {
    this.#reloading = true;
    vscode.commands.executeCommand('workbench.action.reloadWindow');
  }

  /**
   * @param {string} name
   * @param {() => void} act
   */
  #onTrigger(name, act) {
    return watchTrigger(path.join(STATE, name), this.#windowId, pid => {
      // A request about a bridge that has been replaced since is already met.
      const current = this.#supervisor.bridge?.pid;
      if (pid === undefined || current === undefined || pid === current) act();
    });
  }

  async #hello() {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const port = Number(vscode.workspace.getConfiguration(SECTION).get('port'));
    return {
      protocol: PROTOCOL,
      extensionVersion: this.#version,
      windowId: this.#windowId,
      workspacePaths: folders
        .filter(({ uri }) => uri.scheme === 'file')
        .map(({ uri }) => uri.fsPath),
      workspaceNames: folders.map(folder => folder.name),
      port: Number.isInteger(port) && port > 0 && port < 65536 ? port : null,
      remote: Boolean(vscode.env.remoteName),
      commands: await availableCommands(),
    };
  }

  #heartbeat() {
    this.#supervisor.bridge?.heartbeat();
    if (vscode.env.remoteName) this.#checkWorkbench();
  }

  /** A remote extension host outlives its connection by hours, and must not pass for a window. */
  #checkWorkbench() {
    const missed = this.#missedByWorkbench++;
    if (missed === MISSED_BY_WORKBENCH) this.#restart('the window is disconnected');
    if (missed > 0) return;
    const answered = () => (this.#missedByWorkbench = 0);
    vscode.commands
      .executeCommand('setContext', `${SECTION}.connected`, true)
      .then(answered, answered);
  }

  #showState() {
    const address = this.#supervisor.bridge?.address;
    this.#item.text = address
      ? `$(globe) ${address.project} :${address.port}`
      : '$(globe) bridge off';
    this.#item.tooltip = this.#describeState();
  }

  #describeState() {
    const address = this.#supervisor.bridge?.address;
    return address
      ? `Cursor Browser CLI serves this window on 127.0.0.1:${address.port}.`
      : `Cursor Browser CLI is not running: ${this.#supervisor.trouble}. Run "cursor-browser doctor".`;
  }

  async #explainState() {
    if (await vscode.window.showInformationMessage(this.#describeState(), 'Restart Server')) {
      this.#restart();
    }
  }
}

/** @type {Extension | undefined} */
let running;

/** @param {vscode.ExtensionContext} context */
exports.activate = context => {
  running = new Extension(context);
};

exports.deactivate = () => running?.close();
