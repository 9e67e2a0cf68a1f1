import { ChevronRight, Code, MessageSquarePlus, Network, Scan } from "lucide-react";
import { Button, IconButton, ToneIcon } from "../ui/controls";
import { DropdownMenu } from "../ui/menus";
import { frameSelection } from "./commands";
import { DebugBar } from "./DebugBar";
import { addComment, arrangeNodes } from "./edits";
import { boundsOf, centreOf } from "./model";
import type { Fault } from "./protocol";
import { boxOf, itemsOf, type Session, useGraph, useSession } from "./session";

const MOST_LISTED_FAULTS = 50;

function goTo(session: Session, { node, declaration = "" }: Fault): void {
  const list = (["variables", "functions", "timelines"] as const).find((name) => declaration.startsWith(`${name}/`));
  const index = list && session.state.document[list]?.findIndex(({ name }) => `${list}/${name}` === declaration);
  if (node !== undefined) session.reveal(node);
  else session.show(list && index !== undefined && index >= 0 ? { list, index } : "class");
}

function FaultMenu() {
  const session = useSession();
  const faults = useGraph(({ analysis }) => analysis?.faults) ?? [];
  const errors = faults.filter(({ severity }) => severity === "error").length;
  const [count, noun] = errors > 0 ? [errors, "error"] : [faults.length, "warning"];
  if (count === 0) {
    return (
      <span className="graph-health muted">
        <ToneIcon tone="success" /> No faults
      </span>
    );
  }
  const entries = () =>
    faults.slice(0, MOST_LISTED_FAULTS).map((fault) => ({
      label: `${fault.node ?? fault.declaration ?? "class"}: ${fault.message}`,
      run: () => goTo(session, fault),
    }));
  return (
    <DropdownMenu entries={entries}>
      <Button small aria-label="Faults">
        <ToneIcon tone={errors > 0 ? "error" : "warning"} />
        {count} {count === 1 ? noun : `${noun}s`}
      </Button>
    </DropdownMenu>
  );
}

interface ToolbarProps {
  active: boolean;
  showsScript: boolean;
  onShowScript: (shows: boolean) => void;
}

export function Toolbar({ active, showsScript, onShowScript }: ToolbarProps) {
  const session = useSession();
  const scope = useGraph((state) => state.scope);
  const middle = () => centreOf(boundsOf(itemsOf(session.state).map((id) => boxOf(session.state, id))));
  return (
    <div className="toolbar graph-toolbar">
      <button type="button" onClick={() => session.enter(undefined)}>
        Event graph
      </button>
      {scope !== undefined && <ChevronRight className="muted" />}
      <strong className="ellipsis">{scope}</strong>
      <span className="spacer" />
      <DebugBar active={active} />
      <span className="spacer" />
      <FaultMenu />
      <IconButton
        icon={MessageSquarePlus}
        label="Add comment"
        shortcut="C"
        onClick={() => addComment(session, middle())}
      />
      <IconButton icon={Network} label="Arrange" shortcut="L" onClick={() => arrangeNodes(session)} />
      <IconButton icon={Scan} label="Zoom to fit" shortcut="F" onClick={() => frameSelection(session)} />
      <IconButton
        icon={Code}
        label="Show script"
        aria-pressed={showsScript}
        onClick={() => onShowScript(!showsScript)}
      />
    </div>
  );
}
