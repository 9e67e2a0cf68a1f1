/**
 * What the page and the server say to each other. This is the one description of it.
 *
 * The printed URL is `http://127.0.0.1:PORT/TOKEN/`, so every relative URL carries the token.
 *
 *   POST api            a `Call`, answered by a `Reply`
 *   GET  events?after=N waits up to 20 s, and gives an `EventBatch`. Start from 0, and ask again at once
 *   GET  images/NAME    a PNG of the project's, by the name that a `Frame` gives
 *
 * Files are named from the project's folder. The page may load only its own files: no inline script, nothing remote.
 */

import type { GraphRequests } from "./graph/protocol";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Nothing = Record<string, never>;

export interface Call<M extends Method = Method> {
  method: M;
  params: Params<M>;
  /** Random, and different for each tab. */
  client: string;
}

export type Reply<M extends Method = Method> = { result: Result<M> } | { error: Failure };

export interface Failure {
  /** `stale`: another tab has changed the scene. `conflict`: another program has changed the file. */
  code: "refused" | "stale" | "conflict";
  message: string;
}

export type Method = keyof Requests;
export type Params<M extends Method> = Requests[M]["params"];
export type Result<M extends Method> = Requests[M]["result"];

export interface Request<P, R = Nothing> {
  params: P;
  result: R;
}

// Scenes

/** In place of a scene's path: the running game, or the instances of an embedding host. */
export const LIVE = "@live";

/** An entity keeps its id in play. */
export type EntityId = string;

export interface SceneState {
  scene: string;
  /** Goes up whenever the scene or the classes change. */
  revision: number;
  entityCount: number;
  isDirty: boolean;
  /** What undo and redo would do, such as "Rename". */
  undo: string | null;
  redo: string | null;
  /** The file has changed under unsaved edits: offer `scene.revert`, and `scene.save` with `overwrite`. */
  hasConflict: boolean;
  /** Its unsaved edits come from a server that was ended. */
  isRecovered: boolean;
}

export interface Edit {
  scene: string;
  /** The last one that this tab has seen. The edit is `stale` if another tab has made one since. LIVE ignores it. */
  revision: number;
  /** Edits in a row that have the same gesture are one step of undo, as those of a drag should be. */
  gesture?: string;
}

export interface Edited {
  /** Null for LIVE. */
  state: SceneState | null;
  /** Those to select: what was created, or after undo and redo, the first that changed and still exists. */
  entities: EntityId[];
}

export interface Row {
  id: EntityId;
  name: string;
  parent: EntityId | null;
  depth: number;
  childCount: number;
  /** Its own switch. */
  isActive: boolean;
  /** Its behaviours' and components' classes. */
  parts: string[];
  /** It has an orphan, or a behaviour that cannot be loaded. */
  hasProblem: boolean;
  /** It comes from a template that the scene places. */
  isFromTemplate?: boolean;
  /** What would be refused, since it is a part of a placed template, or the root of one that is edited. */
  locks?: Lock[];
}

export type Lock = "rename" | "duplicate" | "move" | "delete";

export interface RowQuery {
  scene: string;
  offset: number;
  /** At most 1,000. */
  count: number;
  expanded: EntityId[];
  /** Gives a flat list of those whose name or class holds the text, or whose id it is. */
  search?: string;
  /** For a picker: a flat list of those that a reference of this type may name. */
  accepts?: string;
  /** Takes its ancestors as expanded too, and reports them and its row. */
  reveal?: EntityId;
}

export interface Rows {
  total: number;
  rows: Row[];
  revealed?: { index: number; ancestors: EntityId[] };
}

// The Inspector. Values have the forms of docs/scenes.md, and 64-bit integers are always strings.

