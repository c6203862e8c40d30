// What the bridge may ask of the editor. The messages are described in src/host/cursor/protocol.rs.

const vscode = require('vscode');

/** The only editor commands that are relayed. */
const COMMANDS = new Set([
  'cursor.browserView.listTabs',
  'cursor.browserView.closeTab',
  'cursor.browserView.selectTab',
  'cursor.browserView.setLocked',
  'cursor.browserView.navigate',
  'cursor.browserView.reload',
  'cursor.browserView.goBack',
  'cursor.browserView.goForward',
  'cursor.browserView.getURL',
  'cursor.browserView.getTitle',
  'cursor.browserView.executeJavaScript',
  'cursor.browserView.executeJavaScriptInIsolatedWorld',
  'cursor.browserView.sendCDPCommand',
  'cursor.browserView.takeScreenshot',
  'cursor.browserView.getConsoleLogs',
  'cursor.browserOriginAllowlist.ensureNavigationAllowed',
  'cursor.browserOriginAllowlist.ensurePageOriginAllowed',
  'workbench.action.openBrowserEditor',
]);

/**
 * @typedef {{ ask: 'execute', command: string, args: unknown[] }
 *   | { ask: 'commands' }
 *   | { ask: 'prompt', message: string, choices: string[] }
 *   | { ask: 'forward', origin: string }} Question
 */

/** @returns {Promise<string[]>} The relayed commands that this build of the editor has. */
async function availableCommands() {
  return (await vscode.commands.getCommands(true)).filter(id => COMMANDS.has(id));
}

/**
 * @param {Question} question
 * @returns {Promise<unknown>}
 */
async function relay(question) {
  switch (question.ask) {
    case 'execute':
      if (!COMMANDS.has(question.command)) break;
      return vscode.commands.executeCommand(question.command, ...question.args);
    case 'commands':
      return availableCommands();
    case 'prompt':
      return vscode.window.showWarningMessage(question.message, ...question.choices);
    case 'forward':
      return (await vscode.env.asExternalUri(vscode.Uri.parse(question.origin))).toString();
  }
  throw new Error('the extension in this window is older than the bridge: reload the window');
}

module.exports = { availableCommands, relay };
