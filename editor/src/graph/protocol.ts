// The file of a graph class, as schemas/graph.schema.json describes it, and what the server says about one.
// The page edits a GraphDocument as plain JSON, keeping keys that it does not know. Every rule is the server's.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface GraphDocument {
  version?: 1;
  class?: string;
  id?: string;
  parent?: string;
  parentId?: string;
  interfaces?: string[];
  /** The entities that the class carries: templates/NAME.json. */
  template?: string;
  abstract?: boolean;
  final?: boolean;
  attributes?: string;
  description?: string;
  variables?: Variable[];
  timelines?: Timeline[];
  /** The event graph. */
  nodes?: GraphNode[];
  functions?: GraphFunction[];
  comments?: Comment[];
  /** By the id of a node, [x, y]; by that of a comment, [x, y, width, height]. Any may be absent. */
  layout?: Record<string, number[]>;
}

/** Also a parameter, a result or a local. */
export interface Variable {
  name: string;
  type: string;
  default?: Json;
  id?: string;
  /** As between brackets in AngelScript: `EditAnywhere, Range(0, 20)`. */
  attributes?: string;
  description?: string;
}

export interface GraphFunction {
  name: string;
  id?: string;
  pure?: boolean;
  /** It has the parameters and results of the parent's method. */
  override?: boolean;
  attributes?: string;
  description?: string;
  parameters?: Variable[];
  results?: Variable[];
  locals?: Variable[];
  /** One `entry`, and any number of `return`. */
  nodes?: GraphNode[];
}

export interface Timeline {
  name: string;
  /** In seconds. Default: the time of the last key. */
  length?: number;
  loop?: boolean;
  tracks?: Track[];
}

export interface Track {
  name: string;
  /** Default: number. */
  type?: "number" | "vector" | "event";
  keys?: Key[];
}

export interface Key {
  time: number;
  value?: number | number[];
  /** The way to the next key: one of `Choices.curves`. Default: linear. */
  curve?: string;
}

export interface Comment {
  id: string;
  text: string;
  /** Default: the event graph. */
  function?: string;
}

/** The palette fills in all but `id`, so the page needs no list of kinds. */
export interface GraphNode {
  /** Letters, digits, `_` and `-`. Unique among the nodes and comments of the file. Messages and scripts show it. */
  id: string;
  kind: string;
  name?: string;
  memberId?: string;
  of?: string;
  ofId?: string;
  signature?: string;
  type?: string;
  count?: number;
  cases?: (number | string)[];
  text?: string;
  retriggerable?: boolean;
  pure?: boolean;
  parameters?: Variable[];
  /** By data input: its value while it has no link, written as in a scene. */
  values?: Record<string, Json>;
  /** By data input: `node.pin`, or `node` for its first data output. So a new link replaces an input's old one. */
  inputs?: Record<string, string>;
  /** By execution output: `node.pin`, or `node` for its first execution input. */
  next?: Record<string, string>;
}

/** What decides a pin's colour. An array has its element's. */
export type Family =
  | "exec"
  | "bool"
  | "integer"
  | "real"
  | "string"
  | "enum"
  | "vector"
  | "struct"
  | "entity"
  | "object"
  | "delegate"
  | "any";

export interface PinType {
  /** `exec`, `any` for a pin that takes the type of its link, or a type's name. */
  type: string;
  family: Family;
  isArray?: boolean;
  /** How a value is edited in place. None: it can only be linked. A vector is a list of `size` numbers. */
  control?: "bool" | "integer" | "number" | "text" | "choice" | "vector";
  options?: string[];
  size?: number;
}

export interface Pin extends PinType {
  /** Unique among the node's inputs, or among its outputs. The plain execution pins are `exec` and `then`. */
  name: string;
  /** What an input with no value and no link is, to show greyed: `0`, `self`, `Entity()`. */
  placeholder?: string;
  /** The node no longer has it, but the file has a link or a value for it. */
  isMissing?: boolean;
  /** Of a data pin: what DAP's `evaluate` takes to give its value, in a frame that is stopped at a node. */
  expression?: string;
}