export type TypeInfo = { /** A value for a new element. */ zero: Json } & (
  | { kind: "bool" | "string" | "color" }
  | { kind: "integer"; min: string; max: string; isWide: boolean }
  | { kind: "real" }
  | { kind: "enum"; values: string[] }
  | { kind: "vector"; axes: string[] }
  /** An entity's id, or null. Give the type's name as `accepts`. */
  | { kind: "entity" }
  /** A class's name, or null. The member lists the choices. */
  | { kind: "class" }
  | { kind: "array"; element: string }
  /** A plain entry is shown by its JSON type; any other is `{$type, value}`, and `types` has that type. */
  | { kind: "dictionary" }
  /** `fresh` is a new one. In a value, `$class` names another of `types`, and `{$ref}` is one that is shown elsewhere. */
  | { kind: "object"; members: Member[]; isNullable: boolean; fresh: Json; classes: string[] }
  /** It cannot be edited. */
  | { kind: "opaque" }
);

export interface Member {
  name: string;
  /** A key of `types`. */
  type: string;
  isReadOnly: boolean;
  range?: [number, number];
  group?: string;
  header?: string;
  tooltip?: string;
  /** For its entity references: what the picker gives as `accepts`, in place of the type's name. */
  accepts?: string;
  /** For its class references: the classes that fit. */
  classes?: string[];
}

export interface Field extends Member {
  value: Json;
  isOverridden: boolean;
  /** What Reset gives. Absent if only running code can tell. */
  inherited?: Json;
  /** It has that unknown value, and `value` is a blank one. Within an object, such a member is left out. */
  isComputed?: boolean;
  /** Why it is read-only here, or why its value is wrong or cannot be shown. */
  note?: string;
}

export interface Orphan {
  name: string;
  value: Json;
  problem: string;
}

export interface Place {
  file: string;
  line: number;
}

/** A behaviour or a component. */
export interface Part {
  /** What requests call it. */
  key: string;
  name: string;
  kind: "behaviour" | "component";
  provider: string | null;
  source?: Place;
  /** So it cannot be detached. */
  isFromTemplate?: boolean;
  /** Why it cannot be loaded. It then has no fields, and its saved values are listed as `orphans`, to be shown only. */
  problem?: string;
  fields: Field[];
  orphans: Orphan[];
  /** The saved fields that an orphan could go to. */
  heirs: string[];
  buttons: { name: string; label: string; tooltip?: string }[];
}

export interface Placement {
  /** Its name, as `door` for templates/door.json. */
  template: string;
  /** Otherwise the entity is the instance itself. */
  isPart: boolean;
}

export interface Inspection {
  placement?: Placement;
  /** With the template that it places or comes from. */
  problem?: string;
  id: EntityId;
  name: string;
  /** The entity's own, set with no `part`: name, active, position, rotation and scale. A host's instance has none. */
  fields: Field[];
  parts: Part[];
  types: Record<string, TypeInfo>;
  /** Of the entities that its values refer to. */
  names: Record<EntityId, string>;
}

export interface FieldAddress {
  entity: EntityId;
  /** Outside play, those of these that have the part get the same change, in the same step. */
  others?: EntityId[];
  part?: string;
  field: string;
}

// The viewport

/** The point in the middle, with y up, and the units from top to bottom. It looks the way that the scene's camera does. */
export interface View {
  x: number;
  y: number;
  units: number;
  /** In pixels, at most 4,096. */
  width: number;
  height: number;
}

/**
 * `owner` is an index of `entities`, or -1. `color` is 0xRRGGBBAA. `points` are x, y, x, y... in sixteenths of a pixel.
 * Without an image it is a convex polygon. With one, that rectangle of `images[image]`, multiplied by the colour, lies on
 * a parallelogram: top left, top right, bottom right, bottom left.
 */
export type Primitive =
  | [owner: number, color: number, points: number[]]
  | [
      owner: number,
      color: number,
      points: number[],
      image: number,
      x: number,
      y: number,
      width: number,
      height: number,
    ];

/** Where an entity's origin is, in pixels. One that draws nothing needs a mark of the page's. */
export type Anchor = [id: EntityId, name: string, x: number, y: number];

