import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "./client.js";
import { checkMessage } from "./schema.js";

/** A test with an adapter of its own, whose messages are all checked, and which must end well. */
export function session(name, body, expectedEnd = 0) {
    test(name, async (context) => {
        const client = new Client(checkMessage);
        context.after(() => client.process.kill());
        await body(client, context);
        assert.equal(await client.close(), expectedEnd);
    });
}
