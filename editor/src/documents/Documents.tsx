import * as Tabs from "@radix-ui/react-tabs";
import { Gamepad2, Layers, X } from "lucide-react";
import { Suspense } from "react";
import { closeDocument, useDocuments } from "../state/documents";
import { isLive, sceneState, useEditor } from "../state/editor";
import { baseName, iconOfFile } from "../state/files";
import { ask } from "../ui/Dialog";
import { attempt } from "../ui/notices";
import { Boundary } from "../ui/Pane";
import { Viewport } from "../viewport/Viewport";
import { editorOf } from "./editors";

/** No path is empty. */
const VIEWPORT = "";

export async function requestClose(path: string): Promise<void> {
  const commands = useDocuments.getState().commands[path];
  if (commands?.dirty) {
    const choice = await ask("Unsaved changes", `Save ${path} before closing it?`, ["Don't Save", "Save"]);
    if (choice === null) return;
    await (choice === "Save" ? commands.save() : commands.discard?.());
  }
  closeDocument(path);
}

function DirtyMark() {
  return <span className="dirty-mark" role="img" aria-label="unsaved changes" title="Unsaved changes" />;
}

function ViewportTab() {
  const live = useEditor(isLive);
  const scene = useEditor((editor) => editor.scene);
  const isDirty = useEditor((editor) => sceneState(editor)?.isDirty);
  return (
    <Tabs.Trigger value={VIEWPORT} className="tab">
      {live ? <Gamepad2 /> : <Layers />}
      {live ? "Game" : baseName(scene ?? "Scene")}
      {isDirty && <DirtyMark />}
    </Tabs.Trigger>
  );
}

function DocumentTab({ path }: { path: string }) {
  const isDirty = useDocuments(({ commands }) => commands[path]?.dirty);
  const Icon = iconOfFile(path);
  const close = () => attempt(requestClose(path));
  return (
    <Tabs.Trigger
      value={path}
      className="tab"
      title={path}
      onAuxClick={(event) => event.button === 1 && close()}
      onKeyDown={(event) => event.key === "Delete" && close()}
    >
      <Icon />
      {baseName(path)}
      {isDirty && <DirtyMark />}
      <span className="tab-close" title="Close (Delete)" onClick={close}>
        <X />
      </span>
    </Tabs.Trigger>
  );
}

export function Documents() {
  const open = useDocuments((documents) => documents.open);
  const active = useDocuments((documents) => documents.active);
  return (
    <Tabs.Root
      asChild
      value={active ?? VIEWPORT}
      onValueChange={(path) => useDocuments.setState({ active: path || null })}
    >
      <section className="panel" aria-label="Documents">
        <header className="panel-header">
          <Tabs.List className="tabs" aria-label="Documents">
            <ViewportTab />
            {open.map(({ path }) => (
              <DocumentTab key={path} path={path} />
            ))}
          </Tabs.List>
        </header>
        <Tabs.Content value={VIEWPORT} className="panel-body" tabIndex={-1} forceMount hidden={active !== null}>
          <Boundary>
            <Viewport isVisible={active === null} />
          </Boundary>
        </Tabs.Content>
        {open.map(({ path, place }) => {
          const View = editorOf(path).view;
          return (
            <Tabs.Content
              key={path}
              value={path}
              className="panel-body"
              tabIndex={-1}
              forceMount
              hidden={path !== active}
            >
              <Boundary>
                <Suspense>
                  <View path={path} place={place} active={path === active} />
                </Suspense>
              </Boundary>
            </Tabs.Content>
          );
        })}
      </section>
    </Tabs.Root>
  );
}
