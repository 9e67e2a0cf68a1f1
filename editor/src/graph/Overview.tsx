// From far out a large graph is one picture, since thousands of elements cannot be panned smoothly.
import { useStoreApi } from "@xyflow/react";
import { useEffect, useRef } from "react";
import { type Box, overlaps, type Point } from "./model";
import { boxOf, endOf, type GraphState, useSession } from "./session";
import { HEADER } from "./shapes";

const FAULT_WIDTH = 2;

/** By the name of a colour in the style sheet, what is drawn in it. */
interface Picture {
  wires: Map<string, (Box & { from: Point; to: Point })[]>;
  blocks: Map<string, Box[]>;
  faults: Box[];
}

function add<Item>(groups: Map<string, Item[]>, colour: string, item: Item): void {
  const group = groups.get(colour);
  if (group) group.push(item);
  else groups.set(colour, [item]);
}

function compose(state: GraphState): Picture {
  const picture: Picture = { wires: new Map(), blocks: new Map([["--card", []]]), faults: [] };
  for (const { output, input, pin } of state.diagram.wires) {
    const [from, to] = [endOf(state, output), endOf(state, input)];
    const corner = { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y) };
    const size = { width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) };
    add(picture.wires, `--${pin.family}`, { ...corner, ...size, from, to });
  }
  for (const [id, { view, isCompact }] of state.diagram.shapes) {
    const box = boxOf(state, id);
    add(picture.blocks, state.lit.has(id) ? "--running" : "--card", box);
    if (!isCompact) add(picture.blocks, `--${view.style}`, { ...box, height: HEADER });
    if (state.faultsByNode.has(id)) picture.faults.push(box);
  }
  return picture;
}

function paint(context: CanvasRenderingContext2D, picture: Picture, view: Box, pixel: number): void {
  const style = getComputedStyle(context.canvas);
  context.lineWidth = pixel;
  for (const [colour, wires] of picture.wires) {
    context.strokeStyle = style.getPropertyValue(colour);
    context.beginPath();
    for (const wire of wires) {
      if (!overlaps(view, wire)) continue;
      context.moveTo(wire.from.x, wire.from.y);
      context.lineTo(wire.to.x, wire.to.y);
    }
    context.stroke();
  }
  for (const [colour, blocks] of picture.blocks) {
    context.fillStyle = style.getPropertyValue(colour);
    for (const box of blocks) if (overlaps(view, box)) context.fillRect(box.x, box.y, box.width, box.height);
  }
  context.lineWidth = FAULT_WIDTH * pixel;
  context.strokeStyle = style.getPropertyValue("--error");
  for (const { x, y, width, height } of picture.faults) context.strokeRect(x, y, width, height);
}

export function Overview() {
  const session = useSession();
  const flow = useStoreApi();
  const element = useRef<HTMLCanvasElement>(null);

  useEffect(() => {
    const context = element.current?.getContext("2d");
    if (!context) return;
    let picture: Picture | null = null;
    let request = 0;
    const draw = () => {
      request = 0;
      const { width, height, transform } = flow.getState();
      const [x, y, zoom] = transform;
      const ratio = devicePixelRatio;
      const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
      if (context.canvas.width !== size.width || context.canvas.height !== size.height)
        Object.assign(context.canvas, size);
      context.reset();
      context.setTransform(zoom * ratio, 0, 0, zoom * ratio, x * ratio, y * ratio);
      const view = { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
      paint(context, (picture ??= compose(session.state)), view, 1 / (zoom * ratio));
    };
    const drawSoon = () => (request ||= requestAnimationFrame(draw));
    const stops = [
      flow.subscribe(drawSoon),
      session.store.subscribe(() => {
        picture = null;
        drawSoon();
      }),
    ];
    draw();
    return () => {
      cancelAnimationFrame(request);
      stops.forEach((stop) => stop());
    };
  }, [session, flow]);

  return <canvas ref={element} className="overview" role="img" aria-label="Overview of the graph" />;
}
