// Sizes are computed rather than measured in the page, so that a node out of view costs no element.
// nodes.css has the same numbers.
import { own, type Point, type Side, splitLink } from "./model";
import type { GraphNode, NodeView, Pin, PinRef } from "./protocol";

export const GRID = 8;
export const HEADER = 28;
const ROW = 24;
const PADDING = 4;
const INSET = 6;
const GLYPH = 14;
const GAP = 5;
const MOST_LETTERS = 32;
const SIGNS: Record<string, string> = { "*": "×", "/": "÷", "-": "−", "&&": "and", "||": "or", "!": "not" };

export interface Shape {
  node: GraphNode;
  view: NodeView;
  /** It has its title between its pins, and no header. */
  isCompact: boolean;
  width: number;
  height: number;
  /** The `pinKey` of each pin that has a link. */
  linked: string[];
}

export interface Wire {
  id: string;
  output: PinRef;
  input: PinRef;
  /** The pin that gives it its colour. */
  pin: Pin;
}

/** The nodes of one scope that the server has described, and the links between them. */
export interface Diagram {
  shapes: Map<string, Shape>;
  wires: Wire[];
}

/** Unique within a node, and safe in a CSS selector, which is how React Flow finds a handle. */
export function pinKey(side: Side, pin: string): string {
  return `${side}:${encodeURIComponent(pin)}`;
}

export function pinFromKey(node: string, key: string): PinRef {
  const [side, pin = ""] = key.split(":");
  return { node, side: side === "input" ? "input" : "output", pin: decodeURIComponent(pin) };
}

export function pinsOf(view: NodeView, side: Side): Pin[] {
  return side === "input" ? view.inputs : view.outputs;
}

export function isExecution(pin: Pin): boolean {
  return pin.family === "exec";
}

/** A class's own variable needs no pin for its owner. An operator gets its usual sign, and a format its text. */
export function simplify(view: NodeView, node: GraphNode | undefined): NodeView {
  if (node?.kind === "operator") return { ...view, title: own(SIGNS, view.title) ?? view.title };
  if (node?.kind === "format") return { ...view, subtitle: node.text };
  if (view.style !== "variable" || node?.of !== undefined || own(node?.inputs, "target")) return view;
  return {
    ...view,
    inputs: view.inputs.filter((pin) => pin.name !== "target" || !pin.placeholder?.startsWith("self")),
  };
}

export function shorten(text: string): string {
  const line = text.replace(/\s/g, " ");
  return line.length > MOST_LETTERS ? `${line.slice(0, MOST_LETTERS - 1)}…` : line;
}

export function labelOf(pin: Pin, { isCompact }: Pick<Shape, "isCompact">): string {
  const isPlain = isExecution(pin) && (pin.name === "exec" || pin.name === "then");
  return (isCompact || isPlain) && !pin.isMissing ? "" : pin.name;
}

/** Where a wire ends, from the node's corner. */
export function anchorOf(shape: Shape, side: Side, pin: string): Point {
  const row = pinsOf(shape.view, side).findIndex(({ name }) => name === pin);
  const top = (shape.isCompact ? 0 : HEADER) + PADDING;
  return { x: side === "input" ? 0 : shape.width, y: top + (row + 0.5) * ROW };
}

const ruler = document.createElement("canvas").getContext("2d");
const textWidths = new Map<string, number>();

export const FONTS = { title: "600 12px Inter", sign: "500 17px Inter", label: "11.5px Inter" };

function widthOfText(text: string, font: keyof typeof FONTS = "label"): number {
  if (text === "" || !ruler) return 0;
  let width = textWidths.get(font + text);
  if (width === undefined) {
    ruler.font = FONTS[font];
    width = Math.ceil(ruler.measureText(shorten(text)).width) + 2;
    textWidths.set(font + text, width);
  }
  return width + GAP;
}

