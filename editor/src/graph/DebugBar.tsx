import { ArrowDownToDot, ArrowUpFromDot, Pause, RedoDot, StepForward } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "../ui/controls";
import type { Command } from "../ui/menus";
import { attempt } from "../ui/notices";
import { evaluate, move, showFrame, type StackFrame, takeTrace, useDebugger } from "./debugger";
import { type Session, useSession } from "./session";

const TRACE_INTERVAL_MS = 100;
const GLOW_MS = 900;

export function debugCommands(): Required<Command>[] {
  const { isAttached, frame } = useDebugger.getState();
  const disabled = frame === null;
  return [
    frame
      ? { label: "Continue", icon: StepForward, shortcut: "F8", disabled, run: () => move("continue") }
      : { label: "Break", icon: Pause, shortcut: "F8", disabled: !isAttached, run: () => move("pause") },
    { label: "Step over", icon: RedoDot, shortcut: "F10", disabled, run: () => move("next") },
    { label: "Step into", icon: ArrowDownToDot, shortcut: "F11", disabled, run: () => move("stepIn") },
    { label: "Step out", icon: ArrowUpFromDot, shortcut: "Shift+F11", disabled, run: () => move("stepOut") },
  ];
}

/** Keeps `lit` to the nodes that have run lately. While the game is stopped, the way that it came stays lit. */
async function followTrace(session: Session, signal: AbortSignal): Promise<void> {
  const times = new Map<string, number>();
  for (let clock = 0; !signal.aborted; clock += useDebugger.getState().frame ? 0 : TRACE_INTERVAL_MS) {
    for (const node of await takeTrace(session.path)) times.set(node, clock);
    for (const [node, time] of times) if (clock - time > GLOW_MS) times.delete(node);
    const { lit } = session.state;
    if (lit.size !== times.size || [...lit].some((node) => !times.has(node)))
      session.set({ lit: new Set(times.keys()) });
    await new Promise((resolve) => setTimeout(resolve, TRACE_INTERVAL_MS));
  }
  session.set({ lit: new Set() });
}

export function DebugBar({ active }: { active: boolean }) {
  const session = useSession();
  const { isAttached, frames, frame } = useDebugger();
  useEffect(() => {
    if (!isAttached || !active) return;
    const controller = new AbortController();
    attempt(followTrace(session, controller.signal));
    return () => {
      controller.abort();
      attempt(takeTrace());
    };
  }, [session, isAttached, active]);

  if (!isAttached) return null;
  const choose = (index: number) => frames[index] && showFrame(frames[index]);
  return (
    <div className="toolbar graph-debug-bar" role="toolbar" aria-label="Debugger" data-stopped={frame !== null}>
      {debugCommands().map(({ run, ...command }, index) => (
        <IconButton key={index} {...command} onClick={run} />
      ))}
      <span role="status">{frame ? "Stopped in" : "Running"}</span>
      {frame && (
        <select
          className="input"
          aria-label="Call stack"
          value={frames.indexOf(frame)}
          onChange={(event) => choose(event.target.selectedIndex)}
        >
          {frames.map(({ id, name, node, line }, index) => (
            <option key={id} value={index}>
              {name}, {node ?? `line ${line}`}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

/** The value of an expression, while the game is stopped in this graph. */
export function LiveValue({ expression, label }: { expression: string; label: string }) {
  const { path } = useSession();
  const frame = useDebugger((state) => (state.frame?.path === path ? state.frame : null));
  const [answer, setAnswer] = useState<{ frame: StackFrame; text: string | null }>();
  useEffect(() => {
    if (frame) attempt(evaluate(frame, expression).then((text) => setAnswer({ frame, text })));
  }, [frame, expression]);
  if (answer?.frame !== frame || answer.text === null) return null;
  return (
    <output className="live-value ellipsis" aria-live="off" aria-label={`Value of ${label}`} title={answer.text}>
      {answer.text}
    </output>
  );
}
