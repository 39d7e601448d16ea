import assert from "node:assert/strict";
import fs from "node:fs";

import { marked } from "./client.js";
import { session } from "./session.js";

const loop = marked("Tour", "loop");

session("one that cannot be set says why", async (client) => {
    await client.launch("Tour");
    const { line } = marked("Tour", "blank");
    const wishes = [
        [{ line }, /has no code. The next line with code is/],
        [{ line: loop.line, condition: "i >" }, /Expected/],
        [{ line: loop.line, hitCondition: "% 2" }, /A hit count is written/],
        [{ line: loop.line, logMessage: "i is {i" }, /never closed/],
        [{ line: "first" }, /"line" must be an integer/],
    ];
    const breakpoints = wishes.map(([wish]) => wish);
    const reply = await client.request("setBreakpoints", { source: loop.source, breakpoints });
    reply.breakpoints.forEach(({ verified, reason, message }, index) => {
        assert.deepEqual([verified, reason], [false, "failed"]);
        assert.match(message, wishes[index][1]);
    });
    const functions = [{ name: "Tour.sqare" }, { name: "Turo.square" }];
    const [misspelt, unknown] = (await client.request("setFunctionBreakpoints", { breakpoints: functions })).breakpoints;
    assert.match(misspelt.message, /Did you mean "square"/);
    assert.equal(unknown.reason, "pending");
    assert.equal(await client.finish("configurationDone"), 0);
});

for (const [wish, turns] of [
    [{ condition: "i % 2 == 1" }, ["1", "3"]],
    [{ hitCondition: "4" }, ["3", "4"]],
    [{ hitCondition: "> 4" }, ["4"]],
    [{ hitCondition: "== 2", condition: "i > 0" }, ["2"]],
]) {
    session(`${JSON.stringify(wish)} stops in the turns ${turns}`, async (client) => {
        await client.launch("Tour");
        const { id, verified } = await client.setBreakpoint(loop, wish);
        assert.ok(verified);
        for (const turn of turns) {
            const stop = await client.move(turn === turns[0] ? "configurationDone" : "continue");
            assert.deepEqual([stop.reason, stop.hitBreakpointIds], ["breakpoint", [id]]);
            assert.equal(await client.value("i"), turn);
            assert.equal((await client.setBreakpoint(loop, wish)).id, id, "sent again, it keeps its hits");
        }
        assert.equal(await client.finish(), 0);
    });
}

session("a log message prints, and does not stop", async (client) => {
    await client.launch("Tour");
    const logMessage = '100% "\\{i\\}"\\ is {i}, {names[0] + "}"} é';
    await client.setBreakpoint(loop, { logMessage, condition: "i > 2" });
    assert.equal(await client.finish("configurationDone"), 0);
    assert.equal(client.output.console, '100% "{i}"\\ is 3, ada} é\n100% "{i}"\\ is 4, ada} é\n');
});

session("a column means a lambda, also when both count from 0", async (client) => {
    const { source, line } = marked("Tour", "lambdas");
    const text = fs.readFileSync(source.path, "utf8").split("\n")[line - 1];
    await client.initialize({ linesStartAt1: false, columnsStartAt1: false });
    await client.request("launch", { program: source.path });
    const { breakpoints } = await client.request("breakpointLocations", { source, line: line - 1 });
    const columns = ["sum", "a ->", "(int b)"].map((start) => text.indexOf(start));
    assert.deepEqual(breakpoints, columns.map((column) => ({ line: line - 1, column })));
    await client.setBreakpoint({ source, line: line - 1 }, { column: columns[2] + 3 });
    await client.move("configurationDone");
    assert.deepEqual([client.frame.line, client.frame.column], [line - 1, columns[2]]);
    assert.equal(await client.value("b"), "4");
    assert.equal(await client.finish(), 0);
});

