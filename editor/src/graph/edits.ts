// The edits of nodes, wires and comments.
import { copyJson } from "../json";
import { arrange, snap } from "./layout";
import {
  allNodes,
  boundsOf,
  type Box,
  encloses,
  idMaker,
  nameMaker,
  nodesOf,
  own,
  ownerOf,
  type Point,
  splitLink,
} from "./model";
import type { Comment, GraphDocument, GraphNode, Json, PinRef } from "./protocol";
import { boxOf, commentsOf, type GraphState, itemsOf, selectedItems, type Session } from "./session";
import { HEADER, isExecution, pinsOf, type Wire } from "./shapes";

const COMMENT_MARGIN = 16;

export type NewNode = Omit<GraphNode, "id">;

export function findNode(draft: GraphDocument, id: string): GraphNode | undefined {
  return allNodes(draft).find((node) => node.id === id);
}

export function place(draft: GraphDocument, id: string, at: Point | Box): void {
  const numbers = "width" in at ? [at.x, at.y, at.width, at.height] : [at.x, at.y];
  const rounded = numbers.map(Math.round);
  if (own(draft.layout, id)?.join() !== rounded.join()) (draft.layout ??= {})[id] = rounded;
}

function dropEntry(node: GraphNode, list: "inputs" | "next" | "values", pin: string): void {
  const entries = node[list];
  if (!entries || !Object.hasOwn(entries, pin)) return;
  Reflect.deleteProperty(entries, pin);
  if (Object.keys(entries).length === 0) Reflect.deleteProperty(node, list);
}

function changeNode(session: Session, label: string, id: string, change: (node: GraphNode) => void): void {
  session.edit(label, (draft) => {
    const node = findNode(draft, id);
    if (node) change(node);
  });
}

/** With no value, the input goes back to its default. */
export function setValue(session: Session, id: string, pin: string, value: Json | undefined): void {
  changeNode(session, `Set ${pin}`, id, (node) => {
    if (value === undefined) dropEntry(node, "values", pin);
    else (node.values ??= {})[pin] = value;
  });
}

/** The file keeps execution at its output and data at its input, so each replaces the link that was there. */
export function writeLink(draft: GraphDocument, a: PinRef, b: PinRef, carriesExecution: boolean): void {
  const [output, input] = a.side === "output" ? [a, b] : [b, a];
  const holder = findNode(draft, carriesExecution ? output.node : input.node);
  if (!holder) return;
  if (carriesExecution) (holder.next ??= {})[output.pin] = `${input.node}.${input.pin}`.replace(/\.exec$/, "");
  else (holder.inputs ??= {})[input.pin] = `${output.node}.${output.pin}`;
}

export function findPin({ views }: GraphState, { node, side, pin }: PinRef) {
  const view = views.get(node);
  return view && pinsOf(view, side).find(({ name }) => name === pin);
}

function cutWires(nodes: GraphNode[], wires: Wire[]): void {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const { pin, input, output } of wires) {
    const near = isExecution(pin) ? output : input;
    const holder = byId.get(near.node);
    if (holder) dropEntry(holder, isExecution(pin) ? "next" : "inputs", near.pin);
  }
}

/** It also drops a link that leads nowhere, and the value of a pin that is gone. */
export function unlinkPin(session: Session, ref: PinRef): void {
  const { diagram, scope } = session.state;
  const wires = diagram.wires.filter((wire) => wire[ref.side].node === ref.node && wire[ref.side].pin === ref.pin);
  session.edit("Break links", (draft) => {
    cutWires(nodesOf(draft, scope), wires);
    const node = findNode(draft, ref.node);
    if (!node) return;
    dropEntry(node, ref.side === "input" ? "inputs" : "next", ref.pin);
    if (ref.side === "input" && findPin(session.state, ref)?.isMissing) dropEntry(node, "values", ref.pin);
  });
}

export function unlinkSelection(session: Session): void {
  const { diagram, selection, scope } = session.state;
  const wires = diagram.wires.filter(({ id, input, output }) =>
    [id, input.node, output.node].some((part) => selection.has(part)),
  );
  session.edit("Break links", (draft) => cutWires(nodesOf(draft, scope), wires));
}

