// What React Flow is given. An element that has not changed stays the same object, so React Flow passes over it.
import { type NodeHandle, Position } from "@xyflow/react";
import type { FrameNode } from "./CommentFrame";
import type { Box } from "./model";
import type { CardNode } from "./NodeCard";
import { boxOf, commentsOf, type Picture } from "./session";
import { anchorOf, pinKey, pinsOf, type Shape, type Wire } from "./shapes";
import type { WireEdge } from "./Wires";

export type FlowNode = CardNode | FrameNode;

function handlesOf(shape: Shape): NodeHandle[] {
  return (["input", "output"] as const).flatMap((side) =>
    pinsOf(shape.view, side).map(({ name }) => ({
      id: pinKey(side, name),
      type: side === "input" ? ("target" as const) : ("source" as const),
      position: side === "input" ? Position.Left : Position.Right,
      ...anchorOf(shape, side, name),
      width: 0,
      height: 0,
    })),
  );
}

function geometry({ x, y, width, height }: Box) {
  return { position: { x, y }, width, height, measured: { width, height } };
}

export class Elements {
  private readonly cards = new WeakMap<Shape, CardNode>();
  private edgesById = new Map<string, WireEdge>();

  private card(id: string, shape: Shape, box: Box, selected: boolean): CardNode {
    const old = this.cards.get(shape);
    if (old?.selected === selected && old.position.x === box.x && old.position.y === box.y) return old;
    const constant = old ?? { data: { shape }, handles: handlesOf(shape), ariaLabel: shape.view.title };
    const card: CardNode = { ...constant, id, type: "card", ariaRole: "group", selected, ...geometry(box) };
    this.cards.set(shape, card);
    return card;
  }

  /** In an overview, only the selected nodes are elements, so that they can be dragged. */
  nodes(state: Picture, selection: Set<string>, isOverview: boolean): FlowNode[] {
    const nodes = commentsOf(state).map(({ id, text }): FlowNode => {
      const common = { id, ariaLabel: "Comment", ariaRole: "group", selected: selection.has(id), zIndex: -1 };
      return { ...common, type: "frame", data: { text }, dragHandle: "header", ...geometry(boxOf(state, id)) };
    });
    for (const [id, shape] of state.diagram.shapes) {
      if (!isOverview || selection.has(id)) nodes.push(this.card(id, shape, boxOf(state, id), selection.has(id)));
    }
    return nodes;
  }

  private edge(wire: Wire, selected: boolean): WireEdge {
    const { id, output, input, pin } = wire;
    const ariaLabel = `${output.node}.${output.pin} to ${input.node}.${input.pin}`;
    const old = this.edgesById.get(id);
    if (old?.ariaLabel === ariaLabel && old.selected === selected && old.data?.wire.pin === pin) return old;
    const handles = { sourceHandle: pinKey("output", output.pin), targetHandle: pinKey("input", input.pin) };
    return {
      id,
      type: "wire",
      source: output.node,
      target: input.node,
      ...handles,
      ariaLabel,
      selected,
      data: { wire },
    };
  }

  edges(wires: Wire[], selection: Set<string>): WireEdge[] {
    const edges = wires.map((wire) => this.edge(wire, selection.has(wire.id)));
    this.edgesById = new Map(edges.map((edge) => [edge.id, edge]));
    return edges;
  }
}