export interface Frame {
  /** In a scene that is edited, a number for each entity that grows with its layers. Zeros are left out. */
  depths?: Record<EntityId, number>;
  /** For LIVE they are the game's own, so scale the frame to fit. */
  width: number;
  height: number;
  revision: number;
  /** If present, this is only a change: drop what these entities had, and add what is here. */
  replaces?: EntityId[];
  /** From back to front. In a whole frame, the first is the background. */
  primitives: Primitive[];
  entities: Anchor[];
  /** The empty name is the font. */
  images: string[];
  /** How many entities in view were left out, because there were too many. */
  omitted: number;
}

/** What turning and scaling an entity in the viewport start from. */
export interface Handles {
  /** The angle of its rotation that turns it within the screen, and which way it goes as that grows. */
  turn: { axis: number; degrees: number; isClockwise: boolean };
  /** Its own x, y and z on the screen, with y down. One that lies in the screen has the length 1. */
  axes: { x: number; y: number; scale: number }[];
}

// The project

export interface Problem {
  severity: "error" | "warning" | "note";
  message: string;
  file?: string;
  line?: number;
  column?: number;
  /** If the file is a scene. */
  entity?: EntityId;
}

export interface ClassInfo {
  name: string;
  parent: string | null;
  kind: "behaviour" | "component" | "other";
  provider: string | null;
  source?: Place;
  documentation?: string;
  isAttachable: boolean;
  /** For each language, why a new class in it cannot have this parent, or null if it can. */
  obstacles: Record<string, string | null>;
  /** Inherited ones too. */
  fields: { name: string; type: string; owner: string }[];
  events: { name: string; declaration: string; owner: string; isAbstract: boolean }[];
}

export interface PlayState {
  status: "stopped" | "starting" | "playing" | "paused";
  scene: string | null;
  isDebugging: boolean;
}

export interface Session {
  /** A host serves only `hierarchy.rows`, `entity.inspect`, `field.set` and `part.call`, for LIVE. */
  kind: "project" | "host";
  name: string;
  /** The project's, absolute, for links that open a text editor. */
  folder: string;
  /** The first is the one that the game starts with. */
  scenes: string[];
  /** Those of them that have unsaved edits. */
  dirtyScenes: string[];
  languages: string[];
  targets: string[];
  play: PlayState;
}

type ForGraphs = { [M in keyof GraphRequests]: Request<GraphRequests[M][0], GraphRequests[M][1]> };

export interface Requests extends ForGraphs {
  "session.get": Request<Nothing, Session>;
  "project.files": Request<Nothing, { files: string[] }>;
  "project.problems": Request<Nothing, { problems: Problem[] }>;
  "project.classes": Request<Nothing, { classes: ClassInfo[] }>;
  "file.read": Request<{ file: string }, { text: string }>;
  /** `folder` is within scripts/. */
  "class.create": Request<
    { name: string; language: string; parent: string; folder: string; attach?: Edit & { entity: EntityId } },
    { files: string[] }
  >;
  /** `export` events follow. */
  "export.start": Request<{ target: string }>;

  /** Any request opens its scene, and one that is open stays so. */
  "scene.open": Request<{ scene: string }, SceneState>;
  /** Writes scenes/NAME.json, or for the class `template`, templates/NAME.json with a root that has the class, if it is not empty. */
  "scene.create": Request<{ name: string; template?: string }, SceneState>;
  "scene.save": Request<Edit & { overwrite?: boolean }, Edited>;
  /** Drops the unsaved edits, and reads the file again. */
  "scene.revert": Request<Edit, Edited>;
  "scene.undo": Request<Edit, Edited>;
  "scene.redo": Request<Edit, Edited>;

