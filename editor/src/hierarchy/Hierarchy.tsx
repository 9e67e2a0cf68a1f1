import { FilePlus, Layers } from "lucide-react";
import { useShallow } from "zustand/shallow";
import { openNewScene } from "../project/NewScene";
import { dirtyScenes, isLive, openScene, shownScene, useEditor } from "../state/editor";
import { Callout, Empty, IconButton } from "../ui/controls";
import { Pane } from "../ui/Pane";
import { EntityTree } from "./EntityTree";

function SceneChooser({ scenes }: { scenes: string[] }) {
  const scene = useEditor((editor) => editor.scene);
  const dirty = useEditor(useShallow(dirtyScenes));
  const disabled = useEditor(isLive);
  return (
    <div className="toolbar scene-chooser">
      <Layers />
      <select
        className="input"
        aria-label="Scene"
        disabled={disabled}
        value={scene ?? ""}
        onChange={(event) => openScene(event.target.value)}
      >
        {scenes.map((path) => (
          <option key={path} value={path}>
            {dirty.includes(path) ? `${path} •` : path}
          </option>
        ))}
      </select>
      <IconButton icon={FilePlus} label="New Scene" disabled={disabled} onClick={openNewScene} />
    </div>
  );
}

export function Hierarchy() {
  const session = useEditor((editor) => editor.session);
  const edited = useEditor((editor) => editor.scene);
  const shown = useEditor(shownScene);
  const failure = useEditor((editor) => editor.sceneFailure);
  const isProject = session?.kind === "project";
  return (
    <Pane title={isProject ? "Hierarchy" : "Instances"}>
      {isProject && <SceneChooser scenes={session.scenes} />}
      {shown !== undefined ? (
        <EntityTree key={edited} scene={shown} />
      ) : failure !== null ? (
        <Callout tone="error" role="alert" style={{ margin: 6, overflow: "auto" }}>
          {failure}
        </Callout>
      ) : (
        <Empty>{edited === null ? "The project has no scene yet" : "Opening…"}</Empty>
      )}
    </Pane>
  );
}
