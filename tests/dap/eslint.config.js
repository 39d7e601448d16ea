// For all the project's JavaScript. scripts/lint runs it from the top folder.
import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error", "prefer-const": "error" } },
    { files: ["debugger/**"], languageOptions: { sourceType: "commonjs" } },
    // A job for Rhino, which has globals of its own.
    { files: ["tests/applications/**"], rules: { "no-undef": "off" } },
];