  "hierarchy.rows": Request<RowQuery, Rows>;
  /** With `template`, the entity is an instance of that. */
  "entity.create": Request<Edit & { name: string; parent: EntityId | null; template?: string }, Edited>;
  "entity.duplicate": Request<Edit & { entities: EntityId[] }, Edited>;
  "entity.delete": Request<Edit & { entities: EntityId[] }, Edited>;
  /** Puts them before that child of the parent, or else last. */
  "entity.move": Request<Edit & { entities: EntityId[]; parent: EntityId | null; before?: EntityId }, Edited>;

  /** Null if it does not exist. No event tells of a change in LIVE: ask again a few times a second. */
  "entity.inspect": Request<{ scene: string; entity: EntityId }, Inspection | null>;
  /** `path` leads into the value, through members, indexes and keys. To add or remove elements, set the whole list. */
  "field.set": Request<Edit & FieldAddress & { path?: (string | number)[]; value: Json }, Edited>;
  /** Not for LIVE, where `inherited` is set instead. */
  "field.reset": Request<Edit & FieldAddress, Edited>;
  "part.attach": Request<Edit & { entity: EntityId; class: string }, Edited>;
  "part.detach": Request<Edit & { entity: EntityId; part: string }, Edited>;
  /** A `[Button]`. Outside play it runs in a child process, and the fields that it changes are one edit. */
  "part.call": Request<Edit & { entity: EntityId; part: string; function: string }, Edited>;
  "orphan.discard": Request<Edit & { entity: EntityId; part: string; field: string }, Edited>;
  /** `heir` is a field, or without `field`, the class that takes over a part that cannot be loaded. */
  "orphan.migrate": Request<Edit & { entity: EntityId; part: string; field?: string; heir?: string }, Edited>;

  /** With `since`, the revision of a frame of the same view, the answer may be only a change. LIVE needs no view. */
  "view.paint": Request<{ scene: string; view?: View; since?: number }, Frame>;
  /** A view that shows that entity, or else the scene's camera's own. */
  "view.focus": Request<{ scene: string; entity?: EntityId }, { x: number; y: number; units: number }>;
  /** Moves `entities` as far as brings the origin of `entity`, which is one of them, to that pixel. */
  "view.place": Request<Edit & { view: View; entity: EntityId; entities: EntityId[]; x: number; y: number }, Edited>;
  "view.handles": Request<{ scene: string; entity: EntityId }, Handles>;
  /** Rows of pixels, in which "#" is white and all else is clear. */
  "view.font": Request<Nothing, { rows: string[] }>;

  /** Plays the scene as it is edited. With `debug`, no script runs until `debug.send` has sent configurationDone. */
  "play.start": Request<{ scene: string; debug?: boolean }>;
  "play.pause": Request<{ isPaused: boolean }>;
  /** Pauses, and runs one frame. */
  "play.step": Request<Nothing>;
  "play.stop": Request<Nothing>;
  /** `code` is a KeyboardEvent's. */
  "play.key": Request<{ code: string; isDown: boolean }>;
  /** A request of the Debug Adapter Protocol. Its response comes as a `debug` event. */
  "debug.send": Request<{ message: Json }>;
}

export type ServerEvent =
  /** Rows, values and the frame may all have changed. `client` made the change, if a tab did. */
  | { type: "scene"; state: SceneState; client: string | null }
  /** Ask again for the session, files, classes and problems. */
  | { type: "project" }
  | { type: "play"; state: PlayState }
  /** One line. */
  | { type: "console"; severity: "output" | Problem["severity"]; text: string; file?: string; line?: number }
  /** For a toast: a reload, a crash, a scene that was read again. */
  | { type: "notice"; isSuccess: boolean; text: string }
  | {
      type: "export";
      status: "running" | "done" | "failed";
      done: number;
      total: number;
      text: string;
      folder?: string;
    }
  | { type: "debug"; message: Json };

export interface EventBatch {
  /** The next `after`. */
  last: number;
  /** Those up to here happened before the page asked first, when `after` is 0: fill the console, but show no notice. */
  isHistory: boolean;
  /** Too many happened, and some were dropped: ask for everything again. */
  hasGap: boolean;
  events: ServerEvent[];
}
