// Lays a graph out as people do: each run of execution is a straight row, a branch starts a row below, and the nodes
// that compute a node's inputs hang to its left, under the wire. It takes linear time, and does not recurse.
import { boundsOf, type Box, overlaps, own, type Point, scopesOf, nodesOf } from "./model";
import type { GraphDocument, NodeView } from "./protocol";
import { anchorOf, type Diagram, GRID, isExecution, makeDiagram, type Shape, type Wire } from "./shapes";

const GAP_ACROSS = 48;
const GAP_BEFORE_INPUTS = 32;
const GAP_DOWN = 16;
const GAP_BETWEEN_ROWS = 48;
const UNDER_THE_WIRE = 64;

export function snap(length: number): number {
  return Math.round(length / GRID) * GRID;
}

function hasExecution({ view }: Shape): boolean {
  return view.inputs.some(isExecution) || view.outputs.some(isExecution);
}

/** By node, those that its wires lead to from one side, in the order of its pins. */
function neighbours({ shapes }: Diagram, wires: Wire[], side: "input" | "output"): Map<string, Shape[]> {
  const found = new Map<string, Shape[]>();
  const heightOf = (wire: Wire) => {
    const shape = shapes.get(wire[side].node);
    return shape ? anchorOf(shape, side, wire[side].pin).y : 0;
  };
  for (const wire of wires.toSorted((a, b) => heightOf(a) - heightOf(b))) {
    const far = shapes.get(wire[side === "input" ? "output" : "input"].node);
    const list = found.get(wire[side].node) ?? [];
    if (far) list.push(far);
    found.set(wire[side].node, list);
  }
  return found;
}

class Arrangement {
  readonly boxes = new Map<string, Box>();
  private readonly taken = new Set<Shape>();
  private readonly successors: Map<string, Shape[]>;
  private readonly feeders: Map<string, Shape[]>;
  private top = 0;

  constructor(diagram: Diagram) {
    const flow = diagram.wires.filter(({ pin }) => isExecution(pin));
    const data = diagram.wires.filter(({ pin }) => !isExecution(pin));
    this.successors = neighbours(diagram, flow, "output");
    this.feeders = neighbours(diagram, data, "input");

    const shapes = [...diagram.shapes.values()];
    const entered = new Set(flow.map(({ input }) => input.node));
    const read = new Set(data.map(({ output }) => output.node));
    const starts = shapes.filter((shape) => hasExecution(shape) && !entered.has(shape.node.id));
    const unread = shapes.filter((shape) => !hasExecution(shape) && !read.has(shape.node.id));
    for (const shape of [...starts, ...shapes.filter(hasExecution), ...unread, ...shapes]) this.placeFlow(shape);
  }

  private take(shape: Shape): boolean {
    return !this.taken.has(shape) && Boolean(this.taken.add(shape));
  }

  private place({ node, width, height }: Shape, x: number, y: number): number {
    this.boxes.set(node.id, { x: snap(x), y: snap(y), width, height });
    return y + height;
  }

  /** The pure nodes that feed a node and have no place yet, in columns from the farthest. */
  private takeFeeders(shape: Shape): Shape[][] {
    const columns = [];
    for (let column = [shape]; ; columns.push(column)) {
      column = column
        .flatMap(({ node }) => this.feeders.get(node.id) ?? [])
        .filter((feeder) => !hasExecution(feeder) && this.take(feeder));
      if (column.length === 0) return columns.reverse();
    }
  }

  /** Gives the far corner of the node and its feeders. */
  private placeBlock(shape: Shape, left: number): Point {
    let [x, bottom] = [left, this.top];
    for (const column of this.takeFeeders(shape)) {
      const width = column.reduce((widest, feeder) => Math.max(widest, feeder.width), 0);
      let y = this.top + (hasExecution(shape) ? UNDER_THE_WIRE : 0) - GAP_DOWN;
      for (const feeder of column) y = this.place(feeder, x + width - feeder.width, y + GAP_DOWN);
      bottom = Math.max(bottom, y);
      x += width + GAP_BEFORE_INPUTS;
    }
    return { x: x + shape.width, y: Math.max(bottom, this.place(shape, x, this.top)) };
  }

  private placeFlow(start: Shape): void {
    // The last branch of a row is placed first, so that the wires of earlier ones pass under it.
    const branches = [{ shape: start, x: 0 }];
    for (let branch = branches.pop(); branch; branch = branches.pop()) {
      let shape: Shape | undefined = branch.shape;
      let [x, bottom] = [branch.x, -Infinity];
      while (shape && this.take(shape)) {
        const corner = this.placeBlock(shape, x);
        x = corner.x + GAP_ACROSS;
        bottom = Math.max(bottom, corner.y);
        const next: Shape[] = (this.successors.get(shape.node.id) ?? []).filter((other) => !this.taken.has(other));
        for (const other of next.slice(1).reverse()) branches.push({ shape: other, x });
        shape = next[0];
      }
      this.top = Math.max(this.top, snap(bottom + GAP_BETWEEN_ROWS));
    }
  }
}

export function arrange(diagram: Diagram): Map<string, Box> {
  return new Arrangement(diagram).boxes;
}

/** Places for the nodes that the file gives none, clear of those that it does. */
export function placeStrays(document: GraphDocument, views: Map<string, NodeView>): Map<string, Point> {
  const places = new Map<string, Point>();
  for (const scope of scopesOf(document)) {
    const nodes = nodesOf(document, scope);
    if (nodes.every(({ id }) => own(document.layout, id))) continue;
    const placed: Box[] = [];
    const strays: [string, Box][] = [];
    for (const [id, box] of arrange(makeDiagram(nodes, views))) {
      const [x, y = 0] = own(document.layout, id) ?? [];
      if (x === undefined) strays.push([id, box]);
      else placed.push({ ...box, x, y });
    }
    const [above, below] = [boundsOf(placed), boundsOf(strays.map(([, box]) => box))];
    const isInTheWay = placed.length > strays.length && overlaps(above, below);
    const shift = isInTheWay ? snap(above.y + above.height + GAP_BETWEEN_ROWS - below.y) : 0;
    for (const [id, { x, y }] of strays) places.set(id, { x, y: y + shift });
  }
  return places;
}
