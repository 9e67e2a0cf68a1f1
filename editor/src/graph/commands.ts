// What the canvas's keys and its menu do.
import { parseJson, writeJson } from "../json";
import type { Command } from "../ui/menus";
import { toggleBreakpoints } from "./debugger";
import * as edits from "./edits";
import { centreOf, type Point } from "./model";
import { boxOf, itemsOf, selectedItems, type Session } from "./session";
import { GRID, isExecution } from "./shapes";

/** The browser's storage carries it between tabs, and needs no permission as the system's clipboard does. */
const CLIPBOARD = "graph-clipboard";
const DUPLICATE_OFFSET = 4 * GRID;

/** Where new things go: under the pointer, or else in the middle of the view. */
export type Spot = () => { at: Point; screen: Point };

function copy(session: Session): void {
  localStorage.setItem(CLIPBOARD, writeJson(edits.clip(session.state)));
}

function paste(session: Session, at: Point): void {
  const text = localStorage.getItem(CLIPBOARD);
  if (text !== null) edits.paste(session, "Paste", parseJson(text) as edits.Clipping, at);
}

function duplicate(session: Session): void {
  const clipping = edits.clip(session.state);
  const { x, y } = clipping.corner;
  edits.paste(session, "Duplicate", clipping, { x: x + DUPLICATE_OFFSET, y: y + DUPLICATE_OFFSET });
}

export function frameSelection(session: Session): void {
  const selected = selectedItems(session.state);
  session.set({ sought: { ids: selected.length > 0 ? selected : itemsOf(session.state), fits: true } });
}

export function canvasCommands(session: Session, spot: Spot): (Command | "separator")[] {
  const { state } = session;
  const items = selectedItems(state);
  const disabled = items.length === 0;
  const stoppable = items.filter((id) => {
    const view = state.diagram.shapes.get(id)?.view;
    return view && [...view.inputs, ...view.outputs].some(isExecution);
  });
  const cut = () => {
    copy(session);
    edits.deleteSelection(session);
  };
  const isEmpty = state.selection.size === 0;
  return [
    { label: "Add node…", shortcut: "Space", run: () => session.set({ palette: spot() }) },
    { label: "Add comment", shortcut: "C", run: () => edits.addComment(session, spot().at) },
    { label: "Find node…", shortcut: "Ctrl+F", run: () => session.set({ palette: { ...spot(), finds: true } }) },
    "separator",
    { label: "Cut", shortcut: "Ctrl+X", disabled, run: cut },
    { label: "Copy", shortcut: "Ctrl+C", disabled, run: () => copy(session) },
    { label: "Paste", shortcut: "Ctrl+V", run: () => paste(session, spot().at) },
    { label: "Duplicate", shortcut: "Ctrl+D", disabled, run: () => duplicate(session) },
    { label: "Delete", shortcut: "Delete", disabled: isEmpty, run: () => edits.deleteSelection(session) },
    { label: "Break links", shortcut: "B", disabled: isEmpty, run: () => edits.unlinkSelection(session) },
    "separator",
    { label: "Select all", shortcut: "Ctrl+A", run: () => session.select(itemsOf(state)) },
    { label: "Arrange", shortcut: "L", run: () => edits.arrangeNodes(session) },
    { label: "Zoom to fit", shortcut: "F", run: () => frameSelection(session) },
    "separator",
    {
      label: "Toggle breakpoint",
      shortcut: "F9",
      disabled: stoppable.length === 0,
      run: () => toggleBreakpoints(session.path, stoppable),
    },
  ];
}

/** Selects the nearest item in a direction, or with nothing selected, the nearest to a point. */
function walk(session: Session, direction: Point, start: Point, adds: boolean): void {
  const { state } = session;
  const items = itemsOf(state);
  const current = [...state.selection].findLast((id) => items.includes(id));
  const origin = current === undefined ? start : centreOf(boxOf(state, current));
  let best = { id: "", cost: Infinity };
  for (const id of items) {
    const centre = centreOf(boxOf(state, id));
    const [x, y] = [centre.x - origin.x, centre.y - origin.y];
    const [along, aside] = [x * direction.x + y * direction.y, Math.abs(x * direction.y - y * direction.x)];
    const cost = current === undefined ? Math.hypot(x, y) : along > 0 ? along + 3 * aside : Infinity;
    if (cost < best.cost) best = { id, cost };
  }
  if (best.cost === Infinity) return;
  session.select(adds ? [...[...state.selection].filter((id) => id !== best.id), best.id] : [best.id]);
  session.set({ sought: { ids: [best.id], fits: false } });
}

const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Those that only have a key. */
export function keyCommands(session: Session, spot: Spot): Command[] {
  const nudge = ({ x, y }: Point) => {
    const ids = selectedItems(session.state);
    edits.moveItems(session, edits.withContents(session.state, ids), { x: x * GRID, y: y * GRID }, ids.join());
  };
  return [
    { label: "Select nothing", shortcut: "Escape", run: () => session.select([]) },
    ...Object.entries(DIRECTIONS).flatMap(([key, direction]) => [
      { label: "Select", shortcut: key, run: () => walk(session, direction, spot().at, false) },
      { label: "Also select", shortcut: `Shift+${key}`, run: () => walk(session, direction, spot().at, true) },
      { label: "Move", shortcut: `Ctrl+${key}`, run: () => nudge(direction) },
    ]),
  ];
}
