import { createDraft, finishDraft, freeze, produce } from "immer";
import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import { call, oneAtATime } from "../api";
import { attempt } from "../ui/notices";
import { placeStrays } from "./layout";
import { allNodes, type Box, nodesOf, own, ownerOf, type Point, type Scope, scopeOfNode } from "./model";
import type { Analysis, Choices, Fault, GraphDocument, LinkTarget, NodeView, PinRef } from "./protocol";
import { anchorOf, type Diagram, makeDiagram, simplify } from "./shapes";

const MOST_UNDO_STEPS = 1000;
const COMMENT_SIZE = { width: 320, height: 160 };

interface Step {
  label: string;
  document: GraphDocument;
  scope: Scope;
  gesture?: string;
}

/** What the details show: an entry of one of the file's lists, the class itself, or the selected node. */
export type Subject = { list: "variables" | "functions" | "timelines"; index: number } | "class" | "node";

export interface GraphState {
  document: GraphDocument;
  /** The document that the file holds. */
  saved: GraphDocument;
  /** The revision of the file, if another program has changed it under unsaved edits. */
  conflict: string | null;
  /** How many requests are under way. */
  pending: number;
  past: Step[];
  future: Step[];

  analysis: Analysis | null;
  choices: Choices | null;
  views: Map<string, NodeView>;
  faultsByNode: Map<string, Fault[]>;
  /** Where nodes are shown while the file gives them no position. */
  strays: Map<string, Point>;

  scope: Scope;
  diagram: Diagram;
  /** The ids of nodes, comments and wires. */
  selection: Set<string>;
  subject: Subject;
  /** What to bring into view. Each request is a new object. */
  sought: { ids: string[]; fits: boolean } | null;
  /** The verdicts on the wire that is being dragged, by `node.pinKey`. */
  verdicts: Map<string, LinkTarget> | null;
  /** `at` is in the graph's units, and `screen` in the window's. With `member`, it offers only that one's nodes. */
  palette: { at: Point; screen: Point; from?: PinRef; finds?: boolean; member?: string } | null;
  /** The nodes and wires that the playing game has run lately. */
  lit: Set<string>;
}

function meansTheSame(a: GraphDocument, b: GraphDocument): boolean {
  const keys = Object.keys({ ...a, ...b }) as (keyof GraphDocument)[];
  return keys.every((key) => key === "layout" || key === "comments" || a[key] === b[key]);
}

/** One graph that is open: its document, its history, and what the server has said of it. */
export class Session {
  readonly id = crypto.randomUUID();
  readonly store;

  constructor(
    readonly path: string,
    document: GraphDocument,
  ) {
    this.store = createStore<GraphState>(() => ({
      document: freeze(document, true),
      saved: document,
      conflict: null,
      pending: 0,
      past: [],
      future: [],
      analysis: null,
      choices: null,
      views: new Map(),
      faultsByNode: new Map(),
      strays: new Map(),
      scope: undefined,
      diagram: { shapes: new Map(), wires: [] },
      selection: new Set(),
      subject: "class",
      sought: null,
      verdicts: null,
      palette: null,
      lit: new Set(),
    }));
  }

  get state(): GraphState {
    return this.store.getState();
  }

  /** What a request about the graph, as it is edited, starts with. */
  get about(): { path: string; document: GraphDocument } {
    return { path: this.path, document: this.state.document };
  }

  /** Changes the state, and with it all that follows from it. */
  set(change: Partial<GraphState>): void {
    const before = this.state;
    const after = { ...before, ...change };
    if (!ownerOf(after.document, after.scope)) after.scope = undefined;
    const nodes = nodesOf(after.document, after.scope);
    if (nodes !== nodesOf(before.document, before.scope) || after.views !== before.views) {
      after.diagram = makeDiagram(nodes, after.views, before.diagram);
    }
    this.store.setState(after);
    if (after.document !== before.document && !meansTheSame(after.document, before.document)) {
      this.track(this.analyse());
    }
  }

  /** Shows the graph as busy until the work ends, and any failure as a notice. */
  track(work: Promise<unknown>): void {
    const count = (change: number) => this.store.setState(({ pending }) => ({ pending: pending + change }));
    count(1);
    attempt(work.finally(() => count(-1)));
  }

  readonly analyse = oneAtATime(async () => {
    const nodes = new Map(allNodes(this.state.document).map((node) => [node.id, node]));
    const analysis = await call("graph/analyse", this.about);
    const { document, views: oldViews, strays: oldStrays } = this.state;
    const views = new Map<string, NodeView>();
    for (const described of analysis.nodes) {
      const view = simplify(described, nodes.get(described.id));
      const old = oldViews.get(view.id);
      views.set(view.id, old && JSON.stringify(old) === JSON.stringify(view) ? old : view);
    }
    const faultsByNode = new Map<string, Fault[]>();
    for (const fault of analysis.faults) {
      if (fault.node !== undefined) faultsByNode.set(fault.node, [...(faultsByNode.get(fault.node) ?? []), fault]);
    }
    const strays = new Map([...placeStrays(document, views), ...oldStrays]);
    this.set({ analysis, views, faultsByNode, strays });
  });

