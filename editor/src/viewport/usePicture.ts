import { useEffect, useRef, useState } from "react";
import { call, useLatest } from "../api";
import { LIVE, type View } from "../protocol";
import { playStatus, shownVersion, useEditor } from "../state/editor";
import { type Picture, pictureOf, upsetsOrder } from "./picture";
import { reloadTextures } from "./textures";

/** The latest picture of a scene, or of the game. `view` must keep its identity while it is unchanged. */
export function usePicture(scene: string, view: View | undefined, isVisible: boolean): Picture | null {
  const [picture, setPicture] = useState<Picture | null>(null);
  const latest = useRef(picture);
  const repaint = useLatest(async () => {
    if (!isVisible || (scene !== LIVE && !view)) return;
    const previous = latest.current;
    const since = view && previous?.view === view ? previous.revision : undefined;
    // The other panels tell why a scene cannot be shown.
    const paint = (since?: number) => call("view.paint", { scene, view, since }).catch(() => null);
    const first = await paint(since);
    const frame = first && previous && upsetsOrder(first, previous) ? await paint() : first;
    if (frame) setPicture((latest.current = pictureOf(frame, scene, view, previous)));
  });

  const version = useEditor(shownVersion);
  useEffect(() => void repaint(), [repaint, scene, view, version, isVisible]);

  const isRunning = useEditor(playStatus) === "playing" && isVisible;
  useEffect(() => {
    let request = 0;
    const follow = () => {
      request = requestAnimationFrame(follow);
      void repaint();
    };
    if (isRunning) follow();
    return () => cancelAnimationFrame(request);
  }, [repaint, isRunning]);

  const projectVersion = useEditor((editor) => editor.projectVersion);
  useEffect(reloadTextures, [projectVersion]);
  return picture;
}
