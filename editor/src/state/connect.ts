/** Keeps the page's state up with the server's. */
import { followEvents, onEvent } from "../api";
import type { ServerEvent } from "../protocol";
import { attempt, notify } from "../ui/notices";
import { acceptSceneState, isHost, isLive, loadSession, refreshLiveValues, useEditor } from "./editor";
import { addConsoleLine, useOutput } from "./output";

const LIVE_REFRESH_MS = 200;

function handle(event: ServerEvent, isHistory: boolean): void {
  if (event.type === "console") addConsoleLine(event);
  if (event.type === "export") useOutput.setState({ exporting: event });
  if (isHistory) return;

  const { session } = useEditor.getState();
  if (event.type === "scene") acceptSceneState(event.state);
  if (event.type === "project") attempt(loadSession());
  if (event.type === "play" && session) useEditor.setState({ session: { ...session, play: event.state } });
  if (event.type === "notice") notify(event.isSuccess ? "success" : "error", event.text);
}

export async function connect(): Promise<void> {
  setInterval(() => {
    if (isLive(useEditor.getState()) && !document.hidden) refreshLiveValues();
  }, LIVE_REFRESH_MS);
  await loadSession();
  if (isHost(useEditor.getState())) return;
  onEvent(handle);
  await followEvents(() => attempt(loadSession()));
}
