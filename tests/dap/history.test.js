// Recording, replaying and going backwards.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

import { classes, marked, programs, temporaryFolder } from "./client.js";
import { session } from "./session.js";

const lineOf = (mark) => marked("Tour", mark).line;

session("a recorded launch steps back by line and by bytecode, and prints nothing twice", async (client) => {
    await client.runTo("Tour", "last", { record: true });
    await client.setBreakpoint(marked("Tour", "loop"));
    assert.equal((await client.move("reverseContinue")).reason, "breakpoint");
    assert.equal(await client.value("i"), "4");
    await client.setBreakpoint(marked("Tour", "square"));
    await client.move("reverseContinue");
    assert.equal(await client.value("n"), "3");
    await client.request("setBreakpoints", { source: marked("Tour", "square").source, breakpoints: [] });
    await client.move("next");
    assert.equal((await client.move("stepBack", { granularity: "instruction" })).reason, "step");
    assert.equal((await client.variables("Operands")).$op0.value, "9");
    await client.move("stepBack");
    assert.equal(client.frame.line, lineOf("square"));
    assert.deepEqual(await client.variables("Operands"), {});
    await client.request("setExpression", { expression: "n", value: "5", frameId: client.frame.id });
    await client.request("restartFrame", { frameId: client.frame.id });
    await client.stop();
    assert.match(client.output.console, /dropped/);
    assert.equal(await client.value("n"), "3");
    assert.equal(await client.finish(), 0);
    assert.equal(client.output.stderr, "no number\n");
    assert.match(client.output.stdout, /^25 14 20 [^\n]*\n$/);
});

session("a recorded program that fails stays, so that one can go back to the throw", async (client) => {
    await client.launch("Tour", { record: true, args: ["boom"] });
    assert.match((await client.move("configurationDone")).description, /step back/);
    await client.request("setExceptionBreakpoints", { filters: ["uncaught"] });
    assert.equal((await client.move("reverseContinue")).text, "java.lang.IllegalStateException");
    assert.equal(client.frame.name, "Tour.main");
});

session("a replay has breakpoints, log messages for its whole run, and two ends", async (client, test) => {
    const replay = `${temporaryFolder(test)}/tour.vrec`;
    spawnSync(process.env.VITRO, [`-XX:Record=${replay}`, "-XX:-RecordAsLast", "-cp", classes, "Tour"]);
    assert.equal((await client.initialize()).supportsStepBack, true);
    await client.request("launch", { replay, sourcePaths: [programs], stopOnEntry: true });
    assert.equal((await client.move("configurationDone")).reason, "entry");
    assert.equal(client.frame.line, lineOf("first"));
    await client.setBreakpoint(marked("Tour", "loop"), { logMessage: "i is {i}", condition: "i > 2" });
    assert.match(client.output.console, /i is 3\n.*i is 4\n/);
    assert.doesNotMatch(client.output.console, /i is 2/);
    assert.match((await client.move("reverseContinue")).description, /start of the recording/);
    assert.match((await client.move("continue")).description, /end of the recording/);
    assert.equal(client.output.stderr, "no number\n");
});

session("without a recording, the editor is told that there is no stepping back", async (client) => {
    await client.runTo("Tour", "first");
    assert.deepEqual(await client.event("capabilities"), { capabilities: { supportsStepBack: false } });
    await client.refuses("stepBack", { threadId: client.threadId }, /not recorded/);
    await client.refuses("reverseContinue", { threadId: client.threadId }, /not recorded/);
});
