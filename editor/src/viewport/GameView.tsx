import { type KeyboardEvent, type MouseEvent, useEffect, useRef, useState } from "react";
import { LIVE } from "../protocol";
import { playStatus, select, useEditor } from "../state/editor";
import { sendKey } from "../state/play";
import { entitiesAt } from "./picture";
import type { Size } from "./SceneView";
import { Stage } from "./Stage";
import { usePicture } from "./usePicture";

/** Tab, the function keys and shortcuts stay with the editor. */
function isForGame({ code, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return code.startsWith("Control") || !(code === "Tab" || /^F\d+$/.test(code) || ctrlKey || metaKey);
}

export function GameView({ size, isVisible }: { size: Size; isVisible: boolean }) {
  const picture = usePicture(LIVE, undefined, isVisible);
  const isPaused = useEditor(playStatus) === "paused";
  const stage = useRef<HTMLDivElement>(null);
  const [hasFocus, setFocus] = useState(false);
  useEffect(() => stage.current?.focus(), []);

  const [held] = useState(() => new Set<string>());
  const setKey = (code: string, isDown: boolean) => {
    if (held.has(code) === isDown) return;
    if (isDown) held.add(code);
    else held.delete(code);
    // The game may just have ended.
    sendKey(code, isDown).catch(() => undefined);
  };

  const scale = picture ? Math.min(size.width / picture.width, size.height / picture.height) : 1;
  const [width, height] = [(picture?.width ?? 0) * scale, (picture?.height ?? 0) * scale];
  const placement = { left: (size.width - width) / 2, top: (size.height - height) / 2, width, height };
  const onClick = (event: MouseEvent) => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const point = {
      x: (event.clientX - left - placement.left) / scale,
      y: (event.clientY - top - placement.top) / scale,
    };
    const [entity] = picture ? entitiesAt(picture, point, 0) : [];
    if (entity !== undefined) select(entity);
  };

  return (
    <>
      <div
        ref={stage}
        className="stage game"
        role="application"
        aria-label="Game view"
        tabIndex={0}
        onClick={onClick}
        onKeyDown={(event) => {
          if (!isForGame(event)) return;
          event.preventDefault();
          setKey(event.code, true);
        }}
        onKeyUp={(event) => setKey(event.code, false)}
        onFocus={() => setFocus(true)}
        onBlur={() => {
          setFocus(false);
          held.forEach((code) => setKey(code, false));
        }}
      >
        {picture && <Stage picture={picture} hasGrid={false} placement={placement} />}
      </div>
      <p className="viewport-note">
        {isPaused && "Paused · "}
        {hasFocus ? "Keys go to the game" : "Click here to send keys to the game"}
      </p>
    </>
  );
}