/** The room for the value of an input that has no link. */
export function widthOfLiteral(node: GraphNode, pin: Pin): number {
  const value = own(node.values, pin.name) ?? pin.placeholder ?? "";
  const text = typeof value === "string" ? value : JSON.stringify(value);
  switch (pin.control) {
    case undefined:
      return widthOfText(text);
    case "bool":
      return GLYPH;
    case "vector":
      return 42 * (pin.size ?? 3);
    case "choice":
      return Math.max(56, widthOfText(text) + 22);
    default:
      return Math.max(pin.control === "text" ? 64 : 40, widthOfText(text) + 10);
  }
}

function measure(node: GraphNode, view: NodeView, linked: string[]): Shape {
  const isGetter = view.style === "variable" && view.inputs.length === 0;
  const isCompact = view.style !== "broken" && (isGetter || node.kind === "operator");
  const widthOfColumn = (side: Side) =>
    pinsOf(view, side).reduce((widest, pin) => {
      const hasLiteral = side === "input" && !isExecution(pin) && !linked.includes(pinKey(side, pin.name));
      const literal = hasLiteral ? widthOfLiteral(node, pin) + GAP : 0;
      return Math.max(widest, INSET + GLYPH + widthOfText(labelOf(pin, { isCompact })) + literal);
    }, 0);
  const pins = widthOfColumn("input") + widthOfColumn("output") + 12;
  const title = widthOfText(view.title, node.kind === "operator" ? "sign" : "title");
  const width = isCompact ? pins + title : Math.max(pins, title + widthOfText(view.subtitle ?? "") + 32, 96);
  const rows = Math.max(1, view.inputs.length, view.outputs.length);
  const height = (isCompact ? 0 : HEADER) + rows * ROW + 2 * PADDING;
  return { node, view, isCompact, linked, width: Math.ceil(width / GRID) * GRID, height };
}

function findWires(nodes: GraphNode[], views: Map<string, NodeView>, markLinked: (pin: PinRef) => void): Wire[] {
  const wires: Wire[] = [];
  const present = new Set(nodes.map(({ id }) => id));
  const follow = (near: PinRef, link: string) => {
    markLinked(near);
    const side = near.side === "input" ? "output" : "input";
    const [node, name] = splitLink(link);
    const [nearView, farView] = [views.get(near.node), views.get(node)];
    if (!nearView || !farView || !present.has(node)) return;
    const pin = pinsOf(farView, side).find((other) =>
      name === undefined ? isExecution(other) === (side === "input") : other.name === name,
    );
    if (!pin || !pinsOf(nearView, near.side).some((other) => other.name === near.pin)) return;
    const far: PinRef = { node, pin: pin.name, side };
    markLinked(far);
    const [output, input] = side === "output" ? [far, near] : [near, far];
    wires.push({ id: `${near.node}.${pinKey(near.side, near.pin)}`, output, input, pin });
  };
  for (const { id, inputs = {}, next = {} } of nodes) {
    for (const [pin, link] of Object.entries(next)) follow({ node: id, pin, side: "output" }, link);
    for (const [pin, link] of Object.entries(inputs)) follow({ node: id, pin, side: "input" }, link);
  }
  return wires;
}

/** A shape that has not changed since `previous` stays the same object, so its node is not rendered again. */
export function makeDiagram(nodes: GraphNode[], views: Map<string, NodeView>, previous?: Diagram): Diagram {
  const linked = new Map(nodes.map(({ id }) => [id, new Set<string>()]));
  const wires = findWires(nodes, views, ({ node, side, pin }) => linked.get(node)?.add(pinKey(side, pin)));
  const shapes = new Map<string, Shape>();
  for (const node of nodes) {
    const view = views.get(node.id);
    if (!view) continue;
    const pins = [...(linked.get(node.id) ?? [])];
    const old = previous?.shapes.get(node.id);
    const isSame = old?.node === node && old.view === view && old.linked.join() === pins.join();
    shapes.set(node.id, isSame ? old : measure(node, view, pins));
  }
  return { shapes, wires };
}
