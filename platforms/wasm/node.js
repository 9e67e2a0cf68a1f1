#!/usr/bin/env node
// Runs the WebAssembly program that has this file's name and ".wasm". It works as a module and as a plain script,
// since a package.json in any folder above it decides which it is.

// Scripts recurse on the engine's stack, and only a worker can ask for a large one.
const STACK_MEGABYTES = 256;

async function runProgram() {
    const { readFileSync } = await import("node:fs");
    const { WASI } = await import("node:wasi");
    const { workerData } = await import("node:worker_threads");
    const wasi = new WASI({
        version: "preview1",
        args: workerData.words,
        env: process.env,
        preopens: { "/": "/" },
        returnOnExit: true,
    });
    const { instance } = await WebAssembly.instantiate(readFileSync(workerData.file), wasi.getImportObject());
    process.exit(wasi.start(instance));
}

async function launch() {
    const { realpathSync } = await import("node:fs");
    const { setFlagsFromString } = await import("node:v8");
    const { Worker } = await import("node:worker_threads");
    // With fast calls into WASI, Node 20 corrupts its own heap once a program's memory has grown large.
    setFlagsFromString("--no-turbo-fast-api-calls");
    const worker = new Worker(`(${runProgram})()`, {
        eval: true,
        workerData: { file: `${realpathSync(process.argv[1])}.wasm`, words: process.argv.slice(1) },
        env: { ...process.env, PWD: process.cwd() },
        execArgv: ["--no-warnings"],
        resourceLimits: { stackSizeMb: STACK_MEGABYTES },
        // The program writes for itself. Node would make the pipes non-blocking, and output would be lost.
        stdout: true,
        stderr: true,
    });
    worker.on("error", (error) => {
        console.error(`the program crashed: ${error.stack}`);
        process.exit(70);
    });
    worker.on("exit", (status) => process.exit(status));
}

launch();
