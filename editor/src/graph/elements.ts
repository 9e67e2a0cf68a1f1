// What React Flow is given. An element that has not changed stays the same object, so React Flow passes over it.
import { type NodeHandle, Position } from "@xyflow/react";
import type { FrameNode } from "./CommentFrame";
import { boundsOf, type Box, overlaps } from "./model";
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

/** The room that each node and each wire takes. */
export function placesOf(picture: Picture) {
  const boxes = new Map([...picture.diagram.shapes.keys()].map((id) => [id, boxOf(picture, id)]));
  const spanOf = ({ input, output }: Wire) => boundsOf([input, output].flatMap(({ node }) => boxes.get(node) ?? []));
  return { picture, boxes, spans: picture.diagram.wires.map((wire) => [wire, spanOf(wire)] as const) };
}

type Places = ReturnType<typeof placesOf>;

export class Elements {
  private readonly cards = new WeakMap<Shape, CardNode>();
  private edgesById = new Map<string, WireEdge>();

  private card(shape: Shape, box: Box, selected: boolean, hidden: boolean): CardNode {
    const old = this.cards.get(shape);
    const isInPlace = old?.position.x === box.x && old.position.y === box.y;
    if (isInPlace && old.selected === selected && old.hidden === hidden) return old;
    const constant = old ?? {
      id: shape.node.id,
      data: { shape },
      handles: handlesOf(shape),
      ariaLabel: shape.view.title,
    };
    const card: CardNode = { ...constant, type: "card", ariaRole: "group", selected, hidden, ...geometry(box) };
    this.cards.set(shape, card);
    return card;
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

  /**
   * Those in the area. React Flow is also told of the selection and of the wires' far ends, but shows neither.
   * An overview has no area, and shows only the selected nodes, so that they can be dragged.
   */
  within(places: Places, selection: Set<string>, area: Box | null): { nodes: FlowNode[]; edges: WireEdge[] } {
    const { picture, boxes, spans } = places;
    const edges = spans
      .filter(([{ id }, span]) => selection.has(id) || (area && overlaps(area, span)))
      .map(([wire]) => this.edge(wire, selection.has(wire.id)));
    this.edgesById = new Map(edges.map((edge) => [edge.id, edge]));

    const nodes = commentsOf(picture).map(({ id, text }): FlowNode => {
      const common = { id, ariaLabel: "Comment", ariaRole: "group", selected: selection.has(id), zIndex: -1 };
      return { ...common, type: "frame", data: { text }, dragHandle: "header", ...geometry(boxOf(picture, id)) };
    });
    const ends = new Set(edges.flatMap(({ source, target }) => [source, target]));
    for (const [id, box] of boxes) {
      const [shape, selected] = [picture.diagram.shapes.get(id), selection.has(id)];
      const isShown = area ? overlaps(area, box) : selected;
      if (shape && (isShown || selected || ends.has(id))) nodes.push(this.card(shape, box, selected, !isShown));
    }
    return { nodes, edges };
  }
}
