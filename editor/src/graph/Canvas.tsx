import {
  Background,
  BackgroundVariant,
  getViewportForBounds,
  ReactFlow,
  type ReactFlowProps,
  SelectionMode,
  useReactFlow,
  useStore,
  useStoreApi,
} from "@xyflow/react";
import { type KeyboardEvent, type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { ContextMenu, runShortcut } from "../ui/menus";
import { canvasCommands, keyCommands, type Spot } from "./commands";
import { CommentFrame } from "./CommentFrame";
import { Elements, type FlowNode } from "./elements";
import { makeGestures } from "./gestures";
import { boundsOf, centreOf, encloses, type Point } from "./model";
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
/** A graph with more nodes is an overview from far out. */
const MOST_BLOCKS = 150;
const MIDDLE_AND_RIGHT_BUTTONS = [1, 2];

const SETTINGS: ReactFlowProps<FlowNode, WireEdge> = {
  nodeTypes: { card: NodeCard, frame: CommentFrame },
  edgeTypes: { wire: WireLine },
  connectionLineComponent: LooseWire,
  colorMode: "dark",
  minZoom: LEAST_ZOOM,
  onlyRenderVisibleElements: true,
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
  const isReady = useStore(({ panZoom, width, domNode }) => panZoom !== null && width > 0 && !!domNode?.offsetWidth);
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
  useCamera();

  const nodes = useMemo(
    () => elements.nodes({ document, diagram, strays, scope }, selection, isOverview),
    [elements, document, diagram, strays, scope, selection, isOverview],
  );
  const edges = useMemo(
    () => elements.edges(isOverview ? [] : diagram.wires, selection),
    [elements, diagram, selection, isOverview],
  );
  return (
    <ReactFlow {...SETTINGS} {...gestures} id={session.id} nodes={nodes} edges={edges}>
      {!isFar && <Background variant={BackgroundVariant.Lines} gap={4 * GRID} color="#ffffff0a" />}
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
