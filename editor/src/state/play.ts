import { call } from "../api";
import { saveDocuments, showViewport, useDocuments } from "./documents";
import { useEditor } from "./editor";
import { inTurn } from "./edits";

/** The game reads scripts from their files, so their tabs are saved first. The scene is played as it is edited. */
export async function startPlay(hasBreakpoints: boolean): Promise<void> {
  const { scene } = useEditor.getState();
  if (scene === null) return;
  await saveDocuments();
  const showsGraph = Object.values(useDocuments.getState().commands).some((commands) => commands?.wantsDebugger);
  if (!showsGraph) showViewport();
  const debug = showsGraph || hasBreakpoints;
  await inTurn(() => call("play.start", { scene, debug }));
}

export const stopPlay = () => inTurn(() => call("play.stop", {}));
export const pausePlay = (isPaused: boolean) => inTurn(() => call("play.pause", { isPaused }));
export const stepPlay = () => inTurn(() => call("play.step", {}));
export const sendKey = (code: string, isDown: boolean) => inTurn(() => call("play.key", { code, isDown }));
