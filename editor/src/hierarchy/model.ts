import { useEffect, useEffectEvent, useRef, useState } from "react";
import { create } from "zustand";
import { call } from "../api";
import type { EntityId, Lock, Row } from "../protocol";
import { inspectedEntity, useEditor } from "../state/editor";
import { attempt } from "../ui/notices";
import type { TreeModel } from "../ui/Tree";
import { type EntityRow, fetchRows, useEntityRows } from "./rows";

interface HierarchyView {
  search: string;
  expanded: EntityId[];
  /** The entity whose row is a text field. */
  renaming?: EntityId;
}

/** It outlasts the panel, which makes way for a wide document. */
export const useHierarchyView = create<HierarchyView>(() => ({ search: "", expanded: [] }));

/** Those that the Hierarchy holds. It reveals the selection, so they have that. */
let heldRows: Row[] = [];

/** Whether the server would refuse it for all of these. */
export function isLocked(entities: EntityId[], lock: Lock): boolean {
  return entities.every((entity) => heldRows.find(({ id }) => id === entity)?.locks?.includes(lock));
}

function setExpanded(change: (old: EntityId[]) => EntityId[]): void {
  useHierarchyView.setState(({ expanded }) => ({ expanded: change(expanded) }));
}

useEditor.subscribe(({ scene }, previous) => {
  if (scene !== previous.scene) useHierarchyView.setState(useHierarchyView.getInitialState(), true);
});

/** The Hierarchy's rows, with the selection as their cursor. */
export function useHierarchy(scene: string) {
  const { search, expanded } = useHierarchyView();
  const listing = { scene, expanded, search: search || undefined };
  const { rows, offset, rowAt, count, ...loading } = useEntityRows(listing);
  useEffect(() => {
    heldRows = rows;
  });
  const current = useEditor(inspectedEntity);
  const selection = useEditor((editor) => editor.selection);

  /** Where the selected row was last seen. It may since have been scrolled out of the rows that are held. */
  const [place, setPlace] = useState<{ id?: EntityId; index: number }>({ index: -1 });
  const held = rows.findIndex((row) => row.id === current);
  const cursor = held >= 0 ? offset + held : place.id === current && !rowAt(place.index) ? place.index : -1;

  const reveal = async (id: EntityId) => {
    const { revealed } = await call("hierarchy.rows", { ...listing, offset: 0, count: 0, reveal: id });
    if (!revealed || id !== inspectedEntity(useEditor.getState())) return;
    setExpanded((old) => [...new Set([...old, ...revealed.ancestors])]);
    setPlace({ id, index: revealed.index });
  };
  // Something selected elsewhere is shown here, and so is the selection when a search ends.
  const selectedHere = useRef<EntityId[]>(null);
  const showSelection = useEffectEvent((isNewSearch: boolean) => {
    if (search && isNewSearch) setPlace({ index: 0 });
    else if (!search && current !== undefined) reveal(current).catch(() => undefined);
  });
  useEffect(() => showSelection(true), [search]);
  useEffect(() => {
    if (selection !== selectedHere.current) showSelection(false);
  }, [selection]);

  const selectHere = (ids: EntityId[], index: number) => {
    selectedHere.current = ids;
    useEditor.setState({ selection: ids });
    setPlace({ id: ids.at(-1), index });
  };
  const moveTo = async (index: number) => {
    const row = rowAt(index) ?? (await fetchRows(listing, index, index))[0];
    if (row) selectHere([row.id], index);
  };
  const extendTo = async (index: number) => {
    const from = cursor < 0 ? index : cursor;
    const ids = (await fetchRows(listing, Math.min(from, index), Math.max(from, index))).map((row) => row.id);
    const added = new Set(index < from ? ids.reverse() : ids);
    if (added.size > 0) selectHere([...selection.filter((id) => !added.has(id)), ...added], index);
  };
  const selectAll = async () => {
    const ids = (await fetchRows(listing, 0, count - 1)).map((row) => row.id);
    selectHere([...ids.filter((id) => id !== current), ...ids.filter((id) => id === current)], cursor);
  };

  const model: TreeModel<EntityRow> = {
    count,
    rowAt,
    cursor,
    moveTo: (index) => attempt(moveTo(index)),
    toggle: ({ id }) => setExpanded((old) => (old.includes(id) ? old.filter((other) => other !== id) : [...old, id])),
  };
  return {
    ...loading,
    model,
    rows,
    offset,
    scrollTo: place,
    extendTo,
    selectAll,
    collapseAll: () => setExpanded(() => []),
  };
}
