import { useEffect, useRef, useState } from "react";
import { LIVE } from "../protocol";
import { shownScene, useEditor } from "../state/editor";
import { GameView } from "./GameView";
import { SceneView, type Size } from "./SceneView";

export function Viewport({ isVisible }: { isVisible: boolean }) {
  const scene = useEditor(shownScene);
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      if (width >= 1 && height >= 1) setSize({ width, height });
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={element} className="viewport">
      {size && scene === LIVE && <GameView size={size} isVisible={isVisible} />}
      {size && scene !== LIVE && scene !== undefined && <SceneView key={scene} {...{ scene, size, isVisible }} />}
    </div>
  );
}
