// Each figure is the median of several tries, in milliseconds, from the request to the last answer.
import { Client } from "../../dap/client.js";

const DEEP = 1_000_000;
const STEPS = 100;
const TRIES = 5;

async function median(count, action) {
    const times = [];
    for (let i = 0; i < count; i++) {
        const start = performance.now();
        await action();
        times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b)[count >> 1];
}

/** What VS Code asks after a step, with the locals and the static fields in view. */
async function step(client) {
    await client.move("next");
    await client.request("threads");
    const { scopes } = await client.request("scopes", { frameId: client.frame.id });
    for (const scope of scopes.filter(({ name }) => name === "Locals" || name === "Statics")) {
        await client.children(scope);
    }
}

async function measure(sizes, java) {
    const client = new Client(() => {});
    await client.runTo("Large", "bottom", { args: sizes.map(String), java });
    const { threadId } = client;
    const times = { "step, with stack and variables": await median(STEPS, () => step(client)) };
    const { list, map } = await client.variables("Statics");
    const lastPage = (parent) => () =>
        client.children(parent, { filter: "indexed", start: parent.indexedVariables - 100, count: 100 });
    const actions = {
        "20 outermost frames": () => client.request("stackTrace", { threadId, startFrame: sizes[0] - 20, levels: 20 }),
        "stack, unpaged": () => client.request("stackTrace", { threadId }),
        "list's last 100": lastPage(list),
        "list, unpaged": () => client.children(list),
        "map's last 100 of 5,000": lastPage(map),
    };
    for (const [name, action] of Object.entries(actions)) {
        times[name] = await median(TRIES, action);
    }
    await client.close();
    return times;
}

// HotSpot is left out of the deep stack, where this takes it more than a minute.
for (const sizes of [[20, 100, 0], [20, 10_000_000, 0], [20, 100, 5000], [DEEP, 100, 0]]) {
    const vitro = await measure(sizes);
    const hotspot = sizes[0] === DEEP ? {} : await measure(sizes, process.env.JAVA);
    console.log(`\n${sizes[0]} frames, ${sizes[1]} elements, ${sizes[2]} more threads`.padEnd(52), "  Vitro  HotSpot");
    for (const name of Object.keys(vitro)) {
        console.log(`  ${name}`.padEnd(49), ...[vitro, hotspot].map((times) => (times[name]?.toFixed(2) ?? "").padStart(8)));
    }
}
