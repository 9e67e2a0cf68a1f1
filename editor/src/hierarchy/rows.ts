import { useCallback, useState } from "react";
import { call, useQuery } from "../api";
import type { Row, RowQuery } from "../protocol";
import { shownVersion, useEditor } from "../state/editor";
import type { TreeRow } from "../ui/Tree";

export type EntityRow = Row & TreeRow;
export type Listing = Omit<RowQuery, "offset" | "count">;

const BLOCK = 32;
const MOST_ROWS = 1000;

/** Holds the rows around those in view. */
export function useEntityRows(listing: Listing) {
  const [span, setSpan] = useState({ offset: 0, count: 3 * BLOCK });
  const onRange = useCallback((first: number, last: number) => {
    const offset = Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
    const count = (Math.ceil(last / BLOCK) + 1) * BLOCK - offset;
    setSpan((old) => (old.offset === offset && old.count === count ? old : { offset, count }));
  }, []);
  const { params, result } = useQuery("hierarchy.rows", { ...listing, ...span }, useEditor(shownVersion));

  const offset = params?.offset ?? 0;
  const isFlat = Boolean(params?.search) || params?.accepts !== undefined;
  const expanded = new Set(params?.expanded);
  const rows = (result?.rows ?? []).map((row): EntityRow => ({
    ...row,
    key: row.id,
    depth: isFlat ? 0 : row.depth,
    expanded: isFlat || row.childCount === 0 ? undefined : expanded.has(row.id),
  }));
  const rowAt = (index: number) => rows[index - offset];
  return { isLoaded: result !== undefined, count: result?.total ?? 0, offset, rows, rowAt, onRange };
}

export async function fetchRows(listing: Listing, first: number, last: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (let offset = first; offset <= last; offset += MOST_ROWS) {
    const count = Math.min(MOST_ROWS, last + 1 - offset);
    rows.push(...(await call("hierarchy.rows", { ...listing, offset, count })).rows);
  }
  return rows;
}

/** Its classes, without their namespaces. */
export function summaryOf({ name, parts }: Row): string {
  const summary = parts.map((part) => part.replace(/.*::/, "")).join(", ");
  return summary === name ? "" : summary;
}
