import { type CSSProperties, useLayoutEffect, useRef } from "react";
import { useEditor } from "../state/editor";
import { paintOverlay, paintPicture } from "./paint";
import type { Picture } from "./picture";
import { useTextureVersion } from "./textures";

interface StageProps {
  picture: Picture;
  hasGrid: boolean;
  /** Where the picture lies in the viewport. */
  placement: CSSProperties & { width: number };
}

/** The selection has a canvas of its own, so that selecting costs the same however much the scene draws. */
export function Stage({ picture, hasGrid, placement }: StageProps) {
  const scene = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const textures = useTextureVersion();
  const selection = useEditor((editor) => editor.selection);
  const painted = useRef<{ revision: number; view: unknown; hasGrid: boolean; textures: number }>(null);

  useLayoutEffect(() => {
    const context = scene.current?.getContext("2d");
    const { revision, view, change } = picture;
    const old = painted.current;
    const isPatch =
      old &&
      old.revision === change?.since &&
      old.view === view &&
      old.hasGrid === hasGrid &&
      old.textures === textures;
    if (context) paintPicture(context, picture, hasGrid, isPatch ? change.box : undefined);
    painted.current = { revision, view, hasGrid, textures };
  }, [picture, hasGrid, textures]);

  const dot = picture.view ? devicePixelRatio : picture.width / placement.width;
  useLayoutEffect(() => {
    const context = overlay.current?.getContext("2d");
    if (context) paintOverlay(context, picture, selection, dot);
  }, [picture, selection, dot]);

  return (
    <>
      <canvas ref={scene} width={picture.width} height={picture.height} style={placement} />
      <canvas ref={overlay} width={picture.width} height={picture.height} style={placement} />
    </>
  );
}
