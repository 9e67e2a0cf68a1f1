import { ReactFlowProvider } from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import { FileWarning } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { onEvent } from "../api";
import { type DocumentProps, useDocumentCommands } from "../state/documents";
import { Button, Callout, Empty } from "../ui/controls";
import { runShortcut } from "../ui/menus";
import { describeFailure } from "../ui/notices";
import { Canvas } from "./Canvas";
import { debugCommands } from "./DebugBar";
import { Details } from "./Details";
import { GameInset } from "./GameInset";
import { Members } from "./Members";
import "./nodes.css";
import "./panels.css";
import { ScriptView } from "./ScriptView";
import { SessionContext, useGraph } from "./session";
import { Storage } from "./storage";
import { TimelineEditor } from "./TimelineEditor";
import { Toolbar } from "./Toolbar";

function onProjectChange(listener: () => void): () => void {
  return onEvent((event, isHistory) => {
    if (event.type === "project" && !isHistory) listener();
  });
}

function Commands({ storage }: { storage: Storage }) {
  const { session, discard } = storage;
  const dirty = useGraph(({ document, saved }) => document !== saved);
  const undoLabel = useGraph(({ past }) => past.at(-1)?.label ?? null);
  const redoLabel = useGraph(({ future }) => future.at(-1)?.label ?? null);
  const commands = useMemo(() => {
    const { undo, redo } = session;
    return { dirty, undoLabel, redoLabel, undo, redo, save: () => storage.save(), discard, wantsDebugger: true };
  }, [storage, session, discard, dirty, undoLabel, redoLabel]);
  useDocumentCommands(session.path, commands);
  return null;
}

function Conflict({ storage }: { storage: Storage }) {
  const { session } = storage;
  const conflict = useGraph((state) => state.conflict);
  if (conflict === null) return null;
  return (
    <Callout tone="warning" role="alert">
      <span className="spacer">The file has changed on disk, and there are unsaved edits here.</span>
      <Button small onClick={() => session.track(storage.revert())}>
        Take the file
      </Button>
      <Button small onClick={() => session.track(storage.save(conflict))}>
        Overwrite it
      </Button>
    </Callout>
  );
}

function Workspace({ storage, active }: { storage: Storage; active: boolean }) {
  const [showsScript, setShowsScript] = useState(false);
  const timeline = useGraph(({ subject }) =>
    typeof subject === "object" && subject.list === "timelines" ? subject.index : -1,
  );
  return (
    <Group orientation="horizontal">
      <Panel id="class" className="graph-column" defaultSize={250} minSize={200}>
        <Members />
        <Details />
      </Panel>
      <Separator className="graph-divider" />
      <Panel id="graph" className="graph-column" minSize={200}>
        <Toolbar active={active} showsScript={showsScript} onShowScript={setShowsScript} />
        <Conflict storage={storage} />
        <div className="graph-row">
          <div className="graph-row">
            <ReactFlowProvider>
              <Canvas />
            </ReactFlowProvider>
            <GameInset active={active} />
          </div>
          {showsScript && <ScriptView />}
        </div>
        {timeline >= 0 && <TimelineEditor key={timeline} index={timeline} />}
      </Panel>
    </Group>
  );
}

function Editor({ storage, place, active }: DocumentProps & { storage: Storage }) {
  const { session } = storage;
  const isBusy = useGraph(({ pending }) => pending > 0);
  useEffect(() => onProjectChange(() => session.track(storage.refresh())), [session, storage]);
  useEffect(() => {
    const node = place.node ?? storage.nodeAtLine(place.line);
    if (node !== undefined) session.reveal(node);
  }, [session, storage, place]);
  useEffect(() => {
    if (!active) return;
    const onKeyDown = (event: KeyboardEvent) => runShortcut(event, debugCommands());
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [active]);

  const workspace = useMemo(() => <Workspace storage={storage} active={active} />, [storage, active]);
  return (
    <div className="graph-editor" aria-busy={isBusy}>
      <Commands storage={storage} />
      {workspace}
    </div>
  );
}

export default function GraphDocument(props: DocumentProps) {
  const { path } = props;
  const [storage, setStorage] = useState<Storage | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  useEffect(() => {
    if (storage) return;
    const keep = (opened: Storage) => setStorage((earlier) => earlier ?? opened);
    const open = () => void Storage.open(path).then(keep, (error: unknown) => setFailure(describeFailure(error)));
    open();
    return onProjectChange(open);
  }, [path, storage]);

  if (!storage) return <Empty icon={failure === null ? undefined : FileWarning}>{failure ?? "Opening…"}</Empty>;
  return (
    <SessionContext value={storage.session}>
      <Editor {...props} storage={storage} />
    </SessionContext>
  );
}
