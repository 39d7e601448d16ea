// What VS Code does not let package.json declare: where vdb is, what F5 means without a
// launch.json, and the three commands. All else is in `vdb --dap`.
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
    const record = vscode.workspace.getConfiguration("vitro").get("record", true);
    const thisFile = { type: "vitro", request: "launch", name: "Vitro", program: "${file}", record };
    return { cwd: folder?.uri.fsPath, ...(configuration.request ? {} : thisFile), ...configuration };
}

/**
 * @param {string} name
 * @param {"core" | "replay"} key
 * @returns {(file?: vscode.Uri) => Promise<void>} a command that opens the file, or else the newest of its kind
 */
function opener(name, key) {
    return async (file) => {
        const folder = vscode.workspace.workspaceFolders?.[0];
        const configuration = { type: "vitro", request: "launch", name, [key]: file?.fsPath ?? "last" };
        await vscode.commands.executeCommand("workbench.view.debug");
        await vscode.debug.startDebugging(folder, configuration);
    };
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
        vscode.commands.registerCommand("vitro.openDump", opener("Dump", "core")),
        vscode.commands.registerCommand("vitro.openRecording", opener("Recording", "replay")),
        vscode.commands.registerCommand("vitro.reload", reload),
    );
};
