import { Focus, Grid3x3, Magnet, Move, RotateCw, Scaling, Video, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { entityCommands } from "../hierarchy/commands";
import type { EntityId, View } from "../protocol";
import {
  frameEntity,
  gridStep,
  moveCamera,
  pin,
  pixelsPerUnit,
  type Point,
  toPixels,
  toWorld,
  useCameras,
  zoom,
} from "../state/camera";
import { inspectedEntity, select, toggleSelected, useEditor } from "../state/editor";
import { edit } from "../state/edits";
import { IconButton } from "../ui/controls";
import { runShortcut } from "../ui/menus";
import { attempt } from "../ui/notices";
import { Handles } from "./Handles";
import { entitiesAt, type Picture } from "./picture";
import { Stage } from "./Stage";
import { usePicture } from "./usePicture";

const MOST_PIXELS = 4096;
const DRAG_THRESHOLD = 3;
const MARK_REACH = 7;
const ZOOM_STEP = 1.25;
const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: 1 },
  ArrowDown: { x: 0, y: -1 },
};

const TOOLS = [
  { name: "move", label: "Move", icon: Move, shortcut: "W" },
  { name: "rotate", label: "Rotate", icon: RotateCw, shortcut: "E" },
  { name: "scale", label: "Scale", icon: Scaling, shortcut: "R" },
] as const;

export interface Size {
  width: number;
  height: number;
}

/** While the next picture is on its way, the last one is stretched to where it belongs in the view. */
function placementOf({ view: shown }: Picture, view: View, density: number) {
  const from = shown ?? view;
  const { x, y } = toPixels(view, toWorld(from, { x: 0, y: 0 }));
  const scale = pixelsPerUnit(view) / pixelsPerUnit(from) / density;
  return { left: x / density, top: y / density, width: from.width * scale, height: from.height * scale };
}

function originOf({ anchors, view }: Picture, entity: EntityId | undefined): Point | undefined {
  const anchor = anchors.find(([id]) => id === entity);
  return anchor && view && toWorld(view, { x: anchor[2], y: anchor[3] });
}

interface Drag {
  /** The pixel that was pressed, and the point of the world under it. */
  pixel: Point;
  world: Point;
  hasMoved: boolean;
  /** Without one, the drag pans. */
  held?: { entity: EntityId; origin: Point; gesture: string };
  onClick?: () => void;
}

