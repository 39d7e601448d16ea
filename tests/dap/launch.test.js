// Getting at a program, and parting with it.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import readline from "node:readline";

import { classes, marked, programs, temporaryFolder } from "./client.js";
import { session } from "./session.js";

const jar = (...args) => execFileSync(`${process.env.JAVA_HOME}/bin/jar`, args);

session("a class gets its arguments and surroundings, and its text stays text", async (client, test) => {
    const cwd = temporaryFolder(test);
    const env = { SHAPE: "round", HOME: null };
    await client.launch("Surroundings", { args: ["a b", "> c"], vmArgs: "-Dcolour='dark red'", cwd, env });
    assert.equal(await client.finish("configurationDone"), 3);
    assert.equal(client.output.stdout, `a b|> c\ndark red round null\n${cwd} -1\n"\0\ufffd\n`);
    assert.equal(client.output.stderr, "Content-Length: 2\r\n\r\n{}");
    await client.request("disconnect");
});

session("a source file is compiled, and swapped when it changes", async (client, test) => {
    const program = `${temporaryFolder(test)}/it's here/Tour.java`;
    fs.cpSync(`${programs}/Tour.java`, program);
    await client.initialize({ supportsInvalidatedEvent: true });
    await client.request("launch", { program, stopOnEntry: true });
    assert.equal((await client.move("configurationDone")).reason, "entry");
    assert.deepEqual(client.frame.source, { name: "Tour.java", path: program });
    await client.setBreakpoint({ source: { path: program }, line: marked("Tour", "square").line });
    await client.move("continue");
    const text = fs.readFileSync(program, "utf8");
    fs.writeFileSync(program, text.replace("n * n;", "n * ;"));
    await client.refuses("evaluate", { expression: "reload", context: "repl" }, /illegal start of expression/);
    fs.writeFileSync(program, text.replace("n * n;", "n * 100;"));
    assert.match(await client.value("reload", "repl"), /Tour/);
    assert.deepEqual(await client.event("invalidated"), { areas: ["stacks"] });
    const [old] = (await client.request("stackTrace", { threadId: client.threadId })).stackFrames;
    assert.equal(old.name, "Tour.square [old code]");
    await client.request("setBreakpoints", { source: { path: program }, breakpoints: [] });
    await client.move("restartFrame", { frameId: old.id });
    assert.equal(client.frame.name, "Tour.square");
    assert.equal(await client.finish(), 0);
    assert.match(client.output.stdout, /^512 /);
});

session("a source file in a package finds the others of its tree", async (client, test) => {
    const root = temporaryFolder(test);
    fs.mkdirSync(`${root}/app/model`, { recursive: true });
    fs.writeFileSync(`${root}/app/Main.java`, "package app; class Main { public static void main(String[] a) { app.model.Item.show(); } }");
    const item = (text) => `package app.model;\npublic class Item { public static void show() { System.out.print(${text}); } }`;
    fs.writeFileSync(`${root}/app/model/Item.java`, item(1));
    await client.initialize();
    await client.request("launch", { program: `${root}/app/Main.java`, stopOnEntry: true });
    await client.move("configurationDone");
    await client.move("stepIn");
    assert.equal(client.frame.source.path, `${root}/app/model/Item.java`);
    fs.writeFileSync(`${root}/app/model/Item.java`, item(2));
    await client.evaluate("reload", "repl");
    await client.move("restartFrame", { frameId: client.frame.id });
    assert.equal(await client.finish(), 0);
    assert.equal(client.output.stdout, "2");
});

session("a jar's sources come from the archive beside it", async (client, test) => {
    const folder = temporaryFolder(test);
    jar("cfe", `${folder}/tour.jar`, "Tour", "-C", classes, ".");
    jar("cf", `${folder}/tour-sources.jar`, "-C", programs, "Tour.java");
    await client.initialize();
    await client.request("launch", { program: "tour.jar", cwd: folder, stopOnEntry: true });
    await client.move("configurationDone");
    const { source } = client.frame;
    const { content } = await client.request("source", { source, sourceReference: source.sourceReference });
    assert.equal(content, fs.readFileSync(`${programs}/Tour.java`, "utf8"));
    const { line } = marked("Tour", "square");
    assert.ok((await client.setBreakpoint({ source: { sourceReference: source.sourceReference }, line })).verified);
    await client.move("continue");
    assert.equal(client.frame.line, line);
    await client.refuses("source", { sourceReference: 5 }, /no source/);
});

session("a command's JVM is debugged, with breakpoints that came before the launch", async (client) => {
    await client.initialize();
    const { id, verified } = await client.setBreakpoint(marked("Tour", "square"));
    assert.equal(verified, false);
    await client.request("configurationDone");
    await client.request("launch", { exec: ["sh", "-c", 'java -cp "$0" Tour', classes] });
    await client.event("breakpoint", ({ breakpoint }) => breakpoint.id === id && breakpoint.verified);
    assert.deepEqual((await client.stop()).hitBreakpointIds, [id]);
    await client.request("terminate");
    await client.event("terminated");
});

session("another JVM has no operands", async (client) => {
    await client.runTo("Tour", "calls", { java: process.env.JAVA });
    const { scopes } = await client.request("scopes", { frameId: client.frame.id });
    assert.deepEqual(scopes.map(({ name }) => name), ["Locals", "Slots", "Statics"]);
    const { numbers } = await client.variables("Locals");
    assert.deepEqual((await client.children(numbers)).map(({ value }) => value), ["10", "20", "30"]);
});

