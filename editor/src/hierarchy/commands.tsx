import {
  ArrowDown,
  ArrowUp,
  Boxes,
  Copy,
  CornerDownRight,
  Focus,
  FolderTree,
  Pencil,
  Plus,
  Trash2,
} from "lucide-react";
import type { EntityId, Row } from "../protocol";
import { frameEntity } from "../state/camera";
import { canRestructure, inspectedEntity, isLive, select, shownScene, useEditor } from "../state/editor";
import { deleteEntities, edit, editAndSelect } from "../state/edits";
import { Button } from "../ui/controls";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import type { Command } from "../ui/menus";
import { attempt } from "../ui/notices";
import { EntityPicker } from "./EntityPicker";
import { isLocked, useHierarchyView } from "./model";
import { placeableTemplates, PlaceTemplate } from "./templates";

function startRenaming(entity: EntityId): void {
  select(entity);
  useHierarchyView.setState({ renaming: entity });
}

export async function createEntity(parent: EntityId | null): Promise<void> {
  const [entity] = await editAndSelect("entity.create", { name: "Entity", parent });
  useHierarchyView.setState({ renaming: entity, search: "" });
}

export async function moveEntities(entities: EntityId[], parent: EntityId | null, before?: EntityId): Promise<void> {
  await edit("entity.move", { entities, parent, before });
  useEditor.setState({ selection: [...entities] });
}

function ReparentDialog({ scene, entities }: { scene: string; entities: EntityId[] }) {
  const move = (parent: EntityId | null) => {
    closeDialog();
    attempt(moveEntities(entities, parent));
  };
  return (
    <Dialog title="Choose a parent" buttons={<Button onClick={() => move(null)}>No Parent</Button>}>
      <div className="picker-frame">
        <EntityPicker scene={scene} accepts="Entity" onPick={move} />
      </div>
    </Dialog>
  );
}

/** For the selection. Their shortcuts work in the Hierarchy and the viewport. */
export function entityCommands(): (Command | "separator")[] {
  const editor = useEditor.getState();
  const { selection: entities } = editor;
  const [scene = "", entity] = [shownScene(editor), inspectedEntity(editor)];
  const disabled = !canRestructure(editor) || entity === undefined;
  return [
    {
      label: "New Entity",
      icon: Plus,
      shortcut: "N",
      disabled: !canRestructure(editor),
      run: () => attempt(createEntity(null)),
    },
    {
      label: "New Child",
      icon: CornerDownRight,
      shortcut: "Shift+N",
      disabled,
      run: () => attempt(createEntity(entity ?? null)),
    },
    {
      label: "Place Template…",
      icon: Boxes,
      disabled: !canRestructure(editor) || placeableTemplates().length === 0,
      run: () => openDialog(<PlaceTemplate />),
    },
    "separator",
    {
      label: "Rename",
      icon: Pencil,
      shortcut: "F2",
      disabled: disabled || isLocked(entities.slice(-1), "rename"),
      run: () => entity && startRenaming(entity),
    },
    {
      label: "Duplicate",
      icon: Copy,
      shortcut: "Ctrl+D",
      disabled: disabled || isLocked(entities, "duplicate"),
      run: () => attempt(editAndSelect("entity.duplicate", { entities })),
    },
    {
      label: "Reparent…",
      icon: FolderTree,
      shortcut: "M",
      disabled: disabled || isLocked(entities, "move"),
      run: () => openDialog(<ReparentDialog scene={scene} entities={entities} />),
    },
    {
      label: "Frame in Viewport",
      icon: Focus,
      shortcut: "F",
      disabled: isLive(editor) || entity === undefined,
      run: () => attempt(frameEntity(scene, entity)),
    },
    "separator",
    {
      label: "Delete",
      icon: Trash2,
      shortcut: "Delete",
      disabled: disabled || isLocked(entities, "delete"),
      run: () => attempt(deleteEntities(entities)),
    },
  ];
}

/** Moves the selected entity past a sibling that is among `rows`. */
export function orderCommands(rows: Row[]): Command[] {
  const editor = useEditor.getState();
  const row = rows.find(({ id }) => id === inspectedEntity(editor));
  const siblings = rows.filter(({ parent }) => parent === row?.parent);
  const index = row ? siblings.indexOf(row) : -1;
  const swap = (earlier: Row | undefined, later: Row | undefined) => ({
    disabled: !canRestructure(editor) || !earlier || !later || isLocked([later.id], "move"),
    run: () =>
      later && attempt(edit("entity.move", { entities: [later.id], parent: later.parent, before: earlier?.id })),
  });
  return [
    { label: "Move Up", icon: ArrowUp, shortcut: "Ctrl+ArrowUp", ...swap(siblings[index - 1], row) },
    { label: "Move Down", icon: ArrowDown, shortcut: "Ctrl+ArrowDown", ...swap(row, siblings[index + 1]) },
  ];
}