export function SceneView({ scene, size, isVisible }: { scene: string; size: Size; isVisible: boolean }) {
  const camera = useCameras((cameras) => cameras[scene]);
  const density = Math.min(devicePixelRatio, MOST_PIXELS / Math.max(size.width, size.height));
  const view = useMemo(
    () => camera && { ...camera, width: Math.round(size.width * density), height: Math.round(size.height * density) },
    [camera, size, density],
  );
  const picture = usePicture(scene, view, isVisible);
  const [hasGrid, setGrid] = useState(true);
  const [snaps, setSnaps] = useState(false);
  const [tool, setTool] = useState<(typeof TOOLS)[number]["name"]>("move");
  const inspected = useEditor(inspectedEntity);
  const drag = useRef<Drag>(null);
  const hasCamera = camera !== undefined;
  useEffect(() => {
    if (!hasCamera) attempt(frameEntity(scene));
  }, [scene, hasCamera]);
  if (!view || !picture?.view) return null;
  const shown = picture.view;

  const pixelOf = (event: MouseEvent): Point => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return { x: (event.clientX - left) * density, y: (event.clientY - top) * density };
  };
  const cssPixelOf = (world: Point): Point => {
    const { x, y } = toPixels(view, world);
    return { x: x / density, y: y / density };
  };
  const place = (entity: EntityId, world: Point, isSnapped: boolean, gesture?: string) => {
    const step = gridStep(view);
    const snapped = { x: Math.round(world.x / step) * step, y: Math.round(world.y / step) * step };
    const entities = useEditor.getState().selection;
    attempt(
      edit("view.place", { scene, view, entity, entities, gesture, ...toPixels(view, isSnapped ? snapped : world) }),
    );
  };

  const onPointerDown = (event: PointerEvent) => {
    event.currentTarget.setPointerCapture(event.pointerId);
    const pixel = pixelOf(event);
    const world = toWorld(view, pixel);
    drag.current = { pixel, world, hasMoved: false };
    if (event.button !== 0 || event.altKey) return;

    // A selected entity can be dragged from under others, and a click on it goes on to the next one beneath.
    const hits = entitiesAt(picture, toPixels(shown, world), MARK_REACH * density);
    const { selection } = useEditor.getState();
    const entity = hits.find((id) => selection.includes(id)) ?? hits[0];
    const next = hits[(hits.findIndex((id) => id === inspected) + 1) % hits.length];
    const origin = originOf(picture, entity);
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    drag.current.onClick = () => {
      if (!adds) useEditor.setState({ selection: next === undefined ? [] : [next] });
      else if (hits[0] !== undefined) toggleSelected(hits[0]);
    };
    if (entity !== undefined && origin) drag.current.held = { entity, origin, gesture: crypto.randomUUID() };
  };
  const onPointerMove = (event: PointerEvent) => {
    if (!drag.current) return;
    const { pixel: pressed, world: start, held, hasMoved } = drag.current;
    const pixel = pixelOf(event);
    if (!hasMoved && Math.hypot(pixel.x - pressed.x, pixel.y - pressed.y) < DRAG_THRESHOLD * density) return;
    drag.current.hasMoved = true;
    if (!held) {
      moveCamera(scene, pin(view, start, pixel));
      return;
    }
    if (!hasMoved && !useEditor.getState().selection.includes(held.entity)) select(held.entity);
    const { x, y } = toWorld(view, pixel);
    const target = { x: held.origin.x + x - start.x, y: held.origin.y + y - start.y };
    place(held.entity, target, snaps !== (event.ctrlKey || event.metaKey), held.gesture);
  };
  const onPointerUp = () => {
    if (drag.current?.hasMoved === false) drag.current.onClick?.();
    drag.current = null;
  };

  const origin = originOf(picture, inspected);
  const tools = TOOLS.map((each) => ({ ...each, run: () => setTool(each.name) }));
  const onKeyDown = (event: KeyboardEvent) => {
    if (runShortcut(event, [...entityCommands(), ...tools]) || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    const step = gridStep(view);
    if (factor) moveCamera(scene, zoom(view, factor));
    else if (event.key === "Home") attempt(frameEntity(scene));
    else if (event.key === "Escape") select();
    else if (!arrow) return;
    else if (!event.shiftKey)
      moveCamera(scene, { ...view, x: view.x + (arrow.x * view.units) / 10, y: view.y + (arrow.y * view.units) / 10 });
    else if (inspected !== undefined && origin)
      place(inspected, { x: origin.x + arrow.x * step, y: origin.y + arrow.y * step }, true);
    event.preventDefault();
  };

  return (
    <>
      <div
        className="stage"
        role="application"
        aria-label="Scene view"
        tabIndex={0}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onLostPointerCapture={() => (drag.current = null)}
        onContextMenu={(event) => event.preventDefault()}
        onWheel={(event) => moveCamera(scene, zoom(view, Math.exp(-event.deltaY / 500), pixelOf(event)))}
        onKeyDown={onKeyDown}
      >
        <Stage picture={picture} hasGrid={hasGrid} placement={placementOf(picture, view, density)} />
        {tool !== "move" && inspected !== undefined && origin && (
          <Handles key={inspected} {...{ scene, tool, snaps }} entity={inspected} origin={cssPixelOf(origin)} />
        )}
      </div>
      <div className="toolbar floating" role="group" aria-label="View">
        {tools.map(({ name, run, ...button }) => (
          <IconButton key={name} {...button} aria-pressed={name === tool} onClick={run} />
        ))}
        <IconButton
          icon={Focus}
          label="Frame Selection"
          shortcut="F"
          onClick={() => attempt(frameEntity(scene, inspected))}
        />
        <IconButton icon={Video} label="Frame the Camera" shortcut="Home" onClick={() => attempt(frameEntity(scene))} />
        <IconButton
          icon={ZoomOut}
          label="Zoom Out"
          shortcut="-"
          onClick={() => moveCamera(scene, zoom(view, 1 / ZOOM_STEP))}
        />
        <IconButton
          icon={ZoomIn}
          label="Zoom In"
          shortcut="+"
          onClick={() => moveCamera(scene, zoom(view, ZOOM_STEP))}
        />
        <IconButton icon={Grid3x3} label="Grid" aria-pressed={hasGrid} onClick={() => setGrid(!hasGrid)} />
        <IconButton icon={Magnet} label="Snap to Grid" aria-pressed={snaps} onClick={() => setSnaps(!snaps)} />
      </div>
      <p className="viewport-note">
        Grid {gridStep(view).toLocaleString("en")}
        {picture.omitted > 0 && ` · ${picture.omitted.toLocaleString("en")} more entities: zoom in to see them`}
      </p>
    </>
  );
}
