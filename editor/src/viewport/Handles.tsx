/** The ring that turns the selected entity, and the arms that scale it. */
import { type PointerEvent, useRef } from "react";
import { useQuery } from "../api";
import type { EntityId, Handles as Pose, Json } from "../protocol";
import type { Point } from "../state/camera";
import { shownVersion, useEditor } from "../state/editor";
import { edit } from "../state/edits";
import { attempt } from "../ui/notices";

const REACH = 64;
const GRIP = 5;
const AXES = ["X", "Y", "Z"];
/** An axis that points at the viewer cannot be dragged along. */
const SHORTEST_ARM = 0.3;
const DEGREE_STEPS = { free: 1, snapped: 15 };
const SCALE_STEPS = { free: 0.01, snapped: 0.25 };

/** The new value of a field, or of a part of it, for a drag between two offsets from the entity's origin. */
type Change = (from: Point, to: Point, steps: "free" | "snapped") => { field: string; path?: number[]; value: Json };

function roundTo(number: number, step: number): number {
  return Number((Math.round(number / step) * step).toFixed(2));
}

function turning({ axis, degrees, isClockwise }: Pose["turn"]): Change {
  let turned = 0;
  return (from, to, steps) => {
    const angle = ((Math.atan2(to.y, to.x) - Math.atan2(from.y, from.x)) * 180) / Math.PI;
    // Of the angles that look the same, the nearest to the last, so that a drag can go round.
    turned = angle + 360 * Math.round((turned - angle) / 360);
    const value = roundTo(degrees + (isClockwise ? turned : -turned), DEGREE_STEPS[steps]);
    return { field: "rotation", path: [axis], value };
  };
}

/** With no axis it scales all three, as the pointer goes right and up. A scale stays above zero. */
function scaling(axes: Pose["axes"], axis?: number): Change {
  const { x, y } = axes[axis ?? -1] ?? { x: 1, y: -1 };
  return (from, to, steps) => {
    const factor = 1 + ((to.x - from.x) * x + (to.y - from.y) * y) / (axis === undefined ? 1 : x * x + y * y) / REACH;
    const step = SCALE_STEPS[steps];
    const scaled = (scale: number) => Math.max(Math.min(step, scale), roundTo(scale * factor, step));
    const value = axes.map(({ scale }, index) => ((axis ?? index) === index ? scaled(scale) : scale));
    return { field: "scale", value };
  };
}

interface HandlesProps {
  scene: string;
  entity: EntityId;
  tool: "rotate" | "scale";
  /** In the viewport, in CSS pixels. */
  origin: Point;
  snaps: boolean;
}

export function Handles({ scene, entity, tool, origin, snaps }: HandlesProps) {
  const { result: pose } = useQuery("view.handles", { scene, entity }, useEditor(shownVersion));
  const element = useRef<SVGSVGElement>(null);
  const drag = useRef<{ from: Point; change: Change; gesture: string }>(null);
  if (!pose) return null;

  const offsetOf = ({ clientX, clientY }: PointerEvent): Point => {
    const { left = 0, top = 0 } = element.current?.getBoundingClientRect() ?? {};
    return { x: clientX - left - origin.x, y: clientY - top - origin.y };
  };
  const grip = (label: string, begin: () => Change) => ({
    role: "img",
    "aria-label": label,
    onPointerDown: (event: PointerEvent) => {
      if (event.button !== 0) return;
      event.stopPropagation();
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { from: offsetOf(event), change: begin(), gesture: crypto.randomUUID() };
    },
    onPointerMove: (event: PointerEvent) => {
      if (!drag.current) return;
      const { from, change, gesture } = drag.current;
      const steps = snaps !== (event.ctrlKey || event.metaKey) ? "snapped" : "free";
      attempt(edit("field.set", { scene, entity, gesture, ...change(from, offsetOf(event), steps) }));
    },
    onLostPointerCapture: () => (drag.current = null),
  });
  const square = (x: number, y: number) => ({ x: x - GRIP, y: y - GRIP, width: 2 * GRIP, height: 2 * GRIP });
  const arms = pose.axes.map(({ x, y }, axis) => {
    const end = { x: x * REACH, y: y * REACH };
    return (
      Math.hypot(x, y) >= SHORTEST_ARM && (
        <g key={axis} data-axis={AXES[axis]}>
          <line x2={end.x} y2={end.y} />
          {tool === "scale" && (
            <rect {...square(end.x, end.y)} {...grip(`Scale ${AXES[axis]}`, () => scaling(pose.axes, axis))} />
          )}
        </g>
      )
    );
  });
  return (
    <svg ref={element} className="handles">
      <g transform={`translate(${origin.x} ${origin.y})`}>
        {arms}
        {tool === "scale" ? (
          <rect {...square(0, 0)} {...grip("Scale evenly", () => scaling(pose.axes))} />
        ) : (
          <g data-axis={AXES[pose.turn.axis]}>
            <circle r={REACH} />
            <circle r={REACH} {...grip("Rotation ring", () => turning(pose.turn))} />
          </g>
        )}
      </g>
    </svg>
  );
}
