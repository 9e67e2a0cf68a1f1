/** The strips above and below the panels. */
import { useEffect } from "react";
import { useConnection } from "../api";
import icon from "../icon.svg";
import { showProblems } from "../output/Output";
import { openExport } from "../project/Export";
import { useDocuments } from "../state/documents";
import { dirtyScenes, isHost, playStatus, sceneState, useEditor } from "../state/editor";
import { overwriteScene, revertScene } from "../state/edits";
import { useOutput } from "../state/output";
import { Button, Callout, IconButton, ToneIcon } from "../ui/controls";
import { type Command, MenuBar } from "../ui/menus";
import { attempt } from "../ui/notices";
import { documentCommands, menus, playCommands } from "./commands";

function Tool({ command, isOn }: { command: Command; isOn?: boolean }) {
  const { icon, label, shortcut, disabled, run } = command;
  return (
    icon && (
      <IconButton {...{ icon, label, shortcut, disabled }} data-on={isOn ? "" : undefined} onClick={() => run()} />
    )
  );
}

function Tools() {
  // The commands are made from these.
  useEditor(sceneState);
  useDocuments();
  const status = useEditor(playStatus);
  const { play, pause, step } = playCommands();
  const { undo, redo, save } = documentCommands();
  return (
    <>
      <div className="play-tools" role="group" aria-label="Game controls">
        <Tool command={play} isOn={status !== "stopped"} />
        <Tool command={pause} isOn={status === "paused"} />
        <Tool command={step} />
      </div>
      <div className="top-bar-end">
        <Tool command={undo} />
        <Tool command={redo} />
        <Tool command={save} />
      </div>
    </>
  );
}

export function TopBar() {
  const name = useEditor((editor) => editor.session?.name ?? "");
  const isProject = !useEditor(isHost);
  const hasDirtyScene = useEditor((editor) => dirtyScenes(editor).length > 0);
  const hasDirtyDocument = useDocuments(({ commands }) => Object.values(commands).some((tab) => tab?.dirty));
  const mark = hasDirtyScene || hasDirtyDocument ? "• " : "";
  useEffect(() => {
    document.title = `${mark}${name} – Cherub`;
  }, [mark, name]);
  return (
    <header className="top-bar">
      <div>
        <img src={icon} alt="Cherub" width={20} height={20} />
        <h1 className="ellipsis">{name}</h1>
        {isProject && <MenuBar menus={menus} />}
      </div>
      {isProject && <Tools />}
    </header>
  );
}

export function Banner() {
  const { isLost } = useConnection();
  const isProject = !useEditor(isHost);
  const state = useEditor(sceneState);
  if (isLost) {
    return (
      <Callout tone="error" role="alert">
        {isProject
          ? "The server has stopped. Your unsaved edits are kept: run cherub edit again, and open the address that it prints."
          : "The game does not answer."}
      </Callout>
    );
  }
  if (!state?.hasConflict && !(state?.isRecovered && state.isDirty)) return null;
  const { scene, hasConflict } = state;
  return (
    <Callout tone={hasConflict ? "warning" : "info"} role="alert">
      <span className="spacer">
        {hasConflict
          ? `${scene} has changed on disk, and has unsaved edits here.`
          : `Unsaved edits of ${scene} were recovered.`}
      </span>
      <Button small onClick={() => attempt(revertScene(scene))}>
        Use the File…
      </Button>
      {hasConflict && (
        <Button small onClick={() => attempt(overwriteScene(scene))}>
          Keep Mine…
        </Button>
      )}
    </Callout>
  );
}

const STATUS_TEXTS = {
  stopped: "",
  starting: "Starting the game…",
  playing: "Playing. Changes last until you stop.",
  paused: "Paused. Changes last until you stop.",
};

export function StatusBar() {
  const problems = useEditor((editor) => editor.problems);
  const status = useEditor(playStatus);
  const entities = useEditor((editor) => sceneState(editor)?.entityCount);
  const isExporting = useOutput(({ exporting }) => exporting?.status === "running");
  const count = (severity: string) => problems.filter((problem) => problem.severity === severity).length;
  return (
    <footer className="status-bar">
      <button type="button" title="Show Problems" onClick={showProblems}>
        <ToneIcon tone="error" /> {count("error")} <ToneIcon tone="warning" /> {count("warning")}
      </button>
      <span className="spacer" role="status" aria-label="Game">
        {STATUS_TEXTS[status]}
      </span>
      {isExporting && (
        <button type="button" onClick={openExport}>
          Exporting…
        </button>
      )}
      {entities !== undefined && status === "stopped" && (
        <span>{entities === 1 ? "1 entity" : `${entities.toLocaleString("en")} entities`}</span>
      )}
    </footer>
  );
}
