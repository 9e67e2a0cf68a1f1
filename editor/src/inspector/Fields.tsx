import { Lock, RotateCcw } from "lucide-react";
import { type EntityId, type Field, LIVE } from "../protocol";
import { canRestructure, useEditor } from "../state/editor";
import { edit } from "../state/edits";
import { IconButton } from "../ui/controls";
import { usePending } from "../ui/fields";
import { attempt } from "../ui/notices";
import { Property } from "./Property";
import { Sections } from "./Sections";
import { labelOf, type Slot, textOf, useInspected, withValueAt } from "./values";

/** The rest of the selection follows each change, but that of a name. */
function followersOf(entity: EntityId, field: Field, part?: string): EntityId[] {
  const editor = useEditor.getState();
  const isShared = canRestructure(editor) && (part !== undefined || field.name !== "name");
  return isShared && editor.selection.includes(entity) ? editor.selection.filter((id) => id !== entity) : [];
}

/** A change shows at once, and stays until the server has said what became of it. */
export function useFieldSlot(field: Field, part?: string): Slot {
  const { scene, id: entity, settle } = useInspected();
  const [value, hold] = usePending(field.value);
  return {
    ...field,
    label: labelOf(field.name),
    value,
    set: (next, { gesture, path = [] } = {}) => {
      const change = {
        scene,
        entity,
        others: followersOf(entity, field, part),
        part,
        field: field.name,
        value: next,
        gesture,
      };
      const stored = edit("field.set", path.length > 0 ? { ...change, path } : change);
      hold(withValueAt(value, path, next), stored.then(settle));
    },
  };
}

function FieldRows({ field, part }: { field: Field; part?: string }) {
  const { scene, id: entity } = useInspected();
  const slot = useFieldSlot(field, part);
  const reset = field.isOverridden && !field.isReadOnly && (
    <IconButton
      icon={RotateCcw}
      className="reset"
      label={`Reset ${slot.label} to Inherited`}
      title={field.inherited === undefined ? "Reset to Inherited" : `Reset to Inherited: ${textOf(field.inherited)}`}
      onClick={(event) => {
        // This button is about to go, and the keyboard would lose its place.
        event.currentTarget.parentElement?.querySelector<HTMLElement>("input, select, textarea, button")?.focus();
        const address = { scene, entity, others: followersOf(entity, field, part), part, field: field.name };
        if (scene === LIVE) slot.set(field.inherited ?? null);
        else attempt(edit("field.reset", address));
      }}
    />
  );
  const lock = field.isReadOnly && <Lock className="lock" role="img" aria-label={field.note ?? "Read-only"} />;
  const tooltip = [field.tooltip, field.note, `${field.type} ${field.name}`].filter(Boolean).join("\n");
  return (
    <>
      <Property
        slot={slot}
        title={slot.label}
        tooltip={tooltip}
        isOverridden={field.isOverridden}
        action={lock || reset}
      />
      {field.note !== undefined && !field.isReadOnly && <p className="property-note">{field.note}</p>}
    </>
  );
}

export function Fields({ fields, part }: { fields: Field[]; part?: string }) {
  return <Sections members={fields}>{(field) => <FieldRows field={field} part={part} />}</Sections>;
}
