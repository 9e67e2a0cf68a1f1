// Debugs nodes through the game's own debugger, to which a node is a line of its graph's file.
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { call, onEvent } from "../api";
import type { Json } from "../protocol";
import { openDocument } from "../state/documents";
import { useEditor } from "../state/editor";
import { attempt, notify } from "../ui/notices";
import type { GraphDebugRequests, Stored } from "./protocol";

const MAIN_THREAD = 1;
const DEEPEST_FRAME = 50;

export type Motion = "continue" | "next" | "stepIn" | "stepOut" | "pause";

interface Source {
  path: string;
}

/** The part of the Debug Adapter Protocol that graphs use: by command, its arguments and the body of its response. */
interface Commands extends GraphDebugRequests, Record<Motion, [{ threadId: number }, unknown]> {
  initialize: [{ adapterID: string }, unknown];
  attach: [object, unknown];
  configurationDone: [object, unknown];
  setBreakpoints: [{ source: Source; breakpoints: { line: number }[] }, unknown];
  stackTrace: [
    { threadId: number; levels: number },
    { stackFrames: { id: number; name: string; line: number; source?: Source }[] },
  ];
  evaluate: [{ expression: string; frameId: number; context: "hover" }, { result: string }];
}

type Message =
  | { type: "response"; request_seq: number; success: boolean; message?: string; body: unknown }
  | { type: "event"; event: string; body?: { reason?: string; text?: string; category?: string } };

export interface StackFrame {
  id: number;
  name: string;
  line: number;
  /** Of a graph's frame, the file from the project's folder, and the node. */
  path?: string;
  node?: string;
}

interface Debugging {
  /** By the path of a graph, the ids of its nodes that have one. */
  breakpoints: Record<string, string[] | undefined>;
  isAttached: boolean;
  /** The innermost first. None while the game runs. */
  frames: StackFrame[];
  /** The one whose values are shown. */
  frame: StackFrame | null;
}

export const useDebugger = create<Debugging>()(
  persist((): Debugging => ({ breakpoints: {}, isAttached: false, frames: [], frame: null }), {
    name: "breakpoints",
    storage: createJSONStorage(() => sessionStorage),
    partialize: ({ breakpoints }) => ({ breakpoints }),
  }),
);

const files = new Map<string, Stored>();
const waiting = new Map<number, (response: Message | null) => void>();
// Every tab of the browser sees every response, so each numbers its requests from a place of its own.
let sequence = Math.floor(Math.random() * 2 ** 30);
let sending: Promise<unknown> = Promise.resolve();
/** Counts stops and starts, so that a late answer about an earlier stop is dropped. */
let moment = 0;

/** Gives null if the debugger refuses, or the game ends first. */
async function ask<Name extends keyof Commands>(command: Name, given: Commands[Name][0]) {
  const seq = ++sequence;
  const answer = new Promise<Message | null>((resolve) => waiting.set(seq, resolve));
  const message = { seq, type: "request", command, arguments: given as Json };
  sending = sending.then(() => call("debug.send", { message })).catch(() => waiting.get(seq)?.(null));
  const response = await answer;
  waiting.delete(seq);
  return response?.type === "response" && response.success ? (response.body as Commands[Name][1]) : null;
}

async function fileAt(path: string): Promise<Stored> {
  const stored = files.get(path) ?? (await call("graph/read", { path }));
  files.set(path, stored);
  return stored;
}

async function sendBreakpoints(path: string): Promise<void> {
  const { source, lines } = await fileAt(path);
  const { breakpoints, isAttached } = useDebugger.getState();
  const marked = Object.entries(lines).filter(([node]) => breakpoints[path]?.includes(node));
  if (!isAttached) return;
  await ask("setBreakpoints", { source: { path: source }, breakpoints: marked.map(([, line]) => ({ line })) });
}

/** Says where a graph's nodes are in its file, after each change of the file. */
export function rememberLines(path: string, stored: Stored): void {
  files.set(path, stored);
  attempt(sendBreakpoints(path));
}

export function hasBreakpoints(): boolean {
  return Object.values(useDebugger.getState().breakpoints).some((nodes = []) => nodes.length > 0);
}