/** Gives the new node's id. */
export function insertNode(draft: GraphDocument, scope: GraphState["scope"], stem: string, node: NewNode, at: Point) {
  const id = idMaker(draft)(stem);
  const owner = ownerOf(draft, scope);
  if (owner) (owner.nodes ??= []).push({ id, ...copyJson(node) });
  place(draft, id, { x: snap(at.x), y: snap(at.y) });
  return id;
}

/** Drops the comments and positions that have these ids. */
export function forget(draft: GraphDocument, ids: Set<string>): void {
  if (draft.comments?.some(({ id }) => ids.has(id))) draft.comments = draft.comments.filter(({ id }) => !ids.has(id));
  for (const id of ids) if (draft.layout) Reflect.deleteProperty(draft.layout, id);
}

function dropLinks(node: GraphNode, isDropped: (far: string) => boolean): void {
  for (const list of ["inputs", "next"] as const) {
    for (const [pin, link] of Object.entries(node[list] ?? {})) {
      if (isDropped(splitLink(link)[0])) dropEntry(node, list, pin);
    }
  }
}

/** A function's entry goes only with its function. */
function removableItems(state: GraphState): Set<string> {
  return new Set(selectedItems(state).filter((id) => state.diagram.shapes.get(id)?.node.kind !== "entry"));
}

export function deleteSelection(session: Session): void {
  const { diagram, selection, scope } = session.state;
  const ids = removableItems(session.state);
  const wires = diagram.wires.filter(({ id }) => selection.has(id));
  session.edit("Delete", (draft) => {
    const owner = ownerOf(draft, scope);
    if (owner?.nodes?.some(({ id }) => ids.has(id))) owner.nodes = owner.nodes.filter(({ id }) => !ids.has(id));
    cutWires(nodesOf(draft, scope), wires);
    for (const node of nodesOf(draft, scope)) dropLinks(node, (far) => ids.has(far));
    forget(draft, ids);
  });
  session.select([]);
}

/** These items, and all that lies within the comments among them. */
export function withContents(state: GraphState, ids: string[]): string[] {
  const frames = ids.filter((id) => !state.diagram.shapes.has(id)).map((id) => boxOf(state, id));
  if (frames.length === 0) return ids;
  const contents = itemsOf(state).filter((id) => frames.some((frame) => encloses(frame, boxOf(state, id))));
  return [...new Set([...ids, ...contents])];
}

function cornerOrBox(state: GraphState, id: string, box: Box): Point | Box {
  return state.diagram.shapes.has(id) ? { x: box.x, y: box.y } : box;
}

export function moveItems(session: Session, ids: string[], by: Point, gesture: string): void {
  const { state } = session;
  if (by.x === 0 && by.y === 0) return;
  const move = (draft: GraphDocument) => {
    for (const id of ids) {
      const box = boxOf(state, id);
      place(draft, id, cornerOrBox(state, id, { ...box, x: box.x + by.x, y: box.y + by.y }));
    }
  };
  session.edit("Move", move, gesture);
}

function frameAround(boxes: Box[]): Box {
  const { x, y, width, height } = boundsOf(boxes);
  const top = snap(COMMENT_MARGIN + HEADER);
  return {
    x: x - COMMENT_MARGIN,
    y: y - top,
    width: width + 2 * COMMENT_MARGIN,
    height: height + top + COMMENT_MARGIN,
  };
}

/** Around the selection, or else at a point. */
export function addComment(session: Session, at: Point): void {
  const { state } = session;
  const boxes = selectedItems(state).map((id) => boxOf(state, id));
  const id = idMaker(state.document)("comment");
  session.edit("Add comment", (draft) => {
    (draft.comments ??= []).push({ id, text: "Comment", ...(state.scope && { function: state.scope }) });
    place(draft, id, boxes.length > 0 ? frameAround(boxes) : { ...boxOf(state, id), x: snap(at.x), y: snap(at.y) });
  });
  session.select([id]);
}

