// Stepping, pausing and cancelling.
import assert from "node:assert/strict";

import { marked } from "./client.js";
import { session } from "./session.js";

session("steps by line, by instruction, and into a chosen call", async (client) => {
    await client.runTo("Tour", "calls");
    const { targets } = await client.request("stepInTargets", { frameId: client.frame.id });
    assert.deepEqual(targets.map(({ label }) => label), ["Tour.square", "Tour.square (2)"]);
    await client.refuses("stepIn", { threadId: client.threadId, targetId: 3 }, /no such target/);
    assert.equal((await client.move("stepIn", { targetId: targets[1].id })).reason, "step");
    assert.equal(await client.value("n"), "3");
    await client.move("stepIn", { granularity: "instruction" });
    await client.move("next", { granularity: "instruction" });
    assert.equal(await client.value("$bci"), "2");
    await client.move("next");
    assert.equal(client.frame.line, marked("Tour", "square").line + 1);
    await client.move("restartFrame", { frameId: client.frame.id });
    assert.equal(await client.value("$bci"), "0");
    await client.move("stepOut");
    assert.equal((await client.variables("Locals"))["(returned)"].value, "9");
    assert.deepEqual(Object.values(await client.variables("Operands")).map(({ value }) => value), ["4", "9"]);
    await client.refuses("stepOut", { threadId: client.threadId }, /outermost frame/);
    await client.refuses("goto", { threadId: client.threadId }, /no request "goto"/);
    await client.refuses("exceptionInfo", { threadId: client.threadId }, /not stopped at an exception/);
    const stale = client.frame.id;
    await client.move("stepIn");
    await client.refuses("scopes", { frameId: stale }, /not from this stop/);
    assert.equal(client.output.console, "");
});

session("a running program is listed and paused", async (client) => {
    await client.launch("Spin");
    await client.request("configurationDone");
    await client.printed("spinning");
    const { threadId } = await client.event("thread");
    assert.deepEqual((await client.request("threads")).threads[0], { id: threadId, name: "main" });
    await client.refuses("stackTrace", { threadId }, /running/);
    assert.equal((await client.move("pause", { threadId })).reason, "pause");
    assert.equal(client.threadId, threadId);
    await client.evaluate("Spin.done = true");
    assert.equal(await client.finish(), 0);
});

session("a step that does not end takes a breakpoint, and a pause", async (client) => {
    await client.runTo("Spin", "call");
    await client.request("next", { threadId: client.threadId });
    await client.printed("spinning");
    await client.setBreakpoint(marked("Spin", "turn"));
    assert.equal((await client.stop()).reason, "breakpoint");
    await client.request("setBreakpoints", { source: client.frame.source });
    await client.move("stepOut");
    await client.request("stepOut", { threadId: client.threadId });
    assert.equal((await client.move("pause")).reason, "pause");
});

session("a step goes on after the requests that came during it", async (client) => {
    await client.runTo("Spin", "call");
    await client.request("next", { threadId: client.threadId });
    await client.printed("spinning");
    await client.request("threads");
    await client.setBreakpoint(marked("Spin", "turn"), { condition: "!(done = true)" });
    assert.equal((await client.stop()).reason, "step");
    assert.equal(client.frame.line, marked("Spin", "after").line);
});

session("a call that hangs is cancelled, and so is a request behind it", async (client) => {
    await client.runTo("Spin", "call");
    const call = { expression: "spin()", frameId: client.frame.id };
    const first = client.send("evaluate", call);
    await client.printed("spinning");
    const second = client.send("evaluate", call);
    client.send("cancel", { requestId: second });
    await client.request("cancel", { requestId: first });
    assert.equal((await client.response(first)).message, "cancelled");
    assert.equal((await client.response(second)).message, "cancelled");
    const third = client.send("evaluate", { ...call, context: "repl" });
    await client.printed("spinning");
    await client.request("pause", { threadId: client.threadId });
    assert.equal((await client.response(third)).message, "cancelled");
    assert.equal(await client.value("done"), "false");
    client.send("evaluate", call);
    await client.printed("spinning");
});

session("the console's commands move the program too", async (client) => {
    await client.runTo("Tour", "first");
    const { line } = marked("Tour", "loop");
    await client.evaluate(`break ${line}\ncommands\nprint i\nend`, "repl");
    await client.evaluate("continue", "repl");
    await client.event("continued");
    assert.equal((await client.stop()).reason, "breakpoint");
    assert.equal(client.frame.line, line);
    await client.move("continue");
    assert.match(client.output.console, /\$1 = 0\n[^]*\$2 = 1\n/);
    await client.refuses("evaluate", { expression: "set non-stop on", context: "repl" }, /stop together/);
    await client.evaluate("continue &", "repl");
    await client.stop();
    assert.equal(await client.value("i"), "2");
    await client.evaluate("quit", "repl");
    await client.event("terminated");
});
