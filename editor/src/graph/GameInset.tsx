import { Gamepad2, X } from "lucide-react";
import { useState } from "react";
import { isLive, useEditor } from "../state/editor";
import { IconButton } from "../ui/controls";
import { GameView } from "../viewport/GameView";

const SIZE = { width: 256, height: 160 };

/** The game, small, so that it can be played while its path through the graph is watched. */
export function GameInset({ active }: { active: boolean }) {
  const [isShown, setShown] = useState(true);
  if (!useEditor(isLive) || !active) return null;
  return (
    <div className="game-inset" style={isShown ? SIZE : undefined}>
      {isShown && <GameView size={SIZE} isVisible />}
      <IconButton
        icon={isShown ? X : Gamepad2}
        label={isShown ? "Hide the game" : "Show the game"}
        onClick={() => setShown(!isShown)}
      />
    </div>
  );
}
