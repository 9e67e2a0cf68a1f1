import { existsSync, readdirSync, readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";
import lock from "./package-lock.json";

function noticeOf(folder: string, license: string): string {
  const files = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  const texts = files.map((name) => readFileSync(`${folder}/${name}`, "utf8"));
  return [`== ${folder.replace(/.*node_modules\//, "")} (${license})`, ...texts].join("\n\n");
}

/** The page carries the licences of the packages that it is made from. */
const licenses: Plugin = {
  name: "licenses",
  generateBundle() {
    const packages = Object.entries<{ version?: string; dev?: boolean; license?: string }>(lock.packages);
    const shipped = packages.filter(([folder, { dev }]) => !dev && existsSync(folder) && !folder.includes("@types/"));
    const source = shipped.map(([folder, { license = "" }]) => noticeOf(folder, license)).join("\n");
    this.emitFile({ type: "asset", fileName: "licenses.txt", source });
  },
};

export default defineConfig({
  base: "./",
  plugins: [licenses],
  build: {
    target: "es2022",
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    rollupOptions: {
      // "use client" means nothing in a page that no server renders.
      onwarn: (warning, warn) => {
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
});
