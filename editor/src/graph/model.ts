// Ways of reading a graph's file. What a node means, and what may be linked, only the server knows.
import type { GraphDocument, GraphNode, PinRef } from "./protocol";

/** The name of a function, or undefined for the event graph. */
export type Scope = string | undefined;

export const AXES = ["x", "y", "z", "w"];

export type Side = PinRef["side"];

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A pin or a node may be named `constructor`, which every object inherits. */
export function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** What holds the nodes of a scope. */
export function ownerOf(document: GraphDocument, scope: Scope): { nodes?: GraphNode[] } | undefined {
  return scope === undefined ? document : document.functions?.find(({ name }) => name === scope);
}

export function nodesOf(document: GraphDocument, scope: Scope): GraphNode[] {
  return ownerOf(document, scope)?.nodes ?? [];
}

export function scopesOf(document: GraphDocument): Scope[] {
  return [undefined, ...(document.functions ?? []).map(({ name }) => name)];
}

export function allNodes(document: GraphDocument): GraphNode[] {
  return [document, ...(document.functions ?? [])].flatMap(({ nodes }) => nodes ?? []);
}

export function scopeOfNode(document: GraphDocument, id: string): Scope {
  return document.functions?.find(({ nodes }) => nodes?.some((node) => node.id === id))?.name;
}

/** Splits the far end of a link, `node.pin` or `node`. */
export function splitLink(link: string): [node: string, pin: string | undefined] {
  const dot = link.indexOf(".");
  return dot < 0 ? [link, undefined] : [link.slice(0, dot), link.slice(dot + 1)];
}

/** Gives a function that makes names, from a stem and a number, that are neither taken nor made before. */
export function nameMaker(taken: Iterable<string>): (stem: string) => string {
  const names = new Set(taken);
  const counts = new Map<string, number>();
  return (stem) => {
    let name = stem;
    let count = counts.get(stem) ?? 1;
    while (names.has(name)) name = `${stem}${++count}`;
    counts.set(stem, count);
    names.add(name);
    return name;
  };
}

export function idMaker(document: GraphDocument): (stem: string) => string {
  return nameMaker([...allNodes(document), ...(document.comments ?? [])].map(({ id }) => id));
}

export function classNameOf(path: string, document: GraphDocument): string {
  return document.class ?? path.replace(/^.*\/|\.graph\.json$/g, "");
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function encloses(outer: Box, inner: Box): boolean {
  const fitsAcross = inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width;
  return fitsAcross && inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

export function boundsOf(boxes: Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** Sets a key, or removes it when it has nothing to say, so that files stay short. */
export function assign<Owner extends object, Key extends keyof Owner>(owner: Owner, key: Key, value: Owner[Key]): void {
  const isBlank = value === undefined || value === false || value === "";
  if (isBlank) Reflect.deleteProperty(owner, key);
  else owner[key] = value;
}