/** Lays out the selected nodes, or all if fewer than two are selected. Comments stay around their nodes. */
export function arrangeNodes(session: Session): void {
  const { state } = session;
  const selected = [...state.diagram.shapes].filter(([id]) => state.selection.has(id));
  const shapes = selected.length > 1 ? new Map(selected) : state.diagram.shapes;
  const wires = state.diagram.wires.filter(({ input, output }) => shapes.has(input.node) && shapes.has(output.node));
  const corner = boundsOf([...shapes.keys()].map((id) => boxOf(state, id)));
  const groups = commentsOf(state).map(({ id }) => ({
    id,
    members: withContents(state, [id]).filter((member) => state.diagram.shapes.has(member)),
  }));
  const boxes = arrange({ shapes, wires });
  for (const box of boxes.values()) Object.assign(box, { x: snap(corner.x) + box.x, y: snap(corner.y) + box.y });
  session.edit("Arrange", (draft) => {
    for (const [id, { x, y }] of boxes) place(draft, id, { x, y });
    for (const { id, members } of groups) {
      if (!members.some((member) => boxes.has(member))) continue;
      place(draft, id, frameAround(members.map((member) => boxes.get(member) ?? boxOf(state, member))));
    }
  });
  session.set({ sought: { ids: [...shapes.keys()], fits: true } });
}

/** Nodes and comments with the links among them, and their places from the corner of them all. */
export interface Clipping {
  nodes: GraphNode[];
  comments: Comment[];
  places: [string, Point | Box][];
  corner: Point;
}

export function clip(state: GraphState): Clipping {
  const ids = removableItems(state);
  const nodes = copyJson(nodesOf(state.document, state.scope).filter(({ id }) => ids.has(id)));
  for (const node of nodes) dropLinks(node, (far) => !ids.has(far));
  const { x, y } = boundsOf([...ids].map((id) => boxOf(state, id)));
  const places = [...ids].map((id): Clipping["places"][number] => {
    const box = boxOf(state, id);
    return [id, cornerOrBox(state, id, { ...box, x: box.x - x, y: box.y - y })];
  });
  return { nodes, comments: commentsOf(state).filter(({ id }) => ids.has(id)), places, corner: { x, y } };
}

/** A copy of a custom event beside its original is another event. One that was cut stays itself. */
function makeDistinct(event: GraphNode, { nodes = [] }: GraphDocument): void {
  const events = nodes.filter(({ kind }) => kind === "customEvent");
  event.name = nameMaker(events.map(({ name }) => name ?? ""))(event.name ?? "");
  if (event.memberId && events.some(({ memberId }) => memberId === event.memberId))
    event.memberId = crypto.randomUUID();
}

export function paste(session: Session, label: string, clipping: Clipping, at: Point): void {
  const { document, scope } = session.state;
  const makeId = idMaker(document);
  const ids = new Map(clipping.places.map(([id]) => [id, makeId(id.replace(/(?<=\D)\d+$/, ""))]));
  const renamed = (id: string) => ids.get(id) ?? id;
  const nodes = copyJson(clipping.nodes);
  for (const node of nodes) {
    node.id = renamed(node.id);
    if (node.kind === "customEvent") makeDistinct(node, document);
    for (const links of [node.inputs ?? {}, node.next ?? {}]) {
      for (const [pin, link] of Object.entries(links)) links[pin] = link.replace(/^[^.]+/, renamed);
    }
  }
  session.edit(label, (draft) => {
    const owner = ownerOf(draft, scope);
    for (const node of nodes) if (owner) (owner.nodes ??= []).push(node);
    for (const comment of clipping.comments) {
      (draft.comments ??= []).push({ ...comment, id: renamed(comment.id), function: scope });
    }
    for (const [id, box] of clipping.places) {
      place(draft, renamed(id), { ...box, x: box.x + snap(at.x), y: box.y + snap(at.y) });
    }
  });
  session.select(ids.values());
}
