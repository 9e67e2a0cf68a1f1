import {
  getViewportForBounds,
  ReactFlow,
  type ReactFlowProps,
  type ReactFlowState,
  SelectionMode,
  useReactFlow,
  useStore,
  useStoreApi,
} from "@xyflow/react";
import { type KeyboardEvent, type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { shallow } from "zustand/shallow";
import { useDropTarget } from "../state/dragging";
import { ContextMenu, runShortcut } from "../ui/menus";
import { canvasCommands, keyCommands, type Spot } from "./commands";
import { CommentFrame } from "./CommentFrame";
import { Elements, type FlowNode, placesOf } from "./elements";
import { makeGestures } from "./gestures";
import { boundsOf, type Box, centreOf, encloses, type Point } from "./model";
import { LEAST_DETAILED_ZOOM, NodeCard } from "./NodeCard";
import { Overview } from "./Overview";
import { Palette } from "./Palette";
import { boxOf, itemsOf, useGraph, useSession } from "./session";
import { GRID } from "./shapes";
import { LooseWire, type WireEdge, WireLine } from "./Wires";

const LEAST_ZOOM = 0.02;
const READABLE_ZOOM = 0.7;
const ZOOM_STEP = 1.25;
const MARGIN = 40;
const TILE = 96;
/** A graph with more nodes is an overview from far out. */
const MOST_BLOCKS = 150;
const MIDDLE_AND_RIGHT_BUTTONS = [1, 2];

const SETTINGS: ReactFlowProps<FlowNode, WireEdge> = {
  nodeTypes: { card: NodeCard, frame: CommentFrame },
  edgeTypes: { wire: WireLine },
  connectionLineComponent: LooseWire,
  colorMode: "dark",
  minZoom: LEAST_ZOOM,
  snapToGrid: true,
  snapGrid: [GRID, GRID],
  panOnDrag: MIDDLE_AND_RIGHT_BUTTONS,
  selectionOnDrag: true,
  selectionMode: SelectionMode.Partial,
  multiSelectionKeyCode: ["Shift", "Control", "Meta"],
  zoomOnDoubleClick: false,
  connectOnClick: false,
  connectionRadius: 12,
  elevateNodesOnSelect: false,
  // The canvas has the keys, and not each node, since those out of view do not exist.
  disableKeyboardA11y: true,
  nodesFocusable: false,
  edgesFocusable: false,
  deleteKeyCode: null,
  selectionKeyCode: null,
  panActivationKeyCode: null,
};

/** Moves the view to what is sought, and gives each scope back the view that it had. */
function useCamera(): void {
  const session = useSession();
  const flow = useReactFlow();
  const store = useStoreApi();
  const scope = useGraph((state) => state.scope);
  const sought = useGraph((state) => state.sought);
  const knownWidth = useStore(({ panZoom, width }) => (panZoom ? width : 0));
  // A hidden canvas is given a width too. Asking the element forces a layout, so no selector may.
  const isReady = useMemo(() => knownWidth > 0 && !!store.getState().domNode?.offsetWidth, [store, knownWidth]);
  const [views] = useState(new Map<string | undefined, ReturnType<typeof flow.getViewport>>());

  useEffect(() => {
    if (!isReady) return;
    const { width, height } = store.getState();
    const bounds = boundsOf(itemsOf(session.state).map((id) => boxOf(session.state, id)));
    const { zoom } = getViewportForBounds(bounds, width, height, READABLE_ZOOM, 1, `${MARGIN}px`);
    void flow.setViewport(views.get(scope) ?? { x: MARGIN - bounds.x * zoom, y: 1.5 * MARGIN - bounds.y * zoom, zoom });
    return () => void views.set(scope, flow.getViewport());
  }, [session, flow, store, views, scope, isReady]);

  useEffect(() => {
    if (!sought || !isReady) return;
    session.set({ sought: null });
    const { width, height } = store.getState();
    const { x, y, zoom } = flow.getViewport();
    const bounds = boundsOf(sought.ids.map((id) => boxOf(session.state, id)));
    const view = { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
    if (sought.fits) {
      void flow.setViewport(getViewportForBounds(bounds, width, height, LEAST_ZOOM, 1, `${MARGIN}px`));
    } else if (zoom < LEAST_DETAILED_ZOOM || !encloses(view, bounds)) {
      void flow.setCenter(centreOf(bounds).x, centreOf(bounds).y, { zoom: Math.max(zoom, READABLE_ZOOM) });
    }
  }, [session, flow, store, sought, isReady]);
}

/** What is in view, out to the edges of tiles, so that most frames of a pan change no element. */
function areaInView({ transform: [x, y, zoom], width, height }: ReactFlowState): Box {
  const [left, top] = [Math.floor(-x / zoom / TILE - 0.5), Math.floor(-y / zoom / TILE - 0.5)];
  const [across, down] = [Math.ceil(width / zoom / TILE) + 2, Math.ceil(height / zoom / TILE) + 2];
  return { x: left * TILE, y: top * TILE, width: across * TILE, height: down * TILE };
}

/** It slides by less than a square, as one layer, so a pan does not paint it again. */
function Grid() {
  const [x, y, zoom] = useStore(({ transform }) => transform);
  const side = 4 * GRID * zoom;
  const slide = (offset: number) => `${Math.round(offset - side * Math.ceil(offset / side))}px`;
  return (
    <div
      className="graph-grid"
      style={{ backgroundSize: `${side}px ${side}px`, translate: `${slide(x)} ${slide(y)}` }}
    />
  );
}

function Flow() {
  const session = useSession();
  const flow = useReactFlow();
  const [elements] = useState(() => new Elements());
  const gestures = useMemo(() => makeGestures(session, flow), [session, flow]);
  const document = useGraph((state) => state.document);
  const diagram = useGraph((state) => state.diagram);
  const strays = useGraph((state) => state.strays);
  const scope = useGraph((state) => state.scope);
  const selection = useGraph((state) => state.selection);
  const isFar = useStore(({ transform }) => transform[2] < LEAST_DETAILED_ZOOM);
  const isOverview = isFar && diagram.shapes.size > MOST_BLOCKS;
  const area = useStore((flowState) => (isOverview ? null : areaInView(flowState)), shallow);
  useCamera();

  const places = useMemo(() => placesOf({ document, diagram, strays, scope }), [document, diagram, strays, scope]);
  const { nodes, edges } = useMemo(() => elements.within(places, selection, area), [elements, places, selection, area]);
  return (
    <ReactFlow {...SETTINGS} {...gestures} id={session.id} nodes={nodes} edges={edges}>
      {!isFar && <Grid />}
      {isOverview && <Overview />}
      {diagram.shapes.size === 0 && <p className="graph-hint">Right-click, or press Space, to add a node</p>}
    </ReactFlow>
  );
}

/** Tells a screen reader what the arrow keys have selected. */
function Announcement() {
  const text = useGraph(({ selection, views }) =>
    selection.size === 1 ? views.get([...selection].join())?.title : `${selection.size} selected`,
  );
  return (
    <span className="unseen" aria-live="polite">
      {text}
    </span>
  );
}

export function Canvas() {
  const session = useSession();
  const flow = useReactFlow();
  const element = useRef<HTMLDivElement>(null);
  const pointer = useRef<Point>(null);
  const palette = useGraph((state) => state.palette);
  const focus = () => element.current?.focus({ preventScroll: true });

  const spot: Spot = () => {
    const screen = pointer.current ?? centreOf(element.current?.getBoundingClientRect() ?? boundsOf([]));
    return { screen, at: flow.screenToFlowPosition(screen) };
  };
  const dropTarget = useDropTarget(({ member }, { clientX: x, clientY: y }) => {
    const drop = () => session.set({ palette: { screen: { x, y }, at: flow.screenToFlowPosition({ x, y }), member } });
    return member === undefined ? null : { drop };
  });
  const isControl = ({ target }: KeyboardEvent | PointerEvent) =>
    target instanceof Element && target.matches("input, select");

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.defaultPrevented) return;
    if (event.key === "Escape" && event.target !== element.current) {
      // A field first drops its text, which losing the focus would store.
      requestAnimationFrame(focus);
      return;
    }
    if (isControl(event)) return;
    const zoomBy = (factor: number) => () => void flow.zoomTo(flow.getZoom() * factor);
    const commands = [
      ...canvasCommands(session, spot),
      ...keyCommands(session, spot),
      ...["=", "+", "Shift++"].map((shortcut) => ({ label: "Zoom in", shortcut, run: zoomBy(ZOOM_STEP) })),
      { label: "Zoom out", shortcut: "-", run: zoomBy(1 / ZOOM_STEP) },
    ];
    if (runShortcut(event, commands) && !session.state.palette) focus();
  };

  return (
    <>
      <ContextMenu entries={() => canvasCommands(session, spot)}>
        <div
          {...dropTarget}
          ref={element}
          className="graph-canvas"
          role="group"
          aria-label="Graph"
          tabIndex={0}
          onKeyDown={onKeyDown}
          onPointerDownCapture={(event) => isControl(event) || focus()}
          onPointerMove={({ clientX, clientY }) => (pointer.current = { x: clientX, y: clientY })}
          onPointerLeave={() => (pointer.current = null)}
        >
          <Flow />
          <Announcement />
        </div>
      </ContextMenu>
      {palette && <Palette request={palette} onClosed={focus} />}
    </>
  );
}
