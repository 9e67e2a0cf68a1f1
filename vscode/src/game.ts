import { spawn } from "node:child_process";

export interface Launch {
  tool: string;
  project: string;
  args: string[];
  cwd: string | undefined;
  onOutput: (text: string) => void;
}

export interface Game {
  /** Rejects, with what the tool said, if it ends before it listens. */
  port: Promise<number>;
  stop(): void;
}

const LISTENING = /^cherub: waiting for a debugger on [\d.]+:(\d+)\r?\n/m;
const PATIENCE_MS = 2000;

/** Starts a game that waits for its debugger on a port of its own choice. */
export function startGame({ tool, project, args, cwd, onOutput }: Launch): Game {
  const command = /\.(as|lua)$/.test(project) ? "exec" : "run";
  const child = spawn(tool, [command, project, "--mode", "vm", "--debug", "0", "--wait", ...args], { cwd });
  child.stdout.setEncoding("utf8").on("data", onOutput);
  child.stderr.setEncoding("utf8").on("data", onOutput);

  const port = new Promise<number>((resolve, reject) => {
    let errors = "";
    child.stderr.on("data", function lookForPort(text: string) {
      errors += text;
      const match = LISTENING.exec(errors);
      if (!match) return;
      child.stderr.off("data", lookForPort);
      resolve(Number(match[1]));
    });
    child.on("error", (error) => {
      reject(new Error(`Cannot start '${tool}' (${error.message}). Set cherub.path to the tool.`));
    });
    child.on("close", () => {
      reject(new Error(errors.trim() || "The game ended before it could be debugged."));
    });
  });

  // A game finishes its frame first, which a script that never returns would prevent.
  function stop(): void {
    if (child.kill()) setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS).unref();
  }
  return { port, stop };
}