  readonly fetchChoices = oneAtATime(async () => {
    this.set({ choices: await call("graph/choices", this.about) });
  });

  /** One step of undo. Edits in a row that have the same gesture are one step, as those of a drag should be. */
  edit<Result>(label: string, change: (draft: GraphDocument) => Result, gesture?: string): Result {
    const { document: before, past, scope, strays } = this.state;
    const changing = createDraft(before);
    const result = change(changing);
    let document: GraphDocument = finishDraft(changing);
    if (document === before) return result;
    // A change of the links would lay strays out differently the next time, so they are fixed where they are.
    if (!meansTheSame(document, before)) document = produce(document, (draft) => settle(draft, strays));
    const continues = gesture !== undefined && past.at(-1)?.gesture === gesture;
    const step = { label, document: before, scope, gesture };
    this.set({ document, future: [], past: continues ? past : [...past, step].slice(-MOST_UNDO_STEPS) });
    return result;
  }

  /** Takes another document as a whole, in a step that can be undone. */
  replace(label: string, document: GraphDocument): void {
    const { document: before, past, scope } = this.state;
    const step = { label, document: before, scope };
    this.set({ document: freeze(document, true), future: [], past: [...past, step], strays: new Map() });
  }

  private travel(from: "past" | "future", to: "past" | "future"): void {
    const { document, scope, [from]: steps, [to]: others } = this.state;
    const step = steps.at(-1);
    if (!step) return;
    const back = { label: step.label, document, scope: ownerOf(document, step.scope) ? step.scope : scope };
    this.set({ document: step.document, scope: step.scope, [from]: steps.slice(0, -1), [to]: [...others, back] });
  }

  readonly undo = () => this.travel("past", "future");
  readonly redo = () => this.travel("future", "past");

  select(ids: Iterable<string>): void {
    const selection = new Set(ids);
    const { scope, document, subject } = this.state;
    const index = document.functions?.findIndex(({ name }) => name === scope) ?? -1;
    const whole: Subject = index < 0 ? "class" : { list: "functions", index };
    this.set({ selection, subject: selection.size > 0 ? "node" : subject === "node" ? whole : subject });
  }

  enter(scope: Scope): void {
    if (scope !== this.state.scope) this.set({ scope, selection: new Set(), sought: null });
  }

  /** Shows the details of a declaration, and for a function, its nodes. */
  show(subject: Subject): void {
    if (typeof subject === "object" && subject.list === "functions") {
      this.enter(this.state.document.functions?.[subject.index]?.name);
    }
    this.set({ subject, selection: new Set() });
  }

  /** Selects a node, in whatever scope it is, and brings it into view. */
  reveal(id: string): void {
    this.enter(scopeOfNode(this.state.document, id));
    this.select([id]);
    this.set({ sought: { ids: [id], fits: false } });
  }
}

function settle(draft: GraphDocument, strays: Map<string, Point>): void {
  if (strays.size === 0) return;
  for (const owner of [draft, ...(draft.functions ?? [])]) {
    for (const { id } of owner.nodes ?? []) {
      const place = strays.get(id);
      if (place && !own(draft.layout, id)) (draft.layout ??= {})[id] = [place.x, place.y];
    }
  }
}

export type Picture = Pick<GraphState, "document" | "diagram" | "strays" | "scope">;

/** Where a node or a comment is. */
export function boxOf({ document, diagram, strays }: Picture, id: string): Box {
  const stray = strays.get(id) ?? { x: 0, y: 0 };
  const [x = stray.x, y = stray.y, width = COMMENT_SIZE.width, height = COMMENT_SIZE.height] =
    own(document.layout, id) ?? [];
  const size = diagram.shapes.get(id) ?? { width, height };
  return { x, y, width: size.width, height: size.height };
}

/** Where a wire meets a pin. */
export function endOf(picture: Picture, { node, side, pin }: PinRef): Point {
  const [box, shape] = [boxOf(picture, node), picture.diagram.shapes.get(node)];
  const anchor = shape ? anchorOf(shape, side, pin) : { x: 0, y: 0 };
  return { x: box.x + anchor.x, y: box.y + anchor.y };
}

export function commentsOf({ document, scope }: Picture) {
  return (document.comments ?? []).filter((comment) => comment.function === scope);
}

/** The ids of the comments and the nodes in the scope that is shown. */
export function itemsOf(picture: Picture): string[] {
  return [...commentsOf(picture).map(({ id }) => id), ...picture.diagram.shapes.keys()];
}

export function selectedItems(state: GraphState): string[] {
  return itemsOf(state).filter((id) => state.selection.has(id));
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("this belongs within a graph's tab");
  return session;
}

export function useGraph<Value>(select: (state: GraphState) => Value): Value {
  return useStore(useSession().store, select);
}
