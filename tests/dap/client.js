// An editor, as far as the protocol goes. It waits only for messages.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const programs = fileURLToPath(new URL("programs", import.meta.url));
export const classes = `${process.env.CLASSES}/dap`;

/** The file of a program, and the line that ends in `// mark`. */
export function marked(program, mark) {
    const file = `${programs}/${program}.java`;
    const index = fs.readFileSync(file, "utf8").split("\n").findIndex((text) => text.endsWith(`// ${mark}`));
    assert.ok(index >= 0, `${program} has no mark ${mark}`);
    return { source: { path: file }, line: index + 1 };
}

export const byName = (rows) => Object.fromEntries(rows.map((row) => [row.name, row]));

export function temporaryFolder(test) {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "vitro-dap-")));
    test.after(() => fs.rmSync(folder, { recursive: true, force: true }));
    return folder;
}

export class Client {
    #sent = 0;
    #received = 0;
    #input = Buffer.alloc(0);
    #unclaimed = [];
    #changes = new EventEmitter();
    #hasEnded = false;
    /** The text of the output events, by category. */
    output = { stdout: "", stderr: "", console: "" };

    /** `check` is given every message that vdb sends. */
    constructor(check) {
        this.process = spawn(process.env.VDB, ["--dap"], { stdio: ["pipe", "pipe", "inherit"] });
        this.process.stdin.on("error", () => {});
        this.process.stdout.on("data", (bytes) => this.#take(bytes, check));
        this.ended = once(this.process, "close").then(([status, signal]) => {
            this.#hasEnded = true;
            this.#changes.emit("change");
            return status ?? signal;
        });
    }

    #take(bytes, check) {
        this.#input = Buffer.concat([this.#input, bytes]);
        for (let end; (end = this.#input.indexOf("\r\n\r\n")) >= 0; ) {
            const length = Number(/^Content-Length: (\d+)$/.exec(this.#input.toString("latin1", 0, end))[1]);
            if (this.#input.length < end + 4 + length) {
                break;
            }
            const body = this.#input.subarray(end + 4, end + 4 + length);
            const message = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body));
            this.#input = this.#input.subarray(end + 4 + length);
            assert.equal(message.seq, ++this.#received);
            check(message);
            // A checkout may have touched the programs since they were built.
            if (message.event === "output" && !message.body.output.includes("is newer than its class file")) {
                this.output[message.body.category] += message.body.output;
            }
            this.#unclaimed.push(message);
        }
        this.#changes.emit("change");
    }

    /** Takes the oldest message that matches, once there is one. */
    async message(matches) {
        for (;;) {
            const index = this.#unclaimed.findIndex(matches);
            if (index >= 0) {
                return this.#unclaimed.splice(index, 1)[0];
            }
            assert.ok(!this.#hasEnded, `vdb has ended. It printed ${JSON.stringify(this.output)}`);
            await once(this.#changes, "change");
        }
    }

    async event(name, matches = () => true) {
        const message = await this.message(
            ({ event, body }) => (event === name && matches(body)) || event === "terminated",
        );
        assert.equal(message.event, name, `The program has ended. It printed ${JSON.stringify(this.output)}`);
        return message.body;
    }

    printed(text) {
        return this.event("output", ({ output }) => output.includes(text));
    }

    write(text) {
        this.process.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
    }

    /** Returns the request's number. */
    send(command, args) {
        this.write(JSON.stringify({ seq: ++this.#sent, type: "request", command, arguments: args }));
        return this.#sent;
    }

    response(seq) {
        return this.message((message) => message.request_seq === seq);
    }

    async request(command, args) {
        const response = await this.response(this.send(command, args));
        assert.ok(response.success, `${command} ${JSON.stringify(args)}: ${response.message}`);
        return response.body;
    }

    async refuses(command, args, reason) {
        const response = await this.response(this.send(command, args));
        assert.equal(response.success, false, `${command} ${JSON.stringify(args)} was accepted`);
        assert.match(response.message, reason);
    }

    async initialize(args = {}) {
        const capabilities = await this.request("initialize", { adapterID: "vitro", ...args });
        await this.event("initialized");
        return capabilities;
    }

    /** Prepares one of the programs, which `configurationDone` then starts. */
    async launch(mainClass, args = {}) {
        await this.initialize({ supportsInvalidatedEvent: true, supportsProgressReporting: true });
        await this.request("launch", { mainClass, classPaths: [classes], sourcePaths: [programs], ...args });
    }

    async setBreakpoint({ source, line }, more = {}) {
        return (await this.request("setBreakpoints", { source, breakpoints: [{ line, ...more }] })).breakpoints[0];
    }

    async runTo(program, mark, args) {
        await this.launch(program, args);
        await this.setBreakpoint(marked(program, mark));
        return this.move("configurationDone");
    }

    /** Waits for a stop, and notes its thread and innermost frame. */
    async stop() {
        const stop = await this.event("stopped");
        this.threadId = stop.threadId;
        [this.frame] = (await this.request("stackTrace", { threadId: stop.threadId, levels: 20 })).stackFrames;
        return stop;
    }

    async move(command, args) {
        await this.request(command, { threadId: this.threadId, ...args });
        return this.stop();
    }

    /** Lets the program run to its end, and returns its status. */
    async finish(command = "continue") {
        await this.request(command, { threadId: this.threadId });
        const end = await this.message(({ event }) => event === "exited" || event === "stopped");
        assert.equal(end.event, "exited");
        await this.event("terminated");
        return end.body.exitCode;
    }

    async scope(name, frameId = this.frame.id) {
        return byName((await this.request("scopes", { frameId })).scopes)[name];
    }

    async children({ variablesReference }, args) {
        return (await this.request("variables", { variablesReference, ...args })).variables;
    }

    async variables(scope) {
        return byName(await this.children(await this.scope(scope)));
    }

    evaluate(expression, context = "watch") {
        return this.request("evaluate", { expression, context, frameId: this.frame?.id });
    }

    async value(expression, context) {
        return (await this.evaluate(expression, context)).result;
    }

    close() {
        this.process.stdin.end();
        return this.ended;
    }
}
