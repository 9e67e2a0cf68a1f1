import { useState } from "react";
import { call } from "../api";
import { useDocuments } from "../state/documents";
import { dirtyScenes, useEditor } from "../state/editor";
import { saveAll } from "../state/edits";
import { type ExportProgress, useOutput } from "../state/output";
import { Button, Callout } from "../ui/controls";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { useSubmission } from "../ui/useSubmission";

const TARGET_NOTES: Record<string, string | undefined> = {
  host: "A desktop program, built with make",
  mips1: "A static Linux program for 32-bit MIPS",
  psx: "An executable for the PlayStation",
  wasm: "A web page with WebAssembly",
};

const STARTING: ExportProgress = { type: "export", status: "running", done: 0, total: 0, text: "Starting…" };

function Progress({ progress }: { progress: ExportProgress }) {
  const { status, done, total, text, folder } = progress;
  if (status === "running") {
    return (
      <div className="form-field">
        <span className="ellipsis">{text}</span>
        <progress aria-label="Export" value={total > 0 ? done : undefined} max={total} style={{ width: "100%" }} />
      </div>
    );
  }
  return (
    <Callout tone={status === "done" ? "success" : "error"} role="status">
      {status === "done" && folder !== undefined ? `Exported to ${folder}` : text}
    </Callout>
  );
}

function Export() {
  const targets = useEditor((editor) => editor.session?.targets) ?? [];
  const [target, setTarget] = useState(targets[0] ?? "");
  const progress = useOutput((output) => output.exporting);
  const hasDirtyScene = useEditor((editor) => dirtyScenes(editor).length > 0);
  const hasDirtyDocument = useDocuments(({ commands }) => Object.values(commands).some((tab) => tab?.dirty));
  const { isBusy, submit, alert } = useSubmission();
  const shown = progress ?? (isBusy ? STARTING : null);
  const isRunning = shown?.status === "running";
  const start = async () => {
    useOutput.setState({ exporting: null });
    await saveAll();
    if (dirtyScenes(useEditor.getState()).length === 0) await call("export.start", { target });
  };
  const buttons = (
    <>
      <Button onClick={closeDialog}>Close</Button>
      <Button type="submit" primary aria-disabled={isRunning}>
        {hasDirtyScene || hasDirtyDocument ? "Save and Export" : "Export"}
      </Button>
    </>
  );
  return (
    <Dialog title="Export" width={480} buttons={buttons} onSubmit={() => isRunning || submit(start)}>
      <p className="muted">Writes the game as plain C into a new folder of exports/. It builds without Cherub.</p>
      <div role="radiogroup" aria-label="Target" className="targets">
        {targets.map((name) => (
          <label key={name}>
            <input type="radio" name="target" checked={name === target} onChange={() => setTarget(name)} />
            <b>{name}</b>
            <span className="muted">{TARGET_NOTES[name]}</span>
          </label>
        ))}
      </div>
      {shown && <Progress progress={shown} />}
      {alert}
    </Dialog>
  );
}

export function openExport(): void {
  openDialog(<Export />);
}
