// Loads page.wasm, and connects it to the canvas, the console, the input and local storage. The game's side is page.c.
const canvas = document.querySelector("canvas");
let game;

const bytesAt = (address, size) => new Uint8Array(game.memory.buffer, address >>> 0, size);

function readText(address) {
    const bytes = bytesAt(address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

function writeText(text) {
    const bytes = new TextEncoder().encode(`${text}\0`);
    const address = game.malloc(bytes.length);
    if (!address) throw new Error("out of memory");
    bytesAt(address, bytes.length).set(bytes);
    return address;
}

function lineWriter(log) {
    const decoder = new TextDecoder();
    let rest = "";
    return (bytes) => {
        const lines = (rest + decoder.decode(bytes, { stream: true })).split("\n");
        rest = lines.pop();
        for (const line of lines) log(line);
    };
}

// As much of WASI as printing and the clock need.
const SUCCESS = 0, BAD_FILE = 8, NOT_SUPPORTED = 52;
const streams = { 1: lineWriter(console.log), 2: lineWriter(console.error) };
const system = {
    fd_write(file, pieces, count, written) {
        if (!streams[file]) return BAD_FILE;
        const memory = new DataView(game.memory.buffer);
        let total = 0;
        for (let piece = pieces >>> 0; count--; piece += 8) {
            const size = memory.getUint32(piece + 4, true);
            streams[file](bytesAt(memory.getUint32(piece, true), size));
            total += size;
        }
        memory.setUint32(written >>> 0, total, true);
        return SUCCESS;
    },
    clock_time_get(clock, precision, time) {
        const milliseconds = clock ? performance.now() : Date.now();
        new DataView(game.memory.buffer).setBigUint64(time >>> 0, BigInt(Math.round(milliseconds * 1e6)), true);
        return SUCCESS;
    },
    environ_sizes_get(count, size) {
        for (const address of [count, size]) bytesAt(address, 4).fill(0);
        return SUCCESS;
    },
    fd_prestat_get: () => BAD_FILE,
};

// Games in different folders of one site share its storage.
const saveKey = (name) => `cherub:${new URL(".", location).pathname}:${readText(name)}`;

const page = {
    set_title(title) {
        document.title = readText(title);
    },
    show(pixels, width, height) {
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        const bytes = new Uint8ClampedArray(game.memory.buffer, pixels >>> 0, width * height * 4);
        canvas.getContext("2d", { alpha: false }).putImageData(new ImageData(bytes, width), 0, 0);
    },
    write_save(user, name, bytes, size) {
        try {
            localStorage.setItem(saveKey(name), Array.from(bytesAt(bytes, size), (byte) => String.fromCharCode(byte)).join(""));
            return true;
        } catch {
            return false; // It is full, or the user has forbidden it.
        }
    },
    read_save(user, name, bytes, capacity) {
        try {
            const save = localStorage.getItem(saveKey(name)) ?? "";
            bytesAt(bytes, capacity).set(Array.from(save.slice(0, capacity), (letter) => letter.charCodeAt(0)));
            return save.length;
        } catch {
            return 0;
        }
    },
};

function passKey(event) {
    const isUsed = game.set_key(writeText(event.code), event.type === "keydown");
    if (isUsed && !event.ctrlKey && !event.metaKey && !event.altKey) event.preventDefault();
}

function passGamepad() {
    const pad = navigator.getGamepads?.().find((each) => each?.mapping === "standard");
    pad?.axes.slice(0, 4).forEach((tilt, axis) => game.set_axis(axis, tilt));
    pad?.buttons.forEach(({ value }, button) => game.set_button(button, value));
}

async function play() {
    const response = await fetch("page.wasm");
    if (!response.ok) throw new Error(`cannot load page.wasm: ${response.status} ${response.statusText}`);
    const wasi = new Proxy(system, { get: (calls, name) => calls[name] ?? (() => NOT_SUPPORTED) });
    const imports = { page, wasi_snapshot_preview1: wasi };
    game = (await WebAssembly.instantiate(await response.arrayBuffer(), imports)).instance.exports;
    game._initialize();
    const seed = new URLSearchParams(location.search).get("seed") ?? Math.random() * 2 ** 32;
    if (!game.start_game(Number(seed))) throw new Error("it could not start; see the browser's console");

    for (const type of ["keydown", "keyup"]) addEventListener(type, passKey);
    for (const type of ["blur", "gamepaddisconnected"]) addEventListener(type, () => game.release_all());
    for (let last = await new Promise(requestAnimationFrame); ; ) {
        const now = await new Promise(requestAnimationFrame);
        passGamepad();
        game.play_frame(now - last);
        last = now;
    }
}

play().catch((error) => {
    console.error(error);
    document.querySelector("[role=alert]").textContent = `The game has stopped: ${error.message}`;
});
