// since: 21
// A crowd of virtual threads.
import assert from "node:assert/strict";
import process from "node:process";

import { session } from "./session.js";

session("lists a few of a crowd, and counts the rest", async (client) => {
    await client.launch("Swarm", { classPaths: [`${process.env.CLASSES}/virtual`], args: ["crowd", "20000"] });
    await client.request("setFunctionBreakpoints", { breakpoints: [{ name: "Swarm.ready" }] });
    await client.move("configurationDone");
    const idlers = (await client.request("threads")).threads.filter(({ name }) => name.startsWith("idler-"));
    // The adapter may have met a few more, as they loaded classes.
    assert.ok(idlers.length < 100);
    const counts = idlers.map(({ name }) => Number(/ and (.*) more like it/.exec(name)?.[1].replace(",", "") ?? 0));
    assert.equal(counts.reduce((sum, more) => sum + 1 + more, 0), 20000);
    const { stackFrames } = await client.request("stackTrace", { threadId: idlers[9].id });
    assert.ok(stackFrames.some(({ name }) => name === "Swarm.idle"));
});
