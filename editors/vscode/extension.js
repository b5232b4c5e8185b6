// Starts `ken lsp` when the first file for it is opened. All that the editor then shows comes from that server.
"use strict";

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// PDDL and Datalog go by file name, which leaves their languages and colours to other extensions.
const documentSelector = [
  ...["ken", "kb"].flatMap((language) => [{ language, scheme: "file" }, { language, scheme: "untitled" }]),
  { pattern: "**/*.{pddl,dl}", scheme: "file" },
];

// Windows looks for a program in the current folder first, so that must not be the workspace.
const options = { cwd: __dirname };

/** @type {Promise<LanguageClient | undefined> | undefined} */
let session;

async function start() {
  const command = vscode.workspace.getConfiguration("ken").get("path", "") || "ken";
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { ...options, timeout: 30_000 });
  } catch (error) {
    void explain(command, /** @type {import("node:child_process").ExecFileException} */ (error));
    return undefined;
  }
  const server = { command, args: ["lsp"], options };
  const client = new LanguageClient("ken", "Ken", server, { documentSelector, synchronize: { configurationSection: "ken" } });
  return client.start().then(() => client, () => undefined); // the client reports its own failure
}

/**
 * @param {string} command
 * @param {import("node:child_process").ExecFileException} error
 */
async function explain(command, error) {
  const message = error.code === "ENOENT"
    ? `Ken was not found as "${command}". Install it on the PATH, or give its absolute path in the setting ken.path.`
    : `"${command} lsp" does not run. Check that the setting ken.path names a current Ken. ${error.message}`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "ken.path");
  }
}

async function stop() {
  const client = await session;
  await client?.dispose().catch(() => undefined); // a server that has died needs no stopping
}

function restart() {
  session = stop().then(start);
}

/** @param {vscode.TextDocument} document */
function startFor(document) {
  if (vscode.languages.match(documentSelector, document)) session ??= start();
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("ken.restart", restart),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (session && change.affectsConfiguration("ken.path")) restart();
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

module.exports = { activate, deactivate: stop };