session("functions and instructions", async (client) => {
    await client.launch("Tour");
    await client.request("setFunctionBreakpoints", { breakpoints: [{ name: "Tour.square", condition: "n == 2" }] });
    assert.equal((await client.move("configurationDone")).reason, "function breakpoint");
    const memoryReference = client.frame.instructionPointerReference;
    const { instructions } = await client.request("disassemble", { memoryReference, instructionOffset: -2, instructionCount: 10 });
    assert.deepEqual(
        instructions.map(({ instruction }) => instruction.trim().split(/\s+/, 2).join(" ")),
        ["", "", "0: iload_0", "1: iload_0", "2: imul", "3: istore_1", "4: iload_1", "5: ireturn", "", ""],
    );
    assert.deepEqual(instructions.slice(2, 8).map(({ address }) => address - memoryReference), [0, 1, 2, 3, 4, 5]);
    assert.equal(instructions[2].line, marked("Tour", "square").line);
    const breakpoints = [2, 6].map((offset) => ({ instructionReference: memoryReference, offset, condition: "n == 3" }));
    const [inside, beyond] = (await client.request("setInstructionBreakpoints", { breakpoints })).breakpoints;
    assert.ok(inside.verified);
    assert.match(beyond.message, /past the end/);
    assert.equal((await client.move("continue")).reason, "instruction breakpoint");
    assert.equal(client.frame.instructionPointerReference, instructions[4].address);
    assert.deepEqual(Object.values(await client.variables("Operands")).map(({ value }) => value), ["3", "3"]);
    await client.refuses("disassemble", { memoryReference: "0x1", instructionCount: 1 }, /not the address/);
});

session("data: a field, a local and a static field", async (client) => {
    await client.runTo("Tour", "calls");
    const info = ({ variablesReference }, name) => client.request("dataBreakpointInfo", { variablesReference, name });
    const locals = await client.scope("Locals");
    const { point, numbers } = await client.variables("Locals");
    const breakpoints = [
        { dataId: (await info(point, "y")).dataId, condition: "$new > 9" },
        { dataId: (await info(numbers, "[1]")).dataId, accessType: "read" },
    ];
    const local = (await info(locals, "next")).dataId;
    const field = (await client.request("dataBreakpointInfo", { name: "Tour.calls" })).dataId;
    const others = await client.request("setDataBreakpoints", { breakpoints: [{ dataId: local }, { dataId: field }] });
    assert.deepEqual(others.breakpoints.map(({ verified }) => verified), [true, true]);
    assert.equal((await info(point, "(heap)")).dataId, null);
    const ids = (await client.request("setDataBreakpoints", { breakpoints })).breakpoints.map(({ id }) => id);
    for (const id of [ids[0], ids[0], ids[1]]) {
        const stop = await client.move("continue");
        assert.deepEqual([stop.reason, stop.hitBreakpointIds], ["data breakpoint", [id]]);
    }
    assert.match(client.output.console, /Old value = 7\nNew value = 10/);
    assert.equal(client.frame.line, marked("Tour", "last").line);
});

session("exceptions, caught and not", async (client) => {
    await client.launch("Tour", { args: ["the end"] });
    const filterOptions = [{ filterId: "caught", condition: "NumberFormatException" }];
    const reply = await client.request("setExceptionBreakpoints", { filters: ["uncaught", "odd"], filterOptions });
    assert.deepEqual(reply.breakpoints.map(({ verified }) => verified), [true, false, true]);
    assert.equal((await client.move("configurationDone")).reason, "exception");
    let info = await client.request("exceptionInfo", { threadId: client.threadId });
    assert.deepEqual([info.exceptionId, info.breakMode], ["java.lang.NumberFormatException", "always"]);
    await client.move("continue");
    info = await client.request("exceptionInfo", { threadId: client.threadId });
    assert.deepEqual([info.description, info.breakMode], ["the end", "unhandled"]);
    assert.equal((await client.variables("Locals")).$exception.type, "java.lang.IllegalStateException");
    assert.equal(await client.finish(), 1);
});
