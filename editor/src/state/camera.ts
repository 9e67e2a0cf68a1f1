import { create } from "zustand";
import { call } from "../api";
import type { EntityId, View } from "../protocol";

export type Camera = Pick<View, "x" | "y" | "units">;
export interface Point {
  x: number;
  y: number;
}

const FEWEST_UNITS = 0.25;
const MOST_UNITS = 100_000;

/** Where each scene is looked at. */
export const useCameras = create<Record<string, Camera | undefined>>(() => ({}));

export function moveCamera(scene: string, { x, y, units }: Camera): void {
  useCameras.setState({ [scene]: { x, y, units } });
}

/** With no entity, it shows what the game's camera does. */
export async function frameEntity(scene: string, entity?: EntityId): Promise<void> {
  moveCamera(scene, await call("view.focus", { scene, entity }));
}

export function pixelsPerUnit(view: View): number {
  return view.height / view.units;
}

export function toWorld(view: View, { x, y }: Point): Point {
  const scale = pixelsPerUnit(view);
  return { x: view.x + (x - view.width / 2) / scale, y: view.y - (y - view.height / 2) / scale };
}

export function toPixels(view: View, { x, y }: Point): Point {
  const scale = pixelsPerUnit(view);
  return { x: view.width / 2 + (x - view.x) * scale, y: view.height / 2 - (y - view.y) * scale };
}

/** The view in which that point of the world is at that pixel. */
export function pin(view: View, world: Point, pixel: Point): View {
  const there = toWorld(view, pixel);
  return { ...view, x: view.x + world.x - there.x, y: view.y + world.y - there.y };
}

export function zoom(view: View, factor: number, around: Point = { x: view.width / 2, y: view.height / 2 }): View {
  const units = Math.min(MOST_UNITS, Math.max(FEWEST_UNITS, view.units / factor));
  return pin({ ...view, units }, toWorld(view, around), around);
}

/** The distance between the grid's finer lines: a power of ten. */
export function gridStep(view: View): number {
  return 10 ** Math.ceil(Math.log10(view.units / 70));
}
