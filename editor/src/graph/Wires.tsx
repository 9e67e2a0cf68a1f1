import { type ConnectionLineComponentProps, type Edge, type EdgeProps, Position, ViewportPortal } from "@xyflow/react";
import { memo } from "react";
import { findPin } from "./edits";
import { explain, isAccepted, verdictOn } from "./linking";
import type { Point } from "./model";
import { useGraph, useSession } from "./session";
import { pinFromKey, type Wire } from "./shapes";

export type WireEdge = Edge<{ wire: Wire }, "wire">;

/** How far a wire runs level from each of its ends. One that goes back needs room to turn. */
function slackOf(from: Point, to: Point): number {
  const [across, down] = [to.x - from.x, Math.abs(to.y - from.y)];
  return across >= 0 ? Math.min(240, across / 2 + down / 6) : Math.min(200, 48 - across / 4 + down / 6);
}

function curve(from: Point, to: Point): string {
  const slack = slackOf(from, to);
  return `M${from.x} ${from.y}C${from.x + slack} ${from.y} ${to.x - slack} ${to.y} ${to.x} ${to.y}`;
}

export const WireLine = memo(function WireLine({ id, data, sourceX, sourceY, targetX, targetY }: EdgeProps<WireEdge>) {
  const wire = data?.wire;
  const isLit = useGraph(({ lit }) => lit.has(id));
  const isFaulty = useGraph(
    ({ faultsByNode }) => !!wire && !!faultsByNode.get(wire.input.node)?.some(({ pin }) => pin === wire.input.pin),
  );
  const path = curve({ x: sourceX, y: sourceY }, { x: targetX, y: targetY });
  return (
    <>
      <path
        className="wire"
        d={path}
        data-family={wire?.pin.family}
        data-lit={isLit}
        data-faulty={isFaulty || wire?.pin.isMissing}
      />
      <path className="wire-grip" d={path} />
    </>
  );
});

/** The wire that is being dragged, and beside its end, the verdict on the pin under the pointer. */
export function LooseWire({
  fromHandle,
  toHandle,
  fromPosition,
  fromX,
  fromY,
  toX,
  toY,
}: ConnectionLineComponentProps) {
  const { state } = useSession();
  const verdicts = useGraph((graph) => graph.verdicts);
  const from = pinFromKey(fromHandle.nodeId, fromHandle.id ?? "");
  const to = toHandle && pinFromKey(toHandle.nodeId, toHandle.id ?? "");
  const isBack = to?.node === from.node && to.side === from.side && to.pin === from.pin;
  const verdict = to ? verdictOn(verdicts, to) : undefined;
  const text = to && verdicts && !isBack ? explain(verdict, from, to) : "";
  const [start, end] = [
    { x: fromX, y: fromY },
    { x: toX, y: toY },
  ];
  const path = fromPosition === Position.Right ? curve(start, end) : curve(end, start);
  return (
    <>
      <path className="wire" d={path} data-family={findPin(state, from)?.family} />
      {text && (
        <ViewportPortal>
          <p
            className="verdict"
            style={{ left: toX, top: toY }}
            role="tooltip"
            data-tone={isAccepted(verdict) ? "success" : "error"}
          >
            {text}
          </p>
        </ViewportPortal>
      )}
    </>
  );
}
