/** What the menus, the toolbar and the shortcuts can do. */
import {
  Boxes,
  FileCode,
  Keyboard,
  Layers,
  Package,
  Pause,
  Play,
  Redo2,
  RotateCcw,
  Save,
  SaveAll,
  Square,
  StepForward,
  Undo2,
  X,
} from "lucide-react";
import { flushSync } from "react-dom";
import { requestClose } from "../documents/Documents";
import { hasBreakpoints } from "../graph/debugger";
import { entityCommands } from "../hierarchy/commands";
import { openExport } from "../project/Export";
import { openNewScene, openNewTemplate } from "../project/NewScene";
import { openNewScript } from "../project/NewScript";
import { type DocumentCommands, useDocuments } from "../state/documents";
import { isLive, playStatus, sceneState, useEditor } from "../state/editor";
import { revertScene, saveAll, saveScene, stepHistory } from "../state/edits";
import { pausePlay, startPlay, stepPlay, stopPlay } from "../state/play";
import { openDialog } from "../ui/Dialog";
import { isTyping } from "../ui/fields";
import { type Command, type MenuEntries, runShortcut } from "../ui/menus";
import { attempt } from "../ui/notices";
import { focusNextPanel } from "../ui/Pane";
import { Shortcuts } from "./Shortcuts";

/** The tab in front, if it can be edited, and otherwise the scene. */
function frontDocument(): DocumentCommands {
  const { active, commands } = useDocuments.getState();
  const editor = useEditor.getState();
  const state = sceneState(editor);
  const history = isLive(editor) ? undefined : state;
  return (
    (active === null ? undefined : commands[active]) ?? {
      dirty: state?.isDirty ?? false,
      undoLabel: history?.undo ?? null,
      redoLabel: history?.redo ?? null,
      undo: () => history && attempt(stepHistory(history.scene, "undo")),
      redo: () => history && attempt(stepHistory(history.scene, "redo")),
      save: async () => state && saveScene(state.scene),
    }
  );
}

export function documentCommands(): Record<"save" | "undo" | "redo", Command> {
  const { dirty, undoLabel, redoLabel, undo, redo, save } = frontDocument();
  const named = (verb: string, edit: string | null) => ({
    label: edit ? `${verb} ${edit}` : verb,
    disabled: edit === null,
  });
  return {
    save: { label: "Save", icon: Save, shortcut: "Ctrl+S", disabled: !dirty, run: () => attempt(save()) },
    undo: { ...named("Undo", undoLabel), icon: Undo2, shortcut: "Ctrl+Z", run: undo },
    redo: { ...named("Redo", redoLabel), icon: Redo2, shortcut: "Ctrl+Shift+Z", run: redo },
  };
}

export function playCommands(): Record<"play" | "pause" | "step", Command> {
  const editor = useEditor.getState();
  const status = playStatus(editor);
  const [isPaused, disabled] = [status === "paused", !isLive(editor)];
  const play =
    status === "stopped"
      ? { label: "Play", icon: Play, disabled: !sceneState(editor), run: () => attempt(startPlay(hasBreakpoints())) }
      : { label: "Stop", icon: Square, run: () => attempt(stopPlay()) };
  return {
    play: { ...play, shortcut: "Ctrl+P" },
    pause: {
      label: isPaused ? "Resume" : "Pause",
      icon: Pause,
      shortcut: "F7",
      disabled,
      run: () => attempt(pausePlay(!isPaused)),
    },
    step: { label: "Step", icon: StepForward, shortcut: "Shift+F7", disabled, run: () => attempt(stepPlay()) },
  };
}

function fileCommands(): ReturnType<MenuEntries> {
  const state = sceneState(useEditor.getState());
  const { active } = useDocuments.getState();
  return [
    { label: "New Script…", icon: FileCode, run: () => openNewScript() },
    { label: "New Scene…", icon: Layers, run: openNewScene },
    { label: "New Template…", icon: Boxes, run: openNewTemplate },
    "separator",
    documentCommands().save,
    { label: "Save All", icon: SaveAll, shortcut: "Ctrl+Shift+S", run: () => attempt(saveAll()) },
    {
      label: "Revert Scene…",
      icon: RotateCcw,
      disabled: !state?.isDirty,
      run: () => state && attempt(revertScene(state.scene)),
    },
    { label: "Close Tab", icon: X, disabled: active === null, run: () => active && attempt(requestClose(active)) },
    "separator",
    { label: "Export…", icon: Package, shortcut: "Ctrl+E", run: openExport },
  ];
}

const panelCommands: Command[] = [
  { label: "Next Panel", shortcut: "F6", run: () => focusNextPanel(1) },
  { label: "Previous Panel", shortcut: "Shift+F6", run: () => focusNextPanel(-1) },
];

function helpCommands(): Command[] {
  const show = () => openDialog(<Shortcuts commands={Object.values(menus).flatMap((entries) => entries())} />);
  return [
    { label: "Keyboard and Mouse", icon: Keyboard, shortcut: "F1", run: show },
    { label: "Licences", run: () => window.open("licenses.txt") },
  ];
}

export const menus: Record<string, MenuEntries> = {
  File: fileCommands,
  Edit: () => [documentCommands().undo, documentCommands().redo],
  Entity: entityCommands,
  Game: () => Object.values(playCommands()),
  View: () => panelCommands,
  Help: helpCommands,
};

/** Stores what has been typed into the field that has the focus. */
function commitTyping(target: EventTarget | null): void {
  if (!(target instanceof HTMLElement) || !isTyping(target)) return;
  flushSync(() => target.blur());
  target.focus();
}

export function handleShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || document.querySelector(".dialog")) return;
  const { undo, redo } = documentCommands();
  // These are never disabled here, since an edit may be on its way that gives them something to do.
  const history = [undo, redo, { ...redo, shortcut: "Ctrl+Y" }].map((command) => ({ ...command, disabled: false }));
  const save = { label: "Save", shortcut: "Ctrl+S", run: () => attempt(frontDocument().save()) };
  const others = [save, ...fileCommands(), ...Object.values(playCommands()), ...panelCommands, ...helpCommands()];
  if (!isTyping(event.target) && runShortcut(event, history)) return;
  runShortcut(event, others, () => commitTyping(event.target));
}
