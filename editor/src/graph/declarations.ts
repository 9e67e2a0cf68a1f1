// The edits of a class's variables, functions, events and timelines. A rename takes the nodes and links along.
import { quote, readAttribute, writeAttribute } from "./attributes";
import { forget, insertNode, type NewNode } from "./edits";
import { allNodes, boundsOf, classNameOf, nameMaker, own, type Point, type Side, splitLink } from "./model";
import type { GraphDocument, GraphFunction, GraphNode, Timeline, Variable } from "./protocol";
import { boxOf, type GraphState, itemsOf, type Session } from "./session";

const GAP_ABOVE_AN_EVENT = 48;
const WIDTH_OF_A_NEW_FUNCTION = 480;

export type List = "variables" | "functions" | "timelines";

interface Named {
  name?: string;
  id?: string;
}

const KINDS_THAT_USE: Record<List, string[]> = {
  variables: ["get", "set"],
  functions: ["call"],
  timelines: ["timeline"],
};

/** Those of these nodes that name a member of their own class. */
export function usersOf(nodes: GraphNode[], className: string, list: List, { name, id }: Named): GraphNode[] {
  return nodes.filter((node) => {
    if (!KINDS_THAT_USE[list].includes(node.kind)) return false;
    if (node.memberId !== undefined && id !== undefined) return node.memberId === id;
    return node.name === name && (node.of === undefined ? !own(node.inputs, "target") : node.of === className);
  });
}

/** Whether the node names a parameter or local of its function, which hides a variable of the class. */
export function usesLocal(node: GraphNode, { parameters = [], locals = [] }: GraphFunction): boolean {
  const isBare = node.of === undefined && node.memberId === undefined && !own(node.inputs, "target");
  return (
    isBare &&
    KINDS_THAT_USE.variables.includes(node.kind) &&
    [...parameters, ...locals].some(({ name }) => name === node.name)
  );
}

/** A delegate's value is the name of a function or custom event. */
export function renameDelegates(draft: GraphDocument, { views }: GraphState, from: string, to: string): void {
  for (const { id, values } of allNodes(draft)) {
    for (const { name, family } of views.get(id)?.inputs ?? []) {
      if (values && family === "delegate" && own(values, name) === from) values[name] = to;
    }
  }
}

function renameKey<Value>(record: Record<string, Value> | undefined, from: string, to: string): void {
  const value = own(record, from);
  if (!record || value === undefined) return;
  Reflect.deleteProperty(record, from);
  record[to] = value;
}

export function renamePin(draft: GraphDocument, nodes: GraphNode[], side: Side, from: string, to: string): void {
  for (const node of nodes) {
    for (const record of side === "input" ? [node.inputs, node.values] : [node.next]) renameKey(record, from, to);
  }
  if (side === "input") return;
  const ids = new Set(nodes.map(({ id }) => id));
  for (const { inputs = {} } of allNodes(draft)) {
    for (const [input, link] of Object.entries(inputs)) {
      const [node, pin] = splitLink(link);
      if (ids.has(node) && pin === from) inputs[input] = `${node}.${to}`;
    }
  }
}

/** Two of one name could not be told apart afterwards, nor could their nodes. */
export function checkFree(siblings: Named[] | undefined, name: string): void {
  if (name === "") throw new Error("A name cannot be empty");
  if (siblings?.some((sibling) => sibling.name === name)) throw new Error(`The name ${name} is taken`);
}

export function renameMember(session: Session, list: List, index: number, name: string): void {
  const { document, saved, scope } = session.state;
  const old: Named | undefined = document[list]?.[index];
  if (old?.name === undefined) return;
  const from = old.name;
  checkFree(document[list], name);
  session.edit("Rename", (draft) => {
    const inFunctions = (draft.functions ?? []).flatMap(
      (owner) => owner.nodes?.filter((node) => !usesLocal(node, owner)) ?? [],
    );
    const nodes = [...(draft.nodes ?? []), ...inFunctions];
    for (const node of usersOf(nodes, classNameOf(session.path, draft), list, old)) node.name = name;
    if (list === "functions") renameDelegates(draft, session.state, from, name);
    const member = draft[list]?.[index];
    if (member) member.name = name;
    for (const comment of draft.comments ?? []) {
      if (list === "functions" && comment.function === from) comment.function = name;
    }
    // Scenes know a variable that has no id by its name.
    const variable = list === "variables" && old.id === undefined ? draft.variables?.[index] : undefined;
    const isKnown = saved.variables?.some((other) => other.name === from);
    if (variable && isKnown && readAttribute(variable.attributes, "FormerName") === undefined) {
      variable.attributes = writeAttribute(variable.attributes, "FormerName", quote(from));
    }
  });
  if (list === "functions" && scope === from) session.enter(name);
}

/** Nodes that use it stay, and show a fault. */
export function removeMember(session: Session, list: List, index: number): void {
  session.edit("Delete", (draft) => {
    const [removed] = draft[list]?.splice(index, 1) ?? [];
    if (!removed || list !== "functions") return;
    const comments = draft.comments?.filter((comment) => comment.function === removed.name) ?? [];
    forget(draft, new Set([...((removed as GraphFunction).nodes ?? []), ...comments].map(({ id }) => id)));
  });
  session.show("class");
}

function freshName({ variables = [], functions = [], timelines = [], nodes = [] }: GraphDocument, stem: string) {
  return nameMaker([...variables, ...functions, ...timelines, ...nodes].map(({ name }) => name ?? ""))(stem);
}

function showLast(session: Session, list: List): void {
  session.show({ list, index: (session.state.document[list]?.length ?? 0) - 1 });
}

export function addVariable(session: Session): void {
  const name = freshName(session.state.document, "variable");
  const variable: Variable = { name, type: "int", id: crypto.randomUUID() };
  session.edit("Add variable", (draft) => (draft.variables ??= []).push(variable));
  showLast(session, "variables");
}

/** With a name, it overrides the parent's method. */
export function addFunction(session: Session, overridden?: string): void {
  const name = overridden ?? freshName(session.state.document, "Function");
  session.edit("Add function", (draft) => {
    (draft.functions ??= []).push(overridden ? { name, override: true } : { name, id: crypto.randomUUID() });
    const exit = insertNode(draft, name, "return", { kind: "return" }, { x: WIDTH_OF_A_NEW_FUNCTION, y: 0 });
    insertNode(draft, name, "entry", { kind: "entry", next: { then: exit } }, { x: 0, y: 0 });
  });
  showLast(session, "functions");
}

export function addTimeline(session: Session): void {
  const keys = [0, 1].map((time) => ({ time, value: time }));
  const timeline: Timeline = { name: freshName(session.state.document, "Motion"), tracks: [{ name: "amount", keys }] };
  session.edit("Add timeline", (draft) => (draft.timelines ??= []).push(timeline));
  showLast(session, "timelines");
}

function underEverything(session: Session): Point {
  const { x, y, height } = boundsOf(itemsOf(session.state).map((id) => boxOf(session.state, id)));
  return { x, y: height === 0 ? y : y + height + GAP_ABOVE_AN_EVENT };
}

export async function addEvent(session: Session, stem: string, node: NewNode): Promise<void> {
  session.enter(undefined);
  const id = session.edit("Add event", (draft) => insertNode(draft, undefined, stem, node, underEverything(session)));
  await session.analyse();
  session.reveal(id);
}

export function addCustomEvent(session: Session): Promise<void> {
  return addEvent(session, "event", {
    kind: "customEvent",
    name: freshName(session.state.document, "CustomEvent"),
    memberId: crypto.randomUUID(),
  });
}
