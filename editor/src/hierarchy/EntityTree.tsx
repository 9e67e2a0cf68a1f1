import { Box, ChevronsDownUp, Plus } from "lucide-react";
import { type DragEvent, type KeyboardEvent, type MouseEvent, useId, useMemo, useState } from "react";
import { frameEntity } from "../state/camera";
import { type Cargo, dragSource, dropTarget, useDropTarget } from "../state/dragging";
import { canRestructure, isHost, select, toggleSelected, useEditor } from "../state/editor";
import { edit, editAndSelect } from "../state/edits";
import { IconButton, SearchField, ToneIcon } from "../ui/controls";
import { ContextMenu, runShortcut } from "../ui/menus";
import { attempt } from "../ui/notices";
import { ROW_HEIGHT, Tree } from "../ui/Tree";
import { createEntity, entityCommands, moveEntities, orderCommands } from "./commands";
import { useHierarchy, useHierarchyView } from "./model";
import { type EntityRow, summaryOf } from "./rows";
import { placeTemplate } from "./templates";

function NameEditor({ row, onDone }: { row: EntityRow; onDone: () => void }) {
  const finish = (name: string) => {
    useHierarchyView.setState({ renaming: undefined });
    if (name !== row.name) attempt(edit("field.set", { entity: row.id, field: "name", value: name }));
  };
  return (
    <input
      className="input"
      aria-label="New name"
      autoFocus
      spellCheck={false}
      defaultValue={row.name}
      onClick={(event) => event.stopPropagation()}
      onFocus={(event) => event.target.select()}
      onBlur={(event) => finish(event.target.value)}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing) return;
        if (event.key === "Escape") event.currentTarget.value = row.name;
        if (event.key === "Escape" || event.key === "Enter") onDone();
      }}
    />
  );
}

function dropOnRow(row: EntityRow, { entities, className, template }: Cargo, event: DragEvent) {
  if (template) return { drop: () => attempt(placeTemplate(template, row.id)) };
  if (className) {
    const attach = () => editAndSelect("part.attach", { entity: row.id, class: className }).then(() => select(row.id));
    return { drop: () => attempt(attach()) };
  }
  if (!entities) return null;
  if (entities.includes(row.id)) return { mark: "none", drop: () => undefined };
  const isAbove = event.clientY - event.currentTarget.getBoundingClientRect().top < ROW_HEIGHT / 4;
  return isAbove
    ? { mark: "before", drop: () => attempt(moveEntities(entities, row.parent, row.id)) }
    : { drop: () => attempt(moveEntities(entities, row.id)) };
}

export function EntityTree({ scene }: { scene: string }) {
  const id = useId();
  const { search, renaming } = useHierarchyView();
  const { model, rows, offset, ...hierarchy } = useHierarchy(scene);
  const selection = useEditor((editor) => editor.selection);
  const selected = useMemo(() => new Set(selection), [selection]);
  const isEditable = useEditor(canRestructure);
  const hasScenes = !useEditor(isHost);
  const [dropMark, setDropMark] = useState<{ row: string; mark: string | undefined }>();
  const topLevelDrop = useDropTarget(({ entities, template }) => {
    if (!isEditable) return null;
    if (template) return { mark: "end", drop: () => attempt(placeTemplate(template, null)) };
    return entities ? { mark: "end", drop: () => attempt(moveEntities(entities, null)) } : null;
  });

  const focusTree = () => document.getElementById(id)?.focus();
  const selectAll = { label: "Select All", shortcut: "Ctrl+A", run: () => attempt(hierarchy.selectAll()) };
  const commands = () =>
    hasScenes ? [...entityCommands(), "separator" as const, ...orderCommands(search ? [] : rows), selectAll] : [];
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (runShortcut(event, commands()) || !event.shiftKey || !step) return;
    event.preventDefault();
    attempt(hierarchy.extendTo(Math.max(0, model.cursor + step)));
  };
  const onRowClick = (row: EntityRow, event: MouseEvent) => {
    const index = offset + rows.indexOf(row);
    if (event.type === "contextmenu" && selected.has(row.id)) return;
    if (event.shiftKey) attempt(hierarchy.extendTo(index));
    else if (event.ctrlKey || event.metaKey) toggleSelected(row.id);
    else model.moveTo(index);
  };
  const rowProps = (row: EntityRow) => ({
    "aria-label": row.name,
    "aria-selected": selected.has(row.id),
    "data-inactive": row.isActive ? undefined : "",
    "data-from-template": row.isFromTemplate ? "" : undefined,
    "data-drop": dropMark?.row === row.id ? dropMark.mark : undefined,
    onClick: (event: MouseEvent) => onRowClick(row, event),
    onContextMenu: (event: MouseEvent) => onRowClick(row, event),
    ...(row.id !== renaming && dragSource(() => ({ entities: selected.has(row.id) ? selection : [row.id] }))),
    ...dropTarget(
      (cargo, event) => (isEditable ? dropOnRow(row, cargo, event) : null),
      (mark) => setDropMark((old) => (old?.row === row.id && old.mark === mark ? old : { row: row.id, mark })),
    ),
  });
  const renderRow = (row: EntityRow) => (
    <>
      <Box className="entity-icon" />
      {row.id === renaming ? (
        <NameEditor row={row} onDone={focusTree} />
      ) : (
        <>
          <span className="ellipsis">{row.name}</span>
          <span className="row-detail">{summaryOf(row)}</span>
        </>
      )}
      {row.hasProblem && <ToneIcon tone="warning" />}
    </>
  );

  const tree = (
    <Tree
      id={id}
      label="Entities"
      aria-multiselectable
      model={{ ...model, open: (row) => isEditable && attempt(frameEntity(scene, row.id)) }}
      scrollTo={hierarchy.scrollTo}
      onRange={hierarchy.onRange}
      renderRow={renderRow}
      rowProps={rowProps}
      onKeyDown={onKeyDown}
      data-empty={
        hierarchy.isLoaded && model.count === 0 ? (search ? "Nothing matches" : "Nothing here yet") : undefined
      }
      {...topLevelDrop}
    />
  );
  return (
    <>
      <div className="toolbar">
        {hasScenes && (
          <IconButton
            icon={Plus}
            label="New Entity"
            disabled={!isEditable}
            onClick={() => attempt(createEntity(null))}
          />
        )}
        <SearchField
          label="Search by name or class"
          value={search}
          onChange={(search) => useHierarchyView.setState({ search })}
          onKeyDown={(event) => {
            if (event.key !== "ArrowDown" && event.key !== "Enter") return;
            focusTree();
            model.moveTo(0);
          }}
        />
        {hasScenes && <IconButton icon={ChevronsDownUp} label="Collapse All" onClick={hierarchy.collapseAll} />}
      </div>
      {hasScenes ? <ContextMenu entries={commands}>{tree}</ContextMenu> : tree}
    </>
  );
}
