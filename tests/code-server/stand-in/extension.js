// Passes each of Cursor's browser commands on to the simulated workbench in the test's process.

const vscode = require('vscode');

exports.activate = ({ extension }) => {
  const { address, commands } = extension.packageJSON.standIn;
  const project = vscode.workspace.workspaceFolders[0].name;
  for (const id of commands) {
    vscode.commands.registerCommand(id, async (...args) => {
      const body = JSON.stringify({ project, id, args });
      const { result, error } = await (await fetch(address, { method: 'POST', body })).json();
      if (error !== undefined) throw new Error(error);
      return result;
    });
  }
};
