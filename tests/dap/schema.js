// Checks messages against the protocol's specification. The schema is derived from the declarations
// that its makers publish as @vscode/debugprotocol, and allows no key that they lack. DAP_SCHEMA may
// name a copy of the specification's own debugAdapterProtocol.json instead.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** Deriving it takes seconds, so it is kept beside the package. */
function derivedSchema() {
    const declarations = require.resolve("@vscode/debugprotocol/lib/debugProtocol.d.ts");
    const kept = `${declarations}.schema.json`;
    if (!fs.existsSync(kept)) {
        const options = { path: declarations, type: "*", jsDoc: "none", skipTypeCheck: true };
        const schema = require("ts-json-schema-generator").createGenerator(options).createSchema("*");
        const text = JSON.stringify(schema).replaceAll("DebugProtocol.", "").replaceAll('"number"', '"integer"');
        fs.writeFileSync(`${kept}.${process.pid}`, text);
        fs.renameSync(`${kept}.${process.pid}`, kept);
    }
    return kept;
}

const Validator = require(process.env.DAP_SCHEMA ? "ajv-draft-04" : "ajv");
const validator = new Validator({ strict: false, validateFormats: false, validateSchema: false });
validator.addSchema(JSON.parse(fs.readFileSync(process.env.DAP_SCHEMA ?? derivedSchema(), "utf8")), "dap");

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

export function checkMessage(message) {
    const name =
        message.type === "event" ? `${capitalised(message.event)}Event`
        : message.success ? `${capitalised(message.command)}Response`
        : "ErrorResponse";
    const validate = validator.getSchema(`dap#/definitions/${name}`);
    assert.ok(validate, `the specification has no ${name}`);
    assert.ok(validate(message), `${JSON.stringify(message)} is no ${name}: ${validator.errorsText(validate.errors)}`);
}
