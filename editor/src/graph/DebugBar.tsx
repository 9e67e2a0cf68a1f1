import { ArrowDownToDot, ArrowUpFromDot, Pause, RedoDot, StepForward } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "../ui/controls";
import type { Command } from "../ui/menus";
import { attempt } from "../ui/notices";
import { evaluate, move, showFrame, type StackFrame, takeTrace, useDebugger } from "./debugger";
import { useSession } from "./session";
import { followTrace } from "./trace";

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
              {node === undefined ? `${name}, line ${line}` : name}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

interface LiveValueProps {
  expression: string;
  label: string;
  /** Its numbers are cut to three decimals. */
  isBrief?: boolean;
}

/** The value of an expression, while the game is stopped in this graph. */
export function LiveValue({ expression, label, isBrief }: LiveValueProps) {
  const { path } = useSession();
  const frame = useDebugger((state) => (state.frame?.path === path ? state.frame : null));
  const [answer, setAnswer] = useState<{ frame: StackFrame; text: string | null }>();
  useEffect(() => {
    if (frame) attempt(evaluate(frame, expression).then((text) => setAnswer({ frame, text })));
  }, [frame, expression]);
  if (answer?.frame !== frame || answer.text === null) return null;
  return (
    <output className="live-value ellipsis" aria-live="off" aria-label={`Value of ${label}`} title={answer.text}>
      {isBrief ? answer.text.replace(/(?<=\d\.\d{3})\d+(?=[^"]*$)/g, "") : answer.text}
    </output>
  );
}
