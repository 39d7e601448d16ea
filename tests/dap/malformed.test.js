// Whatever an editor sends gets an error or an answer, and the session goes on.
import assert from "node:assert/strict";

import { marked } from "./client.js";
import { session } from "./session.js";

session("broken messages", async (client) => {
    await client.refuses("threads", {}, /first request must be "initialize"/);
    await client.refuses("initialize", { pathFormat: "uri" }, /paths, not URIs/);
    await client.initialize();
    await client.refuses("initialize", {}, /only once/);
    for (const [text, complaint] of [
        ["{", "not valid JSON"],
        ["", "not valid JSON"],
        ["[".repeat(100000), "not valid JSON"],
        ["[1]", '"seq"'],
        ['{"seq": 1e99, "type": "request", "command": "threads"}', '"seq"'],
    ]) {
        client.write(text);
        await client.printed(complaint);
    }
    for (const [bytes, complaint] of [
        ["Content-Length: many\r\n\r\n{}", "Content-Length"],
        ["Content-Type: text\r\n\r\n{}", "Content-Length"],
        ["Content-Length: -1\r\n\r\n", "Content-Length"],
        [`Content-Length: 99999999999999999999\r\n\r\n${"x\0".repeat(5000)}`, "16 MiB"],
    ]) {
        client.process.stdin.write(bytes);
        await client.printed(complaint);
        assert.deepEqual(await client.request("threads"), { threads: [] });
    }
    client.write('{"seq": 9000, "type": "event", "command": "threads"}');
    assert.match((await client.response(9000)).message, /only messages of the type "request"/);
    await client.refuses(5, {}, /"command" must be a string/);
    await client.refuses("fly", {}, /no request "fly"/);
    await client.refuses("threads", "all", /"arguments" must be an object/);
    await client.refuses("stackTrace", {}, /lacks "threadId"/);
    await client.refuses("stackTrace", { threadId: 1 }, /not running/);
    client.process.stdin.write("Content-Length: 100\r\n\r\n{");
});

const odd = [null, true, -1, 0, 1.5, 2 ** 31 - 1, -(2 ** 31), 1e300, "", "%s{\0\n\ud800", [], [null], [{}], {}];

/** Copies of a value, each with one part of it replaced. */
function* damaged(value) {
    yield* odd;
    for (const key of typeof value === "object" ? Object.keys(value) : []) {
        for (const part of damaged(value[key])) {
            yield Object.assign(structuredClone(value), { [key]: part });
        }
    }
}

session("every argument of every request that leaves the program stopped is damaged in turn", async (client) => {
    await client.runTo("Tour", "calls");
    const { threadId, frame } = client;
    const { source, line } = marked("Tour", "lambdas");
    const { variablesReference } = (await client.variables("Locals")).names;
    const address = frame.instructionPointerReference;
    const requests = {
        setBreakpoints: { source, breakpoints: [{ line, column: 30, condition: "true", hitCondition: "2", logMessage: "{sum}" }] },
        setFunctionBreakpoints: { breakpoints: [{ name: "square" }] },
        setInstructionBreakpoints: { breakpoints: [{ instructionReference: address, offset: 0 }] },
        setDataBreakpoints: { breakpoints: [{ dataId: "0 Tour.calls", accessType: "read" }] },
        setExceptionBreakpoints: { filters: ["gc"], filterOptions: [{ filterId: "caught", condition: "Error" }] },
        dataBreakpointInfo: { variablesReference, name: "[0]", frameId: frame.id },
        breakpointLocations: { source, line, endLine: line },
        stepInTargets: { frameId: frame.id },
        stackTrace: { threadId, startFrame: 0, levels: 1 },
        exceptionInfo: { threadId },
        source: { source: { sourceReference: 1 }, sourceReference: 1 },
        disassemble: { memoryReference: address, offset: 0, instructionOffset: 0, instructionCount: 2 },
        scopes: { frameId: frame.id },
        variables: { variablesReference, filter: "indexed", start: 0, count: 1, format: { hex: true } },
        setVariable: { variablesReference, name: "[0]", value: '"x"' },
        setExpression: { expression: "next", value: "0", frameId: frame.id },
        evaluate: { expression: "big", context: "repl", frameId: frame.id },
        completions: { text: "big", line: 1, column: 2, frameId: frame.id },
        cancel: { requestId: 1, progressId: "none" },
    };
    for (const [command, args] of Object.entries(requests)) {
        for (const variant of damaged(args)) {
            const { success, message } = await client.response(client.send(command, variant));
            assert.ok(success || message, `${command} ${JSON.stringify(variant)} is refused without a reason`);
        }
    }
    assert.equal(await client.value("big"), "1099511627776");
});
