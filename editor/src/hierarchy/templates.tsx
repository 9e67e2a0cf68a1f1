/** Placing templates in a scene, and telling which one an entity comes from. */
import { Boxes } from "lucide-react";
import { useState } from "react";
import type { EntityId, Placement } from "../protocol";
import { openScene, useEditor } from "../state/editor";
import { editAndSelect } from "../state/edits";
import { baseName, templateName } from "../state/files";
import { Button, FormField } from "../ui/controls";
import { closeDialog, Dialog } from "../ui/Dialog";
import { useSubmission } from "../ui/useSubmission";

/** All but the one that is being edited, which cannot place itself. */
export function placeableTemplates(): string[] {
  const { session, scene } = useEditor.getState();
  return (session?.scenes ?? []).flatMap((path) => (path === scene ? [] : (templateName(path) ?? [])));
}

export function placeTemplate(template: string, parent: EntityId | null): Promise<EntityId[]> {
  const name = baseName(template).replace(/^./, (first) => first.toUpperCase());
  return editAndSelect("entity.create", { name, parent, template });
}

export function PlaceTemplate() {
  const templates = placeableTemplates();
  const [template, setTemplate] = useState(templates[0] ?? "");
  const { submit, alert } = useSubmission();
  const buttons = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button type="submit" primary>
        Place
      </Button>
    </>
  );
  const place = () => placeTemplate(template, null).then(closeDialog);
  return (
    <Dialog title="Place Template" buttons={buttons} onSubmit={() => submit(place)}>
      <FormField label="Template">
        <select className="input" value={template} onChange={(event) => setTemplate(event.target.value)}>
          {templates.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </FormField>
      {alert}
    </Dialog>
  );
}

export function PlacementBar({ template, isPart }: Placement) {
  const path = useEditor(({ session }) => session?.scenes.find((scene) => templateName(scene) === template));
  return (
    <div className="placement">
      <Boxes />
      <span className="ellipsis">
        {isPart ? "Part of" : "Instance of"} <b>{template}</b>
      </span>
      <Button small disabled={path === undefined} onClick={() => path && openScene(path)}>
        Edit Template
      </Button>
    </div>
  );
}
