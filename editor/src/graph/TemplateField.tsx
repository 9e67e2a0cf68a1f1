import { Layers, Plus } from "lucide-react";
import { call } from "../api";
import { loadSession, openScene, useEditor } from "../state/editor";
import { IconButton } from "../ui/controls";
import { TextField } from "../ui/fields";
import { classNameOf } from "./model";
import { Property } from "./properties";
import { useSession } from "./session";

/** A class's child entities and components are a scene of their own, which the Hierarchy and the Inspector edit. */
export function TemplateField({ name, onCommit }: { name: string; onCommit: (name: string) => void }) {
  const session = useSession();
  const className = classNameOf(session.path, session.state.document);
  const chosen = name || className;
  const scene = `templates/${chosen}.json`;
  const exists = useEditor((editor) => editor.session?.scenes.includes(scene));
  const open = async () => {
    if (!exists) await call("scene.create", { name: chosen, template: className }).then(loadSession);
    onCommit(chosen);
    openScene(scene);
  };
  return (
    <Property label="Template">
      <TextField aria-label="Template" placeholder="None" value={name} onCommit={onCommit} />
      <IconButton
        icon={exists ? Layers : Plus}
        label={exists ? "Edit the template" : "Create the template"}
        onClick={() => session.track(open())}
      />
    </Property>
  );
}
