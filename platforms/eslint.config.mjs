import { createRequire } from "node:module";

// The editor extension's packages serve here too.
const { configs } = createRequire(new URL("../vscode/", import.meta.url))("@eslint/js");

const script = (file, names) => ({
    files: [file],
    languageOptions: { sourceType: "script", globals: Object.fromEntries(names.split(/\s+/).map((name) => [name, false])) },
    rules: configs.recommended.rules,
});

export default [
    script("wasm/node.js", "console process WebAssembly"),
    script(
        "wasm/page.js",
        `addEventListener console document fetch ImageData localStorage location navigator performance
        requestAnimationFrame TextDecoder TextEncoder URL URLSearchParams WebAssembly`,
    ),
];
