import { Box, FilePlus, MousePointerClick, Move3d, Plus } from "lucide-react";
import { useQuery } from "../api";
import { PlacementBar } from "../hierarchy/templates";
import { ClassPicker } from "../project/classes";
import { openNewScript } from "../project/NewScript";
import type { Field } from "../protocol";
import { useDropTarget } from "../state/dragging";
import { canRestructure, inspectedEntity, isHost, isLive, shownScene, shownVersion, useEditor } from "../state/editor";
import { edit } from "../state/edits";
import { Button, Callout, Empty } from "../ui/controls";
import { TextField } from "../ui/fields";
import { attempt } from "../ui/notices";
import { Pane } from "../ui/Pane";
import { Popover } from "../ui/Picker";
import { Card } from "./Card";
import { Fields, useFieldSlot } from "./Fields";
import { PartCard } from "./PartCard";
import { ScalarControl } from "./scalars";
import { Inspected, textOf, useInspected } from "./values";

function ActiveSwitch({ field }: { field: Field }) {
  return <ScalarControl slot={useFieldSlot(field)} type={{ kind: "bool", zero: false }} />;
}

function NameField({ field }: { field: Field }) {
  const { value, isReadOnly, set } = useFieldSlot(field);
  return <TextField aria-label="Name" disabled={isReadOnly} value={textOf(value)} onCommit={set} />;
}

function AddComponent({ attach }: { attach: (className: string) => void }) {
  const trigger = (
    <Button className="add-component">
      <Plus />
      Add Component
    </Button>
  );
  return (
    <Popover label="Add Component" trigger={trigger}>
      {(close) => (
        <>
          <ClassPicker
            onPick={(className) => {
              close();
              attach(className);
            }}
          />
          <Button
            className="popover-footer"
            onClick={() => {
              close();
              openNewScript();
            }}
          >
            <FilePlus />
            New Script…
          </Button>
        </>
      )}
    </Popover>
  );
}

function Sheet() {
  const { scene, id, name, fields, parts, placement, problem } = useInspected();
  const isEditable = useEditor(canRestructure);
  const others = useEditor((editor) => editor.selection.length - 1);
  const attach = (className: string) => attempt(edit("part.attach", { scene, entity: id, class: className }));
  const drop = useDropTarget(({ className }) => (className && isEditable ? { drop: () => attach(className) } : null));
  const nameField = fields.find((field) => field.name === "name");
  const activeField = fields.find((field) => field.name === "active");
  const transform = fields.filter((field) => field !== nameField && field !== activeField);
  return (
    <div className="sheet" {...drop}>
      <div className="sheet-title" title={`Id ${id}`}>
        <Box className="entity-icon" />
        {nameField ? <NameField field={nameField} /> : <b className="ellipsis">{name}</b>}
        {activeField && (
          <label>
            <ActiveSwitch field={activeField} /> Active
          </label>
        )}
      </div>
      {placement && <PlacementBar {...placement} />}
      {problem && (
        <Callout tone="warning" style={{ margin: "0 12px 10px" }}>
          It cannot be placed: {problem}
        </Callout>
      )}
      {others > 0 && (
        <p className="property-note">
          {others + 1} entities are selected.{" "}
          {isEditable ? "A field changes in all that have it." : "Fields change only this one."}
        </p>
      )}
      {transform.length > 0 && (
        <Card title="Transform" icon={Move3d}>
          <Fields fields={transform} />
        </Card>
      )}
      {parts.map((part) => (
        <PartCard key={part.key} part={part} />
      ))}
      {isEditable && <AddComponent attach={attach} />}
    </div>
  );
}

function Contents() {
  const [scene, entity] = [useEditor(shownScene), useEditor(inspectedEntity)];
  const subject = scene === undefined || entity === undefined ? null : { scene, entity };
  const { params, result, failure, settle } = useQuery("entity.inspect", subject, useEditor(shownVersion));
  const noun = useEditor(isHost) ? "instance" : "entity";
  if (!subject) return <Empty icon={MousePointerClick}>Select an {noun} to see its fields</Empty>;
  if (failure !== undefined) return <Callout tone="error">{failure}</Callout>;
  // As play starts or stops, an edit must not go to the side that was just left.
  if (params?.scene !== subject.scene) return null;
  if (!result)
    return params.entity === entity && <Empty icon={MousePointerClick}>The selected {noun} no longer exists</Empty>;
  return (
    <Inspected value={{ ...result, scene: subject.scene, settle }}>
      <Sheet key={result.id} />
    </Inspected>
  );
}

export function Inspector() {
  const live = useEditor(isLive);
  return (
    <Pane title="Inspector" tools={live && <span className="badge live">Live values</span>}>
      <Contents />
    </Pane>
  );
}
