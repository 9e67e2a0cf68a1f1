import type { EntityId, View } from "../protocol";
import { gridStep, toPixels, toWorld } from "../state/camera";
import { bareAnchors, type Box, boxOfEntity, type Picture, type Shape } from "./picture";
import { findTexture } from "./textures";

type Context = CanvasRenderingContext2D;

const ACCENT = "#6ea8ff";
const MOST_OUTLINES = 50;
const MOST_MARKS = 2000;

function paintShape(context: Context, { color, points, image }: Shape): void {
  if (!image) {
    context.fillStyle = `#${(color >>> 0).toString(16).padStart(8, "0")}`;
    context.beginPath();
    for (let index = 0; index < points.length; index += 2) context.lineTo(points[index] ?? 0, points[index + 1] ?? 0);
    context.fill();
    return;
  }
  const texture = findTexture(image.name, color >>> 8);
  if (!texture) return;
  const [x = 0, y = 0, rightX = 0, rightY = 0, , , downX = 0, downY = 0] = points;
  context.setTransform(rightX - x, rightY - y, downX - x, downY - y, x, y);
  context.globalAlpha = (color & 255) / 255;
  context.drawImage(texture, ...image.source, 0, 0, 1, 1);
  context.globalAlpha = 1;
  context.resetTransform();
}

function paintGrid(context: Context, view: View): void {
  const [first, last] = [toWorld(view, { x: 0, y: view.height }), toWorld(view, { x: view.width, y: 0 })];
  const step = gridStep(view);
  const colorOf = (line: number, axis: string) => (line === 0 ? axis : line % 10 === 0 ? "#8c9bb426" : "#8c9bb412");
  for (let line = Math.ceil(first.x / step); line * step <= last.x; line++) {
    context.fillStyle = colorOf(line, "#8fd16b55");
    context.fillRect(Math.round(toPixels(view, { x: line * step, y: 0 }).x), 0, 1, view.height);
  }
  for (let line = Math.ceil(first.y / step); line * step <= last.y; line++) {
    context.fillStyle = colorOf(line, "#f2798355");
    context.fillRect(0, Math.round(toPixels(view, { x: 0, y: line * step }).y), view.width, 1);
  }
}

/** With `within`, the rest of the canvas is left as it is. */
export function paintPicture(context: Context, picture: Picture, hasGrid: boolean, within?: Box): void {
  const { left, top, right, bottom } = within ?? { left: 0, top: 0, right: picture.width, bottom: picture.height };
  if (left > right) return;
  const [x, y] = [Math.floor(left) - 1, Math.floor(top) - 1];
  const [width, height] = [Math.ceil(right) + 1 - x, Math.ceil(bottom) + 1 - y];
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.clearRect(x, y, width, height);
  context.imageSmoothingEnabled = false;
  picture.shapes.forEach((shape, index) => {
    if (shape.right < x || shape.left > x + width || shape.bottom < y || shape.top > y + height) return;
    paintShape(context, shape);
    if (index === 0 && hasGrid && picture.view) paintGrid(context, picture.view);
  });
  context.restore();
}

function traceMark(context: Context, x: number, y: number, size: number): void {
  context.moveTo(x, y - size);
  context.lineTo(x + size, y);
  context.lineTo(x, y + size);
  context.lineTo(x - size, y);
  context.lineTo(x, y - size);
}

function paintSelected(context: Context, picture: Picture, entity: EntityId, dot: number): void {
  const anchor = picture.anchors.find(([id]) => id === entity);
  const box = boxOfEntity(picture, entity);
  context.strokeStyle = context.fillStyle = ACCENT;
  context.lineWidth = 1.5 * dot;
  if (box)
    context.strokeRect(
      box.left - 2 * dot,
      box.top - 2 * dot,
      box.right - box.left + 4 * dot,
      box.bottom - box.top + 4 * dot,
    );
  if (!anchor) return;

  const [, name, x, y] = anchor;
  context.beginPath();
  traceMark(context, x, y, 5 * dot);
  context.fill();
  context.font = `500 ${11 * dot}px Inter, sans-serif`;
  const label = name.slice(0, 40);
  const [left, bottom] = box ? [box.left - 2.75 * dot, box.top - 2 * dot] : [x + 9 * dot, y + 8 * dot];
  context.fillRect(left, bottom - 16 * dot, context.measureText(label).width + 10 * dot, 16 * dot);
  context.fillStyle = "#10131a";
  context.fillText(label, left + 5 * dot, bottom - 4 * dot);
}

/** Marks the entities that draw nothing, and the selection. `dot` is the size of a CSS pixel. */
export function paintOverlay(context: Context, picture: Picture, selection: EntityId[], dot: number): void {
  context.clearRect(0, 0, picture.width, picture.height);
  if (picture.view) {
    context.beginPath();
    for (const [, , x, y] of bareAnchors(picture).slice(0, MOST_MARKS)) traceMark(context, x, y, 4 * dot);
    context.strokeStyle = "#a0a8b6aa";
    context.lineWidth = dot;
    context.stroke();
  }
  for (const entity of selection.slice(-MOST_OUTLINES)) paintSelected(context, picture, entity, dot);
}
