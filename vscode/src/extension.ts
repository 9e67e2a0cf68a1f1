import * as vscode from "vscode";
import { type Game, startGame } from "./game";

interface Configuration extends vscode.DebugConfiguration {
  project?: string;
  args?: string[];
  host?: string;
  port?: number;
}

const LOOPBACK = "127.0.0.1";

/** The games that were launched, by their sessions' ids. */
const games = new Map<string, Game>();

/** The game is the debug adapter, so this only finds its port. */
async function createDebugAdapterDescriptor(session: vscode.DebugSession): Promise<vscode.DebugAdapterServer> {
  const { request, project, args, host, port }: Configuration = session.configuration;
  if (request === "attach") {
    if (port === undefined) throw new Error('To attach, launch.json needs the "port" that the game listens on.');
    return new vscode.DebugAdapterServer(port, host ?? LOOPBACK);
  }
  const folder = session.workspaceFolder?.uri.fsPath;
  const game = startGame({
    tool: vscode.workspace.getConfiguration("cherub", session.workspaceFolder).get("path", "cherub"),
    project: project ?? folder ?? ".",
    args: args ?? [],
    cwd: folder,
    onOutput: (text) => {
      vscode.debug.activeDebugConsole.append(text);
    },
  });
  games.set(session.id, game);
  return new vscode.DebugAdapterServer(await game.port, LOOPBACK);
}

/** With no launch.json, F5 runs the open folder. */
function resolveDebugConfiguration(_: unknown, given: vscode.DebugConfiguration): vscode.DebugConfiguration {
  return given.request ? given : { ...given, type: "cherub", request: "launch", name: "Run the project" };
}

function stopGame(id: string): void {
  games.get(id)?.stop();
  games.delete(id);
}

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("cherub", { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider("cherub", { resolveDebugConfiguration }),
    vscode.debug.onDidTerminateDebugSession((session) => {
      stopGame(session.id);
    }),
  );
}

export function deactivate(): void {
  for (const id of games.keys()) stopGame(id);
}
