import { Handle, type Node, type NodeProps, Position, useStore, ViewportPortal } from "@xyflow/react";
import { type KeyboardEvent, memo } from "react";
import { LiveValue } from "./DebugBar";
import { useDebugger } from "./debugger";
import { setValue, unlinkPin } from "./edits";
import { isAccepted, verdictOn } from "./linking";
import { Literal } from "./Literal";
import { own, type Side } from "./model";
import type { Fault, Pin, PinRef } from "./protocol";
import { endOf, useGraph, useSession } from "./session";
import { isExecution, labelOf, pinKey, pinsOf, type Shape, shorten, widthOfLiteral } from "./shapes";

/** Below this zoom text cannot be read, and nodes are drawn as blocks. */
export const LEAST_DETAILED_ZOOM = 0.35;
const REACH_OF_A_NEW_WIRE = 96;

export type CardNode = Node<{ shape: Shape }, "card">;

interface PinProps {
  shape: Shape;
  side: Side;
  pin: Pin;
  /** Only the pins of a node that is selected alone are stops of the Tab key. */
  tabIndex: number;
  fault?: Fault;
}

function PinRow({ shape, side, pin, tabIndex, fault }: PinProps) {
  const session = useSession();
  const ref: PinRef = { node: shape.node.id, side, pin: pin.name };
  const isLinked = shape.linked.includes(pinKey(side, pin.name));
  const isRefused = useGraph(({ verdicts }) => verdicts !== null && !isAccepted(verdictOn(verdicts, ref)));

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Delete" || event.key === "Backspace") {
      unlinkPin(session, ref);
    } else if (event.key === "Enter" || event.key === " ") {
      const end = endOf(session.state, ref);
      const x = end.x + (side === "input" ? -REACH_OF_A_NEW_WIRE : REACH_OF_A_NEW_WIRE);
      const { left, bottom } = event.currentTarget.getBoundingClientRect();
      session.set({ palette: { at: { x, y: end.y }, screen: { x: left, y: bottom }, from: ref } });
    } else return;
    event.preventDefault();
  };

  return (
    <div className="pin" data-family={pin.family} data-refused={isRefused} data-faulty={pin.isMissing ?? !!fault}>
      <Handle
        id={pinKey(side, pin.name)}
        type={side === "input" ? "target" : "source"}
        position={side === "input" ? Position.Left : Position.Right}
        role="button"
        aria-label={`${pin.name} ${side}`}
        title={fault?.message ?? (isExecution(pin) ? undefined : `${pin.type} ${pin.name}`)}
        tabIndex={tabIndex}
        onKeyDown={onKeyDown}
        onClick={(event) => event.altKey && unlinkPin(session, ref)}
      >
        <i data-linked={isLinked} data-array={pin.isArray} />
        <span>{shorten(labelOf(pin, shape))}</span>
      </Handle>
      {side === "input" && !isLinked && !isExecution(pin) && (
        <span className={`literal ${pin.control ? "nodrag" : ""}`} style={{ width: widthOfLiteral(shape.node, pin) }}>
          <Literal
            label={pin.name}
            type={pin}
            value={own(shape.node.values, pin.name)}
            placeholder={pin.placeholder}
            tabIndex={tabIndex}
            onCommit={(value) => setValue(session, ref.node, pin.name, value)}
          />
        </span>
      )}
    </div>
  );
}

/** They lie in a layer of their own, so that no node covers them. */
function WireValues({ shape: { view, linked } }: { shape: Shape }) {
  const { state } = useSession();
  useGraph(({ document }) => own(document.layout, view.id));
  return (
    <ViewportPortal>
      {view.outputs.map(({ name, expression }) => {
        if (expression === undefined || !linked.includes(pinKey("output", name))) return null;
        const { x, y } = endOf(state, { node: view.id, side: "output", pin: name });
        return (
          <div key={name} className="wire-value" style={{ left: x, top: y }}>
            <LiveValue expression={expression} label={`${view.id}.${name}`} isBrief />
          </div>
        );
      })}
    </ViewportPortal>
  );
}

const Card = memo(function Card({ shape }: { shape: Shape }) {
  const { path } = useSession();
  const { view } = shape;
  const { id } = view;
  const isDetailed = useStore(({ transform }) => transform[2] >= LEAST_DETAILED_ZOOM);
  const faults = useGraph(({ faultsByNode }) => faultsByNode.get(id));
  const isAlone = useGraph(({ selection }) => selection.size === 1 && selection.has(id));
  const isLit = useGraph(({ lit }) => lit.has(id));
  const hasBreakpoint = useDebugger(({ breakpoints }) => breakpoints[path]?.includes(id) ?? false);
  const isCurrent = useDebugger(({ frame }) => frame?.path === path && frame.node === id);
  const isStopped = useDebugger(({ frame }) => frame?.path === path);
  const worst = faults?.find(({ severity }) => severity === "error") ?? faults?.[0];

  const column = (side: Side) => (
    <div className={`pins ${side}s`}>
      {pinsOf(view, side).map((pin) => (
        <PinRow
          key={pin.name}
          {...{ shape, side, pin }}
          tabIndex={isAlone ? 0 : -1}
          fault={side === "input" ? faults?.find((fault) => fault.pin === pin.name) : undefined}
        />
      ))}
    </div>
  );
  const title = (
    <header title={view.tooltip}>
      <strong>{shorten(view.title)}</strong>
      {!shape.isCompact && <span>{shorten(view.subtitle ?? "")}</span>}
    </header>
  );
  return (
    <div
      className="node"
      data-style={view.style}
      data-family={view.style === "variable" ? view.outputs.find((pin) => !isExecution(pin))?.family : undefined}
      data-compact={shape.isCompact}
      data-fault={worst?.severity}
      data-lit={isLit}
      aria-current={isCurrent ? "step" : undefined}
    >
      {!shape.isCompact && title}
      {isDetailed && (
        <div className="node-body">
          {column("input")}
          {shape.isCompact && title}
          {column("output")}
        </div>
      )}
      {isStopped && isDetailed && <WireValues shape={shape} />}
      {hasBreakpoint && <span className="breakpoint" role="img" aria-label="Breakpoint" />}
      {worst && isDetailed && (
        <p className="node-fault" title={faults?.map(({ message }) => message).join("\n")}>
          {worst.message}
        </p>
      )}
    </div>
  );
});

export function NodeCard({ data }: NodeProps<CardNode>) {
  return <Card shape={data.shape} />;
}