/** Gives these nodes breakpoints, or if all have one, takes them away. */
export function toggleBreakpoints(path: string, nodes: string[]): void {
  const { breakpoints } = useDebugger.getState();
  const [marked, toggled] = [new Set(breakpoints[path]), new Set(nodes)];
  const others = [...marked].filter((node) => !toggled.has(node));
  const after = nodes.every((node) => marked.has(node)) ? others : [...others, ...nodes];
  useDebugger.setState({ breakpoints: { ...breakpoints, [path]: after } });
  attempt(sendBreakpoints(path));
}

function nodesByLine({ lines }: Stored): Map<number, string> {
  return new Map(Object.entries(lines).map(([node, line]) => [line, node]));
}

async function findNode(source: Source | undefined, line: number): Promise<Pick<StackFrame, "path" | "node">> {
  if (!source?.path.endsWith(".graph.json")) return {};
  const { graphs } = await call("graph/list", {});
  for (const { path } of graphs.filter((graph) => source.path.endsWith(graph.path))) {
    const stored = await fileAt(path);
    if (stored.source === source.path) return { path, node: nodesByLine(stored).get(line) };
  }
  return {};
}

export function showFrame(frame: StackFrame): void {
  useDebugger.setState({ frame });
  if (frame.path !== undefined) openDocument(frame.path, { node: frame.node });
}

function forgetStop(): void {
  moment++;
  useDebugger.setState({ frames: [], frame: null });
}

/** Gives whether the game is stopped. */
async function findStop(): Promise<boolean> {
  const asked = ++moment;
  const stack = await ask("stackTrace", { threadId: MAIN_THREAD, levels: DEEPEST_FRAME });
  const frames = await Promise.all(
    (stack?.stackFrames ?? []).map(async ({ id, name, line, source }) => ({
      id,
      name,
      line,
      ...(await findNode(source, line)),
    })),
  );
  const frame = frames.find(({ path }) => path !== undefined) ?? frames[0];
  if (!frame || asked !== moment) return false;
  useDebugger.setState({ frames });
  showFrame(frame);
  return true;
}

export function move(motion: Motion): void {
  forgetStop();
  attempt(ask(motion, { threadId: MAIN_THREAD }));
}

/** Null if it has no value in that frame. */
export async function evaluate(frame: StackFrame, expression: string): Promise<string | null> {
  return (await ask("evaluate", { expression, frameId: frame.id, context: "hover" }))?.result ?? null;
}

/** The nodes of a graph that have run since the last call, the latest last. With no path, it ends the recording. */
export async function takeTrace(path?: string): Promise<string[]> {
  const stored = path === undefined ? undefined : await fileAt(path);
  const trace = await ask("cherub/trace", stored ? { source: { path: stored.source } } : {});
  const nodes = stored && nodesByLine(stored);
  return (trace?.lines ?? []).flatMap((line) => nodes?.get(line) ?? []);
}

async function attach(): Promise<void> {
  await ask("initialize", { adapterID: "cherub" });
  await ask("attach", {});
  // A graph that was deleted since its breakpoints were set must not keep the game waiting.
  await Promise.allSettled(Object.keys(useDebugger.getState().breakpoints).map(sendBreakpoints));
  await ask("configurationDone", {});
  // The page may have been loaded while the game was stopped.
  await findStop();
}

/** Attaches to a game that is played with its debugger, and lets go when it ends. */
function followPlay(): void {
  const play = useEditor.getState().session?.play;
  const isAttached = play !== undefined && play.isDebugging && play.status !== "stopped";
  if (isAttached === useDebugger.getState().isAttached) return;
  useDebugger.setState({ isAttached });
  forgetStop();
  if (isAttached) attempt(attach());
  else waiting.forEach((resolve) => resolve(null));
}

function receive(message: Message, isHistory: boolean): void {
  if (message.type === "response") {
    waiting.get(message.request_seq)?.(message);
  } else if (message.event === "continued" && !isHistory) {
    forgetStop();
  } else if (message.event === "stopped" && !isHistory) {
    if (message.body?.reason === "exception") notify("error", message.body.text ?? "The game stopped at an exception");
    attempt(findStop());
  }
}

onEvent((event, isHistory) => {
  if (event.type === "debug") receive(event.message as unknown as Message, isHistory);
  if (event.type === "project") files.clear();
});
useEditor.subscribe(followPlay);
followPlay();
