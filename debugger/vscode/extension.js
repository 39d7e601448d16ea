// What VS Code does not let package.json declare: where vdb is, what F5 means without a
// launch.json, and the two commands. All else is in `vdb --dap`.
"use strict";

const vscode = require("vscode");

/** @returns {vscode.DebugAdapterDescriptor} */
function createDebugAdapterDescriptor() {
    const vdb = vscode.workspace.getConfiguration("vitro").get("vdb", "vdb");
    return new vscode.DebugAdapterExecutable(vdb, ["--dap"]);
}

/**
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {vscode.DebugConfiguration} configuration has no request if there is no launch.json
 * @returns {vscode.DebugConfiguration}
 */
function resolveDebugConfiguration(folder, configuration) {
    const thisFile = { type: "vitro", request: "launch", name: "Vitro", program: "${file}" };
    return { cwd: folder?.uri.fsPath, ...(configuration.request ? {} : thisFile), ...configuration };
}

/**
 * @param {vscode.Uri | undefined} file the newest dump is meant if there is none
 * @returns {Promise<void>}
 */
async function openDump(file) {
    const core = file?.fsPath ?? "last";
    const folder = vscode.workspace.workspaceFolders?.[0];
    await vscode.commands.executeCommand("workbench.view.debug");
    await vscode.debug.startDebugging(folder, { type: "vitro", request: "launch", name: "Dump", core });
}

/** @returns {Promise<void>} */
async function reload() {
    await vscode.workspace.saveAll();
    const session = vscode.debug.activeDebugSession;
    const reply = await session?.customRequest("evaluate", { expression: ">reload", context: "repl" });
    vscode.debug.activeDebugConsole.appendLine(reply.result);
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {void}
 */
exports.activate = (context) => {
    context.subscriptions.push(
        vscode.debug.registerDebugAdapterDescriptorFactory("vitro", { createDebugAdapterDescriptor }),
        vscode.debug.registerDebugConfigurationProvider("vitro", { resolveDebugConfiguration }),
        vscode.commands.registerCommand("vitro.openDump", openDump),
        vscode.commands.registerCommand("vitro.reload", reload),
    );
};
