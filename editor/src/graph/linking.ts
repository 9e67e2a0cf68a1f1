// Makes links, each only once the server has accepted it.
import { call } from "../api";
import { notify } from "../ui/notices";
import { findPin, insertNode, place, writeLink } from "./edits";
import { snap } from "./layout";
import { centreOf, type Point } from "./model";
import type { LinkTarget, PaletteEntry, PinRef } from "./protocol";
import { boxOf, type GraphState, type Session } from "./session";
import { anchorOf, isExecution, pinKey } from "./shapes";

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
  return new Map(targets.map((target) => [`${target.node}.${pinKey(opposite(from), target.pin)}`, target]));
}

function carriesExecution(state: GraphState, ref: PinRef): boolean {
  const pin = findPin(state, ref);
  return pin !== undefined && isExecution(pin);
}

export function link(session: Session, verdicts: Verdicts, from: PinRef, to: PinRef): void {
  const { state } = session;
  const verdict = verdictOn(verdicts, to);
  if (!isAccepted(verdict)) {
    notify("warning", `Not linked: ${explain(verdict, from, to)}`);
    return;
  }
  const [output, input] = from.side === "output" ? [from, to] : [to, from];
  session.edit("Link", (draft) => {
    if (!verdict?.via) {
      writeLink(draft, output, input, carriesExecution(state, from));
      return;
    }
    const [source, target] = [boxOf(state, output.node), boxOf(state, input.node)];
    const at = { x: (source.x + source.width + target.x) / 2 - 64, y: centreOf(target).y + target.height / 2 };
    const node = insertNode(draft, state.scope, verdict.via.kind, verdict.via, at);
    writeLink(draft, output, { node, pin: "value", side: "input" }, false);
    writeLink(draft, { node, pin: "result", side: "output" }, input, false);
  });
}

/** Links to the first pin of a node that takes the wire, and to one that is free if there is any. */
export function linkToNode(session: Session, verdicts: Verdicts, from: PinRef, node: string): void {
  const side = opposite(from);
  const linked = session.state.diagram.shapes.get(node)?.linked ?? [];
  const cost = (target: LinkTarget) =>
    Number(!isAccepted(target)) * 4 + Number(linked.includes(pinKey(side, target.pin))) * 2 + Number("via" in target);
  const targets = [...verdicts.values()].filter((target) => target.node === node);
  const [best] = targets.sort((a, b) => cost(a) - cost(b));
  if (best) link(session, verdicts, from, { node, pin: best.pin, side });
}

/** Adds a node. With a wire, it is linked, and then moved so that its pin is where the wire was dropped. */
export async function addNode(session: Session, entry: PaletteEntry, at: Point, from?: PinRef): Promise<void> {
  const { state } = session;
  const label = `Add ${entry.title}`;
  const gesture = crypto.randomUUID();
  const to = from && entry.pin !== undefined ? { pin: entry.pin, side: opposite(from) } : null;
  let node = "";
  session.edit(
    label,
    (draft) => {
      node = insertNode(draft, state.scope, entry.stem, entry.node, at);
      if (from && to) writeLink(draft, from, { node, ...to }, carriesExecution(state, from));
    },
    gesture,
  );
  session.select([node]);
  await session.analyse();

  const shape = session.state.diagram.shapes.get(node);
  if (!shape || !to || session.state.past.at(-1)?.gesture !== gesture) return;
  const anchor = anchorOf(shape, to.side, to.pin);
  session.edit(label, (draft) => place(draft, node, { x: snap(at.x - anchor.x), y: snap(at.y - anchor.y) }), gesture);
}
