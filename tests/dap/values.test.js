// Scopes, variables, the heap and the console.
import assert from "node:assert/strict";

import { byName, marked } from "./client.js";
import { session } from "./session.js";

const texts = (rows) => rows.map(({ name, value }) => `${name} = ${value}`.replace(/#\d+/g, ""));

session("scopes show values by their content", async (client) => {
    await client.runTo("Tour", "calls");
    const { scopes } = await client.request("scopes", { frameId: client.frame.id });
    assert.deepEqual(scopes.map(({ name }) => name), ["Locals", "Slots", "Operands", "Statics", "Heap"]);
    const { big, point, names, ages, text } = await client.variables("Locals");
    assert.deepEqual([big.value, big.type, big.variablesReference], ["1099511627776", "long", 0]);
    assert.equal(text.value, String.raw`"a\u001b[31m\"{b}\u0000\ud800 é😀, and more than a row has elements"`);
    assert.deepEqual(texts(await client.children(names, { filter: "indexed" })), ['[0] = "ada"', '[1] = "bob"']);
    assert.deepEqual(texts(await client.children(ages, { filter: "indexed" })), ['["ada"] = 36', '["bob"] = 41']);
    const fields = await client.children(point, { format: { hex: true } });
    assert.deepEqual(texts(fields.slice(0, -1)), ["x (Tour$Base) = 0xffffffff", "x = 0x3", "y = 0x4"]);
    for (const parent of [point, names, ages, await client.scope("Statics")]) {
        for (const child of (await client.children(parent)).filter(({ name }) => name !== "(heap)")) {
            assert.equal(await client.value(child.evaluateName), child.value);
        }
    }
    const slots = await client.children(await client.scope("Slots"), { start: 1, count: 2 });
    assert.deepEqual(texts(slots), ["$slot1 (big) = 1099511627776", "$slot2 = <second half>"]);
});

session("assignments reach the program", async (client) => {
    await client.runTo("Tour", "calls");
    const set = async ({ variablesReference }, name, value) =>
        (await client.request("setVariable", { variablesReference, name, value })).value;
    const { point, numbers, names, ages } = await client.variables("Locals");
    assert.equal(await set(await client.scope("Locals"), "big", "2 + 3"), "5");
    assert.deepEqual(await client.event("invalidated"), { areas: ["variables"] });
    await set(await client.scope("Slots"), "$slot1 (big)", "big + 1");
    await set(await client.scope("Statics"), "calls", "(int) big");
    await set(point, "x (Tour$Base)", "calls");
    await set(point, "y", "((Base) point).x * 100");
    await set(names, "[1]", '"eve"');
    await set(ages, '["bob"]', "42");
    await client.request("setExpression", { expression: "numbers[1]", value: "21", frameId: client.frame.id });
    const { variablesReference } = numbers;
    await client.refuses("setVariable", { variablesReference, name: "[0]", value: '"x"' }, /int/);
    await client.refuses("setVariable", { variablesReference, name: "[3]", value: "1" }, /no variable/);
    const wrong = { variablesReference: names.variablesReference, name: "[0]", value: "5" };
    await client.refuses("setVariable", wrong, /String/);
    await client.move("stepIn");
    await client.move("stepOut");
    await set(await client.scope("Operands"), "$op0", "1000");
    assert.equal(await client.finish(), 0);
    assert.equal(client.output.stdout, "1021 610 21 [ada, eve] {ada=36, bob=42}\n");
});

session("hovering runs no code and changes nothing", async (client) => {
    await client.runTo("Tour", "calls");
    assert.equal(await client.value("point.x + names.size()", "hover"), "5");
    for (const expression of ["point.norm()", "calls++", "calls = 5", "new Point(1, 2)", '"" + point']) {
        await client.refuses("evaluate", { expression, context: "hover", frameId: client.frame.id }, /would run/);
    }
    assert.equal(await client.value("calls"), "0");
    assert.equal(await client.value("point.norm() + calls"), "26");
});

session("the heap shows generations, and an object why it is alive", async (client) => {
    await client.runTo("Tour", "square");
    await client.evaluate("gc minor 16", "repl");
    const spaces = await client.variables("Heap");
    assert.deepEqual(Object.keys(spaces), ["eden", "survivor", "old", "collections"]);
    const points = byName(await client.children(spaces.old))["Tour$Point"];
    assert.match(points.value, /^1 object, /);
    const [point] = await client.children(points, { filter: "indexed", start: 0, count: 100 });
    const place = byName(await client.children(point))["(heap)"];
    assert.match(place.value, /^old, age \d+$/);
    const [root, ...links] = await client.children(place);
    assert.match(root.value, /Tour.main/);
    assert.equal(links.at(-1).value, point.value);
    const fresh = await client.evaluate("new int[] {1}");
    assert.equal(byName(await client.children(fresh))["(heap)"].value, "eden, age 0");
});

session("the console takes expressions and commands, and completes both", async (client) => {
    await client.runTo("Tour", "calls");
    assert.equal(await client.value("next", "repl"), "0");
    assert.ok((await client.evaluate("point", "repl")).variablesReference);
    assert.match(await client.value("info locals", "repl"), /^big = 1099511627776\n/);
    assert.equal(await client.value("p next + 1", "repl"), "$1 = 1");
    await client.refuses("evaluate", { expression: "k", context: "repl" }, /named k/);
    await client.refuses("evaluate", { expression: "info nonsense", context: "repl" }, /nonsense/);
    await client.refuses("evaluate", { expression: "bt" }, /named bt/);
    const offered = async (text, column = text.length + 1) =>
        (await client.request("completions", { text, column, frameId: client.frame.id })).targets.map(({ label }) => label);
    assert.deepEqual(await offered('"😀" + point.nor + 1', 17), ["norm"]);
    assert.deepEqual(await offered("heap histo"), ["histogram"]);
    assert.deepEqual(await offered("break Tour.squ"), ["square"]);
    assert.deepEqual(await offered("nex"), ["next", "next", "nexti"]);
    await client.evaluate(">next", "repl");
    await client.stop();
    assert.equal(client.frame.line, marked("Tour", "calls").line + 1);
});

session("a deep stack, a long list and many threads come in parts", async (client) => {
    await client.runTo("Large", "bottom", { args: ["100000", "1000000", "1010"] });
    const { threadId } = client;
    const { threads } = await client.request("threads");
    assert.ok(threads.length <= 1002);
    assert.equal(byName(threads).deep.id, threadId);
    assert.match(threads.at(-1).name, /^\d+ more/);
    assert.deepEqual((await client.request("stackTrace", { threadId: threads.at(-1).id })).stackFrames, []);
    const page = await client.request("stackTrace", { threadId, startFrame: 99999, levels: 2 });
    assert.ok(page.totalFrames > 100000);
    assert.equal((await client.request("evaluate", { expression: "depth", frameId: page.stackFrames[1].id })).result, "100000");
    assert.equal((await client.request("stackTrace", { threadId })).stackFrames.length, 10000);

    const { list, map } = await client.variables("Statics");
    assert.equal(list.indexedVariables, 1000000);
    const end = await client.children(list, { filter: "indexed", start: 999998, count: 100 });
    assert.deepEqual(texts(end), ["[999998] = 7", "[999999] = 8"]);
    let last = list;
    for (const name of ["[990000..999999]", "[999900..999999]", "[999999]"]) {
        last = byName(await client.children(last))[name];
    }
    assert.equal(last.value, "8");
    assert.equal((await client.children(map, { start: 4990, count: 20 })).length, 10);
});
