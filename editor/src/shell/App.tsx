import { type ReactNode, useEffect } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { Documents } from "../documents/Documents";
import { editorOf } from "../documents/editors";
import { Hierarchy } from "../hierarchy/Hierarchy";
import { Inspector } from "../inspector/Inspector";
import { Output } from "../output/Output";
import { Project } from "../project/Project";
import { useDocuments } from "../state/documents";
import { isLive, useEditor } from "../state/editor";
import { CurrentDialog } from "../ui/Dialog";
import { Notices } from "../ui/notices";
import { Banner, StatusBar, TopBar } from "./bars";
import { handleShortcut } from "./commands";

interface SplitProps {
  id: string;
  orientation: "horizontal" | "vertical";
  /** One with no size takes what is left. One with no content is left out. */
  panes: { name: string; size?: number | string; content: ReactNode }[];
}

function Split({ id, orientation, panes }: SplitProps) {
  const shown = panes.filter(({ content }) => content !== false);
  const panelIds = shown.map(({ name }) => `${id}-${name}`);
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, panelIds, onlySaveAfterUserInteractions: true });
  return (
    <Group orientation={orientation} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      {shown.flatMap(({ name, size, content }, index) => [
        index > 0 && <Separator key={`before ${name}`} className="splitter" aria-label={`Resize ${name}`} />,
        <Panel
          key={name}
          id={panelIds[index]}
          defaultSize={size}
          groupResizeBehavior={typeof size === "number" ? "preserve-pixel-size" : undefined}
          minSize={orientation === "horizontal" ? 200 : 80}
        >
          {content}
        </Panel>,
      ])}
    </Group>
  );
}

function Workspace() {
  const isWide = useDocuments(({ active }) => active !== null && editorOf(active).wide === true);
  useEffect(() => {
    addEventListener("keydown", handleShortcut);
    return () => removeEventListener("keydown", handleShortcut);
  }, []);
  const left = [
    { name: "hierarchy", content: !isWide && <Hierarchy /> },
    { name: "project", size: isWide ? undefined : "42%", content: <Project /> },
  ];
  const middle = [
    { name: "documents", content: <Documents /> },
    { name: "output", size: 180, content: <Output /> },
  ];
  const columns = [
    { name: "left", size: 270, content: <Split id="left" orientation="vertical" panes={left} /> },
    { name: "middle", content: <Split id="middle" orientation="vertical" panes={middle} /> },
    { name: "inspector", size: 360, content: !isWide && <Inspector /> },
  ];
  return <Split id="columns" orientation="horizontal" panes={columns} />;
}

/** What an embedding host serves: its live instances and their fields. */
function HostWorkspace() {
  const columns = [
    { name: "instances", size: "35%", content: <Hierarchy /> },
    { name: "inspector", content: <Inspector /> },
  ];
  return <Split id="host" orientation="horizontal" panes={columns} />;
}

export function App() {
  const kind = useEditor((editor) => editor.session?.kind);
  const live = useEditor(isLive);
  return (
    <div className="app" data-kind={kind} data-live={live ? "" : undefined}>
      {kind && <TopBar />}
      <Banner />
      <main>
        {kind === "project" && <Workspace />}
        {kind === "host" && <HostWorkspace />}
      </main>
      {kind === "project" && <StatusBar />}
      <CurrentDialog />
      <Notices />
    </div>
  );
}
