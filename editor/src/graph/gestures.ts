// What the pointer does on the canvas, as handlers for React Flow.
import type { EdgeChange, NodeChange, ReactFlowInstance, ReactFlowProps } from "@xyflow/react";
import { moveItems, withContents } from "./edits";
import type { FlowNode } from "./elements";
import { fetchVerdicts, isAccepted, link, linkToNode, verdictOn, type Verdicts } from "./linking";
import { boundsOf, encloses, overlaps, type Point } from "./model";
import type { PinRef } from "./protocol";
import { boxOf, itemsOf, type Session } from "./session";
import { pinFromKey } from "./shapes";
import type { WireEdge } from "./Wires";

type Handlers = ReactFlowProps<FlowNode, WireEdge>;
type Flow = Pick<ReactFlowInstance, "screenToFlowPosition">;

function pointerOf(event: { clientX: number; clientY: number } | TouchEvent): Point {
  const pointer = "clientX" in event ? event : event.changedTouches[0];
  return { x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 };
}

function locate(flow: Flow, event: Parameters<typeof pointerOf>[0]): Point {
  return flow.screenToFlowPosition(pointerOf(event), { snapToGrid: false });
}

function wiring(session: Session, flow: Flow): Handlers {
  let drag: { from: PinRef; verdicts: Promise<Verdicts> } | null = null;

  const drop = async (from: PinRef, asked: Promise<Verdicts>, screen: Point, to: PinRef | null) => {
    const node = document
      .elementFromPoint(screen.x, screen.y)
      ?.closest(".react-flow__node-card")
      ?.getAttribute("data-id");
    if (to) {
      if (to.node !== from.node || to.side !== from.side) await link(session, await asked, from, to);
    } else if (node) {
      if (node !== from.node) await linkToNode(session, await asked, from, node);
    } else {
      session.set({ palette: { at: flow.screenToFlowPosition(screen), screen, from } });
    }
  };

  return {
    onConnectStart: (_, { nodeId, handleId }) => {
      const from = pinFromKey(nodeId ?? "", handleId ?? "");
      const started = (drag = { from, verdicts: fetchVerdicts(session, from) });
      session.track(started.verdicts.then((verdicts) => drag === started && session.set({ verdicts })));
    },
    isValidConnection: ({ source, sourceHandle, target, targetHandle }) => {
      const [node, key] = drag?.from.side === "output" ? [target, targetHandle] : [source, sourceHandle];
      return isAccepted(verdictOn(session.state.verdicts, pinFromKey(node, key ?? "")));
    },
    onConnectEnd: (event, { toHandle }) => {
      const to = toHandle && pinFromKey(toHandle.nodeId, toHandle.id ?? "");
      if (drag) session.track(drop(drag.from, drag.verdicts, pointerOf(event), to));
      drag = null;
      session.set({ verdicts: null });
    },
  };
}

function selectingAndMoving(session: Session, flow: Flow): Handlers {
  let boxCorner: Point | null = null;
  let pressed: Point = { x: 0, y: 0 };
  let drag: { gesture: string; ids: string[] } | null = null;

  // A box goes by the nodes' shapes, since an overview has no elements for React Flow to find.
  const selectWithin = (corners: Point[]) => {
    const { state } = session;
    const area = boundsOf(corners.map((corner) => ({ ...corner, width: 0, height: 0 })));
    const isTaken = (id: string) => (state.diagram.shapes.has(id) ? overlaps : encloses)(area, boxOf(state, id));
    session.select(itemsOf(state).filter(isTaken));
  };

  const followSelection = (changes: (NodeChange<FlowNode> | EdgeChange<WireEdge>)[]) => {
    const selections = changes.filter((change) => change.type === "select");
    if (selections.length === 0) return;
    const selection = new Set(session.state.selection);
    for (const { id, selected } of selections) {
      if (!selected) selection.delete(id);
      else if (!boxCorner || session.state.diagram.shapes.has(id)) selection.add(id);
    }
    session.select(selection);
  };

  return {
    onPointerDownCapture: (event) => (pressed = locate(flow, event)),
    onSelectionStart: () => (boxCorner = pressed),
    onSelectionEnd: (event) => {
      if (boxCorner) selectWithin([boxCorner, locate(flow, event)]);
      boxCorner = null;
    },
    onPaneClick: () => queueMicrotask(() => selectWithin([pressed])),
    onEdgesChange: followSelection,
    onNodeDragStart: (_, __, nodes) => {
      const ids = nodes.map(({ id }) => id);
      drag = { gesture: crypto.randomUUID(), ids: withContents(session.state, ids) };
    },
    onNodeDragStop: () => (drag = null),
    onNodesChange: (changes) => {
      followSelection(changes);
      const moved = changes.find((change) => change.type === "position");
      if (!drag || !moved?.position) return;
      const { x, y } = boxOf(session.state, moved.id);
      moveItems(session, drag.ids, { x: moved.position.x - x, y: moved.position.y - y }, drag.gesture);
    },
  };
}

export function makeGestures(session: Session, flow: Flow): Handlers {
  const selectForMenu = (_: unknown, { id }: { id: string }) => {
    if (!session.state.selection.has(id)) session.select([id]);
  };
  return {
    ...wiring(session, flow),
    ...selectingAndMoving(session, flow),
    onNodeContextMenu: selectForMenu,
    onEdgeContextMenu: selectForMenu,
    onPaneContextMenu: (event) => session.set({ palette: { at: locate(flow, event), screen: pointerOf(event) } }),
    onNodeDoubleClick: (event, { id }) => {
      const { document, diagram } = session.state;
      const node = diagram.shapes.get(id)?.node;
      if (!node || (event.target instanceof Element && event.target.closest(".pin"))) return;
      const list = node.kind === "timeline" ? "timelines" : "functions";
      const index = node.of === undefined ? (document[list]?.findIndex(({ name }) => name === node.name) ?? -1) : -1;
      if (index >= 0) session.show({ list, index });
    },
  };
}
