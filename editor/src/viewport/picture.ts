/** The server's frames, put together, and what is where in them. */
import type { Anchor, EntityId, Frame, View } from "../protocol";
import type { Point } from "../state/camera";

const SUBPIXELS = 16;

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Shape extends Box {
  owner: EntityId | undefined;
  color: number;
  /** x, y, x, y... in pixels. */
  points: number[];
  image?: { name: string; source: [x: number, y: number, width: number, height: number] };
}

export interface Picture {
  scene: string;
  /** The game's own picture has none. */
  view: View | undefined;
  width: number;
  height: number;
  revision: number;
  omitted: number;
  /** From back to front. The first is the background. */
  shapes: Shape[];
  anchors: Anchor[];
  depths: Record<EntityId, number>;
  /** All that differs from the picture of that revision. */
  change?: { since: number; box: Box };
}

function boxAround(boxes: Box[]): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { left, top, right, bottom } of boxes) {
    box.left = Math.min(box.left, left);
    box.top = Math.min(box.top, top);
    box.right = Math.max(box.right, right);
    box.bottom = Math.max(box.bottom, bottom);
  }
  return box;
}

function shapesOf({ primitives, entities, images }: Frame): Shape[] {
  return primitives.map((primitive) => {
    const points = primitive[2].map((subpixels) => subpixels / SUBPIXELS);
    const [xs, ys] = [points.filter((_, index) => index % 2 === 0), points.filter((_, index) => index % 2 === 1)];
    const shape: Shape = {
      owner: entities[primitive[0]]?.[0],
      color: primitive[1],
      points,
      left: Math.min(...xs),
      top: Math.min(...ys),
      right: Math.max(...xs),
      bottom: Math.max(...ys),
    };
    if (primitive.length === 3) return shape;
    const [, , , image, ...source] = primitive;
    return { ...shape, image: { name: images[image] ?? "", source } };
  });
}

/** A change keeps the old order, and puts what is new on top. Layers may ask for another, and so for a whole frame. */
export function upsetsOrder({ replaces, primitives, entities, depths = {} }: Frame, previous: Picture): boolean {
  if (!replaces) return false;
  const drawn = new Set(previous.shapes.map(({ owner }) => owner));
  const top = [...drawn].reduce((most, id) => (id ? Math.max(most, previous.depths[id] ?? 0) : most), -Infinity);
  return primitives.some(([index]) => {
    const id = entities[index]?.[0];
    if (id === undefined) return false;
    return drawn.has(id) ? depths[id] !== previous.depths[id] : (depths[id] ?? 0) < top;
  });
}

/** `previous` is needed if the frame is only a change. */
export function pictureOf(frame: Frame, scene: string, view: View | undefined, previous: Picture | null): Picture {
  const { width, height, revision, omitted, entities: anchors, depths = {} } = frame;
  const shapes = shapesOf(frame);
  if (!frame.replaces || !previous) return { scene, view, width, height, revision, omitted, shapes, anchors, depths };

  const replaced = new Set<EntityId | undefined>(frame.replaces);
  const isReplaced = ({ owner }: Shape) => replaced.has(owner);
  const kept = previous.shapes.filter((shape) => !isReplaced(shape));
  const depth = previous.shapes.findIndex(isReplaced);
  const place = depth < 0 ? kept.length : depth;
  return {
    ...previous,
    revision,
    depths: { ...previous.depths, ...depths },
    shapes: kept.slice(0, place).concat(shapes, kept.slice(place)),
    anchors: previous.anchors.filter(([id]) => !replaced.has(id)).concat(anchors),
    change: { since: previous.revision, box: boxAround(previous.shapes.filter(isReplaced).concat(shapes)) },
  };
}

export function boxOfEntity({ shapes }: Picture, entity: EntityId): Box | null {
  const own = shapes.filter(({ owner }) => owner === entity);
  return own.length > 0 ? boxAround(own) : null;
}

function covers({ left, top, right, bottom, points }: Shape, { x, y }: Point): boolean {
  if (x < left || x > right || y < top || y > bottom) return false;
  const sides = new Set<number>();
  for (let index = 0; index < points.length; index += 2) {
    const [x0 = 0, y0 = 0] = points.slice(index);
    const [x1 = 0, y1 = 0] = points.slice((index + 2) % points.length);
    sides.add(Math.sign((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)));
  }
  return !(sides.has(1) && sides.has(-1));
}

/** The entities that draw nothing. */
export function bareAnchors({ shapes, anchors }: Picture): Anchor[] {
  const owners = new Set(shapes.map(({ owner }) => owner));
  return anchors.filter(([id]) => !owners.has(id));
}

/** From front to back, and last those that draw nothing, but whose mark is within `reach`. */
export function entitiesAt(picture: Picture, point: Point, reach: number): EntityId[] {
  const drawn = picture.shapes.filter((shape) => covers(shape, point)).flatMap(({ owner }) => owner ?? []);
  const near = picture.anchors.filter(([, , x, y]) => Math.hypot(x - point.x, y - point.y) <= reach);
  return [...new Set([...drawn.reverse(), ...near.map(([id]) => id)])];
}