export interface NodeView {
  id: string;
  title: string;
  /** Such as the class that has the member. */
  subtitle?: string;
  style: "event" | "flow" | "call" | "pure" | "variable" | "latent" | "broken";
  tooltip?: string;
  inputs: Pin[];
  outputs: Pin[];
  /** The keys of the node that a user may edit. */
  settings?: ("name" | "type" | "count" | "cases" | "text" | "retriggerable" | "parameters")[];
}

export interface Fault {
  message: string;
  severity: "error" | "warning";
  /** Neither: it is the class's. */
  node?: string;
  pin?: string;
  /** Such as `variables/speed`, `functions/Open` or `timelines/swing`. */
  declaration?: string;
}

export interface Analysis {
  /** Those of the event graph and of every function. */
  nodes: NodeView[];
  faults: Fault[];
  /** By the text of each type that a variable, parameter, result or local has: how to edit its default. */
  types: Record<string, PinType>;
  /** With faults, it is as much as could be written. */
  script: string;
  /** For each line of the script, the id of its node, or null. */
  scriptNodes: (string | null)[];
}

export interface PinRef {
  node: string;
  pin: string;
  side: "input" | "output";
}

export interface LinkTarget {
  node: string;
  pin: string;
  /** Why the link is refused. */
  refusal?: string;
  /** With a refusal: a node that makes the link good when it is put between, by its pins `value` and `result`. */
  via?: Omit<GraphNode, "id">;
}

export interface PaletteEntry {
  title: string;
  /** Such as `Flow`, `Self`, `Variables` or `Entity`. */
  category: string;
  /** The signature, which tells overloads apart. */
  detail?: string;
  tooltip?: string;
  /** A good start for the node's id. */
  stem: string;
  node: Omit<GraphNode, "id">;
  /** The pin of the new node to link to the dragged one. */
  pin?: string;
  /** A conversion that the link needs, as in `LinkTarget`. */
  via?: Omit<GraphNode, "id">;
}

export interface Choices {
  parents: { name: string; id?: string }[];
  types: string[];
  /** The parent's methods that a function with `override` may have the name of. */
  overridable: { name: string; detail: string }[];
  curves: string[];
}

/** A file as it is on disk. */
export interface Stored {
  /** Changes with the file's bytes. */
  revision: string;
  /** The absolute path, for DAP. */
  source: string;
  /** By the id of a node, its line in the file: where to set a breakpoint, and what a stack frame reports. */
  lines: Record<string, number>;
}

/** `path` is from the project's folder, as `graph/list` gives it. */
interface About {
  path: string;
  document: GraphDocument;
}

/** By name: what a request takes, and what it gives. A refusal is an error, as for any other request. */
export interface GraphRequests {
  "graph/list": [Record<string, never>, { graphs: { path: string; name: string }[] }];
  /** `draft` is what was last given to `graph/draft` and not saved since, with the revision that it was made from. */
  "graph/read": [
    { path: string },
    Stored & { document: GraphDocument; draft?: { document: GraphDocument; revision: string } },
  ];
  /** Writes only if the file still has `revision`. Otherwise `conflict` is what it holds now, and nothing is written. */
  "graph/save": [About & { revision: string }, Stored & { conflict?: { document: GraphDocument | null } }];
  /** Keeps unsaved work across a restart of the server. With no document, drops it. */
  "graph/draft": [{ path: string; document?: GraphDocument; revision?: string }, Record<string, never>];
  "graph/analyse": [About, Analysis];
  /** Every pin on the other side, in the same function, with a verdict. */
  "graph/links": [About & { from: PinRef }, { targets: LinkTarget[] }];
  /** All that fit; the page searches among them. `function` is absent for the event graph. */
  "graph/palette": [About & { function?: string; from?: PinRef }, { entries: PaletteEntry[] }];
  "graph/choices": [About, Choices];
}

/**
 * Nodes are debugged through DAP, as the lines in `Stored`. This one request is Cherub's own: it starts recording which
 * lines of the source run, and gives those that have run since it was last sent, the latest last. With no source it ends
 * the recording.
 */
export interface GraphDebugRequests {
  "cherub/trace": [{ source?: { path: string } }, { lines: number[] }];
}
