// Makes links, each only once the server has accepted it.
import { call } from "../api";
import { notify } from "../ui/notices";
import { findPin, insertNode, type NewNode, place, writeLink } from "./edits";
import { snap } from "./layout";
import { overlaps, type Point } from "./model";
import type { GraphDocument, LinkTarget, PaletteEntry, PinRef } from "./protocol";
import { boxOf, endOf, type GraphState, type Session } from "./session";
import { anchorOf, GRID, isExecution, pinKey } from "./shapes";

export type Verdicts = Map<string, LinkTarget>;

export function opposite({ side }: PinRef): PinRef["side"] {
  return side === "input" ? "output" : "input";
}

export function verdictOn(verdicts: Verdicts | null, { node, side, pin }: PinRef): LinkTarget | undefined {
  return verdicts?.get(`${node}.${pinKey(side, pin)}`);
}

export function isAccepted(verdict: LinkTarget | undefined): boolean {
  return verdict !== undefined && (verdict.refusal === undefined || verdict.via !== undefined);
}

/** What dropping a wire on a pin will do, or why it will not. */
export function explain(verdict: LinkTarget | undefined, from: PinRef, to: PinRef): string {
  if (!verdict) return from.side === to.side ? `both pins are ${from.side}s` : "these pins cannot be linked";
  return verdict.via ? "adds a conversion" : (verdict.refusal ?? "");
}

export async function fetchVerdicts(session: Session, from: PinRef): Promise<Verdicts> {
  const { targets } = await call("graph/links", { ...session.about, from });
  const shown = targets.filter((target) => findPin(session.state, { ...target, side: opposite(from) }));
  return new Map(shown.map((target) => [`${target.node}.${pinKey(opposite(from), target.pin)}`, target]));
}

function carriesExecution(state: GraphState, ref: PinRef): boolean {
  const pin = findPin(state, ref);
  return pin !== undefined && isExecution(pin);
}

/** Gives the id of the conversion that it puts between, if there is `via`. */
function connect(draft: GraphDocument, state: GraphState, from: PinRef, to: PinRef, via: NewNode | undefined) {
  if (!via) {
    writeLink(draft, from, to, carriesExecution(state, from));
    return undefined;
  }
  const [output, input] = from.side === "output" ? [from, to] : [to, from];
  const node = insertNode(draft, state.scope, via.kind, via, { x: 0, y: 0 });
  writeLink(draft, output, { node, pin: "value", side: "input" }, false);
  writeLink(draft, { node, pin: "result", side: "output" }, input, false);
  return node;
}

/** Moves a node that a gesture has just added to a point, or to the first room below that. */
function putDown(session: Session, gesture: string, id: string, at: Point): void {
  const { state } = session;
  const step = state.past.at(-1);
  if (step?.gesture !== gesture) return;
  const box = { ...boxOf(state, id), x: snap(at.x), y: snap(at.y) };
  const others = [...state.diagram.shapes.keys()].filter((other) => other !== id).map((other) => boxOf(state, other));
  for (const other of others.sort((a, b) => a.y - b.y)) {
    if (overlaps(box, other)) box.y = snap(other.y + other.height + 2 * GRID);
  }
  session.edit(step.label, (draft) => place(draft, id, { x: box.x, y: box.y }), gesture);
}

function putBetween(session: Session, gesture: string, id: string, a: PinRef, b: PinRef): void {
  const [start, end] = [endOf(session.state, a), endOf(session.state, b)];
  const { width, height } = boxOf(session.state, id);
  putDown(session, gesture, id, { x: (start.x + end.x - width) / 2, y: (start.y + end.y - height) / 2 });
}

export async function link(session: Session, verdicts: Verdicts, from: PinRef, to: PinRef): Promise<void> {
  const verdict = verdictOn(verdicts, to);
  if (!isAccepted(verdict)) {
    notify("warning", `Not linked: ${explain(verdict, from, to)}`);
    return;
  }
  const gesture = crypto.randomUUID();
  const conversion = session.edit("Link", (draft) => connect(draft, session.state, from, to, verdict?.via), gesture);
  if (conversion === undefined) return;
  await session.analyse();
  putBetween(session, gesture, conversion, from, to);
}

/** Links to the first pin of a node that takes the wire, and to one that is free if there is any. */
export async function linkToNode(session: Session, verdicts: Verdicts, from: PinRef, node: string): Promise<void> {
  const side = opposite(from);
  const linked = session.state.diagram.shapes.get(node)?.linked ?? [];
  const cost = (target: LinkTarget) =>
    Number(!isAccepted(target)) * 4 + Number(linked.includes(pinKey(side, target.pin))) * 2 + Number("via" in target);
  const targets = [...verdicts.values()].filter((target) => target.node === node);
  const [best] = targets.sort((a, b) => cost(a) - cost(b));
  if (best) await link(session, verdicts, from, { node, pin: best.pin, side });
}

/** Adds a node. With a wire, it is linked, and placed so that its pin is where the wire was dropped. */
export async function addNode(session: Session, entry: PaletteEntry, at: Point, from?: PinRef): Promise<void> {
  const { state } = session;
  const gesture = crypto.randomUUID();
  const add = (draft: GraphDocument) => {
    const node = insertNode(draft, state.scope, entry.stem, entry.node, at);
    const to = from && entry.pin !== undefined ? { node, pin: entry.pin, side: opposite(from) } : undefined;
    return { node, to, conversion: from && to && connect(draft, state, from, to, entry.via) };
  };
  const { node, to, conversion } = session.edit(`Add ${entry.title}`, add, gesture);
  session.select([node]);

  // Its size and its pins are known only now.
  await session.analyse();
  const shape = session.state.diagram.shapes.get(node);
  const anchor = shape && to ? anchorOf(shape, to.side, to.pin) : { x: 0, y: 0 };
  putDown(session, gesture, node, { x: at.x - anchor.x, y: at.y - anchor.y });
  if (from && to && conversion !== undefined) putBetween(session, gesture, conversion, from, to);
}
