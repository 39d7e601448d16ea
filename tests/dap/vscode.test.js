// The real VS Code, as code-server in headless Chromium, used as a person would use it. It waits
// only for what appears on the screen. SCREENSHOTS may name a folder for pictures of it.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import readline from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { classes, programs, temporaryFolder } from "./client.js";

/** In milliseconds. Only a failure waits this long. */
const PATIENCE = Number(process.env.PATIENCE ?? 240_000);

const settings = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "editor.fontFamily": "DejaVu Sans Mono",
    "extensions.ignoreRecommendations": true,
    "git.enabled": false,
    "debug.toolBarLocation": "docked",
};

function makeWorkspace(folder) {
    fs.cpSync(fileURLToPath(new URL("../../docs/examples/Calc.java", import.meta.url)), `${folder}/Calc.java`);
    fs.cpSync(`${programs}/Overflow.java`, `${folder}/Overflow.java`);
    spawnSync(process.env.VITRO, [`-XX:DumpPath=${folder}/overflow.vdump`, "-cp", classes, "Overflow"]);
}

/** Installs the extension that the build has packaged, and returns the server's address. */
async function startServer(context, home) {
    const options = ["--user-data-dir", `${home}/data`, "--extensions-dir", `${home}/extensions`];
    const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
    env.PATH = `${process.env.CODE_SERVER.replace(/[^/]*$/, "")}:${env.PATH}`; // for its own Node.js
    fs.mkdirSync(`${home}/data/User`, { recursive: true });
    fs.writeFileSync(`${home}/data/User/settings.json`, JSON.stringify(settings));
    const extension = `${process.env.BUILD}/share/vitro/vitro.vsix`;
    execFileSync(process.env.CODE_SERVER, [...options, "--install-extension", extension], { env });
    options.push("--auth", "none", "--bind-addr", "127.0.0.1:0");
    options.push("--disable-telemetry", "--disable-update-check", "--disable-workspace-trust");
    const server = spawn(process.env.CODE_SERVER, options, { env, stdio: ["ignore", "pipe", "ignore"] });
    context.after(() => {
        server.kill("SIGKILL");
        server.stdout.destroy();
    });
    for await (const line of readline.createInterface(server.stdout)) {
        const address = /HTTP server listening on (\S+)/.exec(line)?.[1];
        if (address) {
            server.stdout.resume();
            return address;
        }
    }
    assert.fail("code-server did not start");
}

async function openPage(context) {
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"], timeout: PATIENCE });
    context.after(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1680, height: 800 } });
    page.setDefaultTimeout(PATIENCE);
    return page;
}

class Editor {
    constructor(page) {
        this.page = page;
    }

    async photograph(name) {
        if (process.env.SCREENSHOTS) {
            await this.page.mouse.move(0, 0);
            await this.page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
        }
    }

    row(pane, text) {
        return this.page.locator(`${pane} .monaco-list-row`, { hasText: text }).first();
    }

    variable(text) {
        return this.row(".debug-variables", text);
    }

    frame(text) {
        return this.row(".debug-call-stack", text);
    }

    /** The tree is drawn afresh soon after a stop, which may swallow a click. */
    async expand(row) {
        while ((await row.getAttribute("aria-expanded")) !== "true") {
            await row.locator(".monaco-tl-twistie").click();
        }
    }

    async chooseFromMenu(target, item) {
        await target.click({ button: "right" });
        await this.page.getByRole("menuitem", { name: item }).hover();
        await this.page.keyboard.press("Enter");
    }

    async type(line, answer) {
        await this.page.locator(".repl-input-wrapper .monaco-editor").click();
        await this.page.keyboard.insertText(line);
        await this.page.keyboard.press("Enter");
        await this.row(".repl", answer).waitFor();
    }

    async stopDebugging() {
        await this.page.keyboard.press("Shift+F5");
        await this.page.locator(".statusbar:not(.debugging)").waitFor();
    }
}

async function debugSourceFile(editor) {
    const { page } = editor;
    await editor.row(".explorer-folders-view", "Calc.java").click();
    await page.locator(".statusbar").getByText("Java", { exact: true }).waitFor();
    // VS Code ignores F9 until it has read the extension. Then it stops asking for another file.
    await page.getByRole("tab", { name: /^Run and Debug/ }).click();
    await page.locator(".welcome-view", { hasText: "Run and Debug", hasNotText: "Open a file" }).waitFor();
    await page.locator(".view-line", { hasText: "return scale" }).click();
    await page.keyboard.press("F9");
    await page.locator(".glyph-margin-widgets .codicon-debug-breakpoint").waitFor();
    await page.keyboard.press("F5");
    await editor.frame("Calc.sumOfSquares").waitFor();
    await editor.variable(/scale\s*=\s*10/).waitFor();
    await page.getByRole("button", { name: "Watch Section" }).click();

    await page.keyboard.press("F11");
    await editor.variable(/x\s*=\s*2/).waitFor();
    await page.keyboard.press("Shift+F11");
    await editor.variable(/\(returned\)\s*=\s*4/).waitFor();
    await editor.expand(editor.variable("Operands"));
    await editor.variable(/\$op0\s*=\s*10/).waitFor();
    await editor.variable(/\$op1\s*=\s*4/).waitFor();
    await editor.expand(editor.variable("Heap"));
    await editor.variable(/eden.* of /).waitFor();
    await editor.type("info slots", /long\s+10/);

    await editor.chooseFromMenu(editor.frame("Calc.sumOfSquares"), "Open Disassembly View");
    await editor.row(".disassembly-view", "lmul").click();
    await page.keyboard.press("F10");
    await editor.variable(/\$op2\s*=\s*3/).waitFor();
    await page.getByRole("button", { name: "Step Back" }).click();
    await editor.variable(/\$op2\s*=\s*3/).waitFor({ state: "detached" });
    await editor.variable(/\$op1\s*=\s*4/).waitFor();
    await editor.row(".disassembly-view", "lmul").click();
    await page.keyboard.press("F10");
    await editor.variable(/\$op2\s*=\s*3/).waitFor();
    if (process.env.SCREENSHOTS) {
        await page.keyboard.press("Control+Alt+ArrowRight");
        await page.locator(".glyph-margin-widgets .codicon-debug-breakpoint").waitFor();
        await editor.row(".editor-group-container.active .disassembly-view", "lmul").waitFor();
        await editor.photograph("operands");
    }
    await page.locator(".tab", { hasText: "Disassembly" }).click({ button: "middle" });
    await editor.stopDebugging();
}

async function openDump(editor) {
    await editor.page.getByRole("tab", { name: /^Explorer/ }).click();
    await editor.chooseFromMenu(editor.row(".explorer-folders-view", "overflow.vdump"), "Open Dump in the Debugger");
    await editor.page.locator(".exception-widget", { hasText: "StackOverflowError" }).waitFor();
    await editor.frame("Overflow.isEven").waitFor();
    await editor.variable(/n\s*=\s*-\d+/).waitFor();
    await editor.photograph("dump");
}

test("F5 stops at a breakpoint, shows the operands and steps back, and a dump opens", async (context) => {
    const home = temporaryFolder(context);
    makeWorkspace(`${home}/examples`);
    const address = await startServer(context, home);
    const editor = new Editor(await openPage(context));
    await editor.page.goto(`${address}?folder=${home}/examples`);
    try {
        await debugSourceFile(editor);
        await openDump(editor);
    } catch (error) {
        await editor.photograph("failure");
        console.error((await editor.page.locator("body").innerText()).replaceAll("\n", " | "));
        throw error;
    }
});
