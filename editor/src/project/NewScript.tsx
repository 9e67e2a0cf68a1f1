import { useId, useState } from "react";
import { call } from "../api";
import { canRestructure, inspectedEntity, loadSession, shownScene, useEditor } from "../state/editor";
import { editOf, inTurn } from "../state/edits";
import { openFile } from "../state/files";
import { Button, FormField } from "../ui/controls";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { notify } from "../ui/notices";
import { useSubmission } from "../ui/useSubmission";
import { languageName } from "./classes";
import { ParentChooser } from "./ParentChooser";

function foldersOfScripts(files: string[]): string[] {
  return [...new Set(files.flatMap((file) => /^scripts\/(.+)\//.exec(file)?.[1] ?? []))];
}

function NewScript({ startFolder }: { startFolder: string }) {
  const editor = useEditor();
  const languages = editor.session?.languages ?? [];
  const [draft, setDraft] = useState({
    name: "",
    language: languages[0] ?? "",
    folder: startFolder,
    parent: "Behaviour",
  });
  const { isBusy, submit, alert } = useSubmission();
  const foldersId = useId();
  const [scene, entity] = [shownScene(editor), inspectedEntity(editor)];
  const target = canRestructure(editor) && scene !== undefined && entity !== undefined ? { scene, entity } : null;

  const create = (onto: typeof target) =>
    submit(async () => {
      const { files } = await inTurn(() => {
        const attach = onto ? { ...editOf(onto.scene), entity: onto.entity } : undefined;
        return call("class.create", { ...draft, attach });
      });
      await loadSession();
      closeDialog();
      notify("success", `Created ${files.join(" and ")}`);
      if (!onto && files[0] !== undefined) openFile(files[0]);
    });
  const bind = (key: keyof typeof draft) => ({
    className: "input",
    value: draft[key],
    onChange: (event: { target: { value: string } }) => setDraft({ ...draft, [key]: event.target.value }),
  });
  const disabled = draft.name === "";
  const buttons = (
    <>
      <span className="spacer muted ellipsis">
        {isBusy ? "Compiling…" : `${draft.name || "The new class"} extends ${draft.parent}`}
      </span>
      <Button onClick={closeDialog}>Cancel</Button>
      {target && (
        <Button disabled={disabled} onClick={() => create(null)}>
          Create
        </Button>
      )}
      <Button type="submit" primary disabled={disabled}>
        {target ? "Create and Attach" : "Create"}
      </Button>
    </>
  );
  return (
    <Dialog title="New Script" width={760} buttons={buttons} onSubmit={() => create(target)}>
      <div className="form-row">
        <FormField label="Name">
          <input {...bind("name")} spellCheck={false} placeholder="Enemy" />
        </FormField>
        <FormField label="Language">
          <select {...bind("language")}>
            {languages.map((language) => (
              <option key={language} value={language}>
                {languageName(language)}
              </option>
            ))}
          </select>
        </FormField>
        <FormField label="Folder in scripts/">
          <input {...bind("folder")} spellCheck={false} placeholder="Enemies/Bosses" list={foldersId} />
        </FormField>
        <datalist id={foldersId}>
          {foldersOfScripts(editor.files).map((folder) => (
            <option key={folder} value={folder} />
          ))}
        </datalist>
      </div>
      <ParentChooser
        language={draft.language}
        parent={draft.parent}
        onChange={(parent) => setDraft({ ...draft, parent })}
      />
      {alert}
    </Dialog>
  );
}

/** `folder` is within scripts/. */
export function openNewScript(folder = ""): void {
  openDialog(<NewScript startFolder={folder} />);
}