session("without debugging, nothing stops", async (client) => {
    await client.launch("Tour", { noDebug: true });
    assert.match((await client.setBreakpoint(marked("Tour", "square"))).message, /without debugging/);
    assert.equal(await client.finish("configurationDone"), 0);
});

session("a launch that cannot work says why, and another may follow", async (client, test) => {
    const folder = temporaryFolder(test);
    fs.writeFileSync(`${folder}/Bad.java`, "class Bad { int x = y; }");
    await client.initialize();
    await client.refuses("launch", {}, /exactly one of/);
    await client.refuses("launch", { program: "Tour.java", mainClass: "Tour" }, /exactly one of/);
    await client.refuses("launch", { program: `${folder}/None.java` }, /Cannot read .*None.java/);
    await client.refuses("launch", { program: `${folder}/Bad.java` }, /cannot find symbol/);
    await client.refuses("launch", { program: "notes.txt" }, /neither/);
    await client.refuses("launch", { mainClass: "Tour", cwd: `${folder}/none` }, /Cannot work in/);
    await client.refuses("launch", { mainClass: "Tour", args: [1] }, /"args" must be a list of strings/);
    await client.refuses("launch", { core: `${folder}/Bad.java` }, /dump/);
    await client.refuses("launch", { replay: `${folder}/Bad.java` }, /Cannot replay/);
    await client.refuses("launch", { mainClass: "Tour", record: true, java: process.env.JAVA }, /Only Vitro records/);
    await client.refuses("attach", {}, /either "processId"/);
    await client.request("launch", { mainClass: "Missing", classPaths: [classes] });
    await client.refuses("launch", { mainClass: "Tour" }, /already/);
    assert.equal(await client.finish("configurationDone"), 1);
    assert.match(client.output.stderr, /without loading its main class, Missing/);
});

session("an overflow's dump opens at the exception, and is read-only", async (client, test) => {
    const core = `${temporaryFolder(test)}/overflow.vdump`;
    spawnSync(process.env.VITRO, [`-XX:DumpPath=${core}`, "-cp", classes, "Overflow"]);
    await client.initialize();
    await client.request("launch", { core, sourcePaths: [programs] });
    assert.match((await client.setBreakpoint(marked("Overflow", "recursion"))).message, /This is a dump/);
    const { reason, text } = await client.move("configurationDone");
    assert.deepEqual([reason, text], ["exception", "java.lang.StackOverflowError"]);
    assert.match(client.output.console, /Overflow.isEven/);
    assert.equal(client.frame.line, marked("Overflow", "recursion").line);
    const { totalFrames } = await client.request("stackTrace", { threadId: client.threadId, levels: 1 });
    assert.equal((await client.variables("Locals")).n.value, String(7 - 2 * (totalFrames - 2)));
    await client.refuses("next", { threadId: client.threadId }, /This is a dump/);
    await client.refuses("continue", { threadId: client.threadId }, /This is a dump/);
    await client.request("disconnect", { terminateDebuggee: true });
});

function startSpinning(test, ...options) {
    const vm = spawn(process.env.VITRO, [...options, "-cp", classes, "Spin"], { stdio: ["ignore", "pipe", "inherit"] });
    test.after(() => vm.kill("SIGKILL"));
    const lines = readline.createInterface(vm.stdout)[Symbol.asyncIterator]();
    return { pid: vm.pid, ended: once(vm, "exit"), nextLine: async () => (await lines.next()).value };
}

session("a VM that was attached to by its process id runs on", async (client, test) => {
    const vm = startSpinning(test);
    assert.equal(await vm.nextLine(), "spinning");
    await client.initialize();
    await client.request("attach", { processId: vm.pid, sourcePaths: [programs] });
    await client.setBreakpoint(marked("Spin", "turn"));
    await client.move("configurationDone");
    await client.evaluate("done = true");
    await client.request("disconnect");
    assert.equal(await vm.nextLine(), "done");
});

session("a VM that was attached to by its port can be ended", async (client, test) => {
    const vm = startSpinning(test, "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=0");
    const port = Number(/\d+$/.exec(await vm.nextLine())[0]);
    assert.equal(await vm.nextLine(), "spinning");
    await client.initialize();
    await client.request("attach", { hostName: "127.0.0.1", port, stopOnEntry: true });
    assert.equal((await client.move("configurationDone")).reason, "entry");
    await client.request("disconnect", { terminateDebuggee: true });
    assert.deepEqual(await vm.ended, [1, null]);
});

/** The program inherits a FIFO's writing end from its shell, so the FIFO ends when it does. */
async function endsWithEditor(client, test, leave) {
    const fifo = `${temporaryFolder(test)}/alive`;
    execFileSync("mkfifo", [fifo]);
    const ended = once(fs.createReadStream(fifo).resume(), "end");
    await client.initialize();
    await client.request("launch", { exec: ["sh", "-c", 'exec java -cp "$0" Spin 3> "$1"', classes, fifo] });
    await client.request("configurationDone");
    await client.printed("spinning");
    await leave();
    await ended;
}

session("the program ends at a disconnect", (client, test) =>
    endsWithEditor(client, test, () => client.request("disconnect")));
session("the program ends when the editor closes its pipe", (client, test) =>
    endsWithEditor(client, test, () => client.close()));
session("the program ends when vdb is killed", (client, test) =>
    endsWithEditor(client, test, () => client.process.kill("SIGKILL")), "SIGKILL");

session("a program that is killed while it is stopped ends the session", async (client) => {
    await client.runTo("Spin", "call");
    process.kill((await client.event("process")).systemProcessId, "SIGKILL");
    assert.equal((await client.event("exited")).exitCode, 137);
    await client.event("terminated");
});
