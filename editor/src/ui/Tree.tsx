import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight } from "lucide-react";
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useImperativeHandle,
  useRef,
} from "react";

export const ROW_HEIGHT = 24;
const INDENT = 14;
const DEEPEST_INDENT = 12;
const PAGE_ROWS = 15;

export interface TreeRow {
  key: string;
  depth: number;
  /** Undefined for a row that has no children. */
  expanded?: boolean;
  disabled?: boolean;
}

/** The visible rows of a tree, in order. */
export interface TreeModel<Row extends TreeRow> {
  count: number;
  /** Undefined while the row is being fetched. */
  rowAt: (index: number) => Row | undefined;
  /** The selected row, or -1. */
  cursor: number;
  moveTo: (index: number) => void;
  toggle?: (row: Row) => void;
  /** Enter, or a double click. */
  open?: (row: Row) => void;
}

function findParent<Row extends TreeRow>({ cursor, rowAt }: TreeModel<Row>, depth: number): number {
  for (let index = cursor - 1; index >= 0; index--) {
    const row = rowAt(index);
    if (!row) break;
    if (row.depth < depth) return index;
  }
  return cursor;
}

/** The keys of the ARIA tree pattern. A search field can pass its own on. */
export function handleTreeKey<Row extends TreeRow>(event: KeyboardEvent, model: TreeModel<Row>): void {
  const { count, cursor, toggle } = model;
  const row = cursor < 0 ? undefined : model.rowAt(cursor);
  const move = (index: number) => {
    if (count > 0) model.moveTo(Math.max(0, Math.min(count - 1, index)));
  };
  const actions: Record<string, (() => void) | undefined> = {
    ArrowDown: () => move(cursor + 1),
    ArrowUp: () => move(cursor - 1),
    PageDown: () => move(cursor + PAGE_ROWS),
    PageUp: () => move(cursor - PAGE_ROWS),
    Home: () => move(0),
    End: () => move(count - 1),
    ArrowRight: row && (() => (row.expanded === false ? toggle?.(row) : move(cursor + Number(row.expanded ?? 0)))),
    ArrowLeft: row && (() => (row.expanded && toggle ? toggle(row) : move(findParent(model, row.depth)))),
    Enter: row && model.open && (() => model.open?.(row)),
  };
  const action = actions[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

interface TreeProps<Row extends TreeRow> extends Omit<ComponentProps<"div">, "children"> {
  label: string;
  model: TreeModel<Row>;
  renderRow: (row: Row) => ReactNode;
  rowProps?: (row: Row) => ComponentProps<"div">;
  /** Tells which rows are in view, for a model that fetches them. */
  onRange?: (first: number, last: number) => void;
  /** The row to bring into view, whenever this is a new object. By default the view follows the cursor. */
  scrollTo?: { index: number };
  /** A list, whose rows have no children. */
  flat?: boolean;
}

/** Only the rows in view exist, so it costs the same for any number of them. */
export function Tree<Row extends TreeRow>(props: TreeProps<Row>) {
  const { label, model, renderRow, rowProps, onRange, scrollTo, flat, ref, ...rest } = props;
  const ownId = useId();
  const id = rest.id ?? ownId;
  const scroller = useRef<HTMLDivElement>(null);
  useImperativeHandle(ref, () => scroller.current as HTMLDivElement, []);
  const { count, cursor } = model;
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });
  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const last = items.at(-1)?.index ?? 0;
  useEffect(() => onRange?.(first, last), [onRange, first, last]);
  const target = scrollTo ?? cursor;
  const reached = useRef<typeof target>(null);
  useEffect(() => {
    // The row may come into being only with the next rows that are fetched.
    const index = typeof target === "number" ? target : target.index;
    if (reached.current === target || index >= count) return;
    reached.current = target;
    if (index >= 0) virtualizer.scrollToIndex(index);
  }, [virtualizer, target, count]);

  const renderItem = (index: number, row: Row) => (
    <div
      key={row.key}
      id={`${id}-${index}`}
      role={flat ? "option" : "treeitem"}
      className="tree-row"
      aria-level={flat ? undefined : row.depth + 1}
      aria-expanded={row.expanded}
      aria-selected={index === cursor}
      aria-disabled={row.disabled}
      style={{ top: index * ROW_HEIGHT, paddingLeft: flat ? 6 : Math.min(row.depth, DEEPEST_INDENT) * INDENT }}
      onClick={() => model.moveTo(index)}
      onContextMenu={() => model.moveTo(index)}
      onDoubleClick={() => model.open?.(row)}
      {...rowProps?.(row)}
    >
      {!flat && <Twisty onToggle={row.expanded === undefined ? undefined : model.toggle?.bind(null, row)} />}
      {renderRow(row)}
    </div>
  );

  return (
    <div
      {...rest}
      ref={scroller}
      id={id}
      role={flat ? "listbox" : "tree"}
      className="tree"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={cursor >= first && cursor <= last ? `${id}-${cursor}` : undefined}
      onKeyDown={(event) => {
        if (event.target !== event.currentTarget) return;
        rest.onKeyDown?.(event);
        if (!event.defaultPrevented) handleTreeKey(event, model);
      }}
    >
      <div role="none" style={{ height: count * ROW_HEIGHT + ROW_HEIGHT / 2 }}>
        {items.map(({ index }) => {
          const row = model.rowAt(index);
          return row && renderItem(index, row);
        })}
      </div>
    </div>
  );
}

function Twisty({ onToggle }: { onToggle: (() => void) | undefined }) {
  if (!onToggle) return <span className="twisty" />;
  return (
    <span
      className="twisty"
      onClick={(event) => {
        event.stopPropagation();
        onToggle();
      }}
      onDoubleClick={(event) => event.stopPropagation()}
    >
      <ChevronRight />
    </span>
  );
}
