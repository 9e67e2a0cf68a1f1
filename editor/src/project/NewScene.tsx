import { useState } from "react";
import { call } from "../api";
import { loadSession, openScene } from "../state/editor";
import { Button, FormField } from "../ui/controls";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { useSubmission } from "../ui/useSubmission";

function NewScene({ isTemplate }: { isTemplate?: boolean }) {
  const [name, setName] = useState("");
  const { submit, alert } = useSubmission();
  const create = async () => {
    const { scene } = await call("scene.create", { name, template: isTemplate ? "" : undefined });
    await loadSession();
    openScene(scene);
    closeDialog();
  };
  const buttons = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button type="submit" primary disabled={name === ""}>
        Create
      </Button>
    </>
  );
  return (
    <Dialog title={isTemplate ? "New Template" : "New Scene"} buttons={buttons} onSubmit={() => submit(create)}>
      <FormField label="Name">
        <input
          className="input"
          placeholder={isTemplate ? "door" : "level2"}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </FormField>
      {alert}
    </Dialog>
  );
}

export function openNewScene(): void {
  openDialog(<NewScene />);
}

export function openNewTemplate(): void {
  openDialog(<NewScene isTemplate />);
}
