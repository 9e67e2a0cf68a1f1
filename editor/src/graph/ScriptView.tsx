import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useMemo, useRef } from "react";
import { useGraph, useSession } from "./session";

const LINE_HEIGHT = 18;

/** The AngelScript that the graph becomes. It shows the lines of the selected nodes, and a click finds a line's node. */
export function ScriptView() {
  const session = useSession();
  const analysis = useGraph((state) => state.analysis);
  const selection = useGraph((state) => state.selection);
  const scroller = useRef<HTMLDivElement>(null);
  const lines = useMemo(() => analysis?.script.trimEnd().split("\n") ?? [], [analysis]);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 10,
  });
  const isSelected = (node: string | null | undefined) => typeof node === "string" && selection.has(node);
  const first = analysis?.scriptNodes.findIndex(isSelected) ?? -1;
  useEffect(() => {
    if (first >= 0) virtualizer.scrollToIndex(first, { align: "center" });
  }, [virtualizer, first]);

  return (
    <div ref={scroller} className="graph-script" role="region" aria-label="Generated script" tabIndex={0}>
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const node = analysis?.scriptNodes[index];
          return (
            <code
              key={index}
              style={{ top: start }}
              data-line={index + 1}
              data-generic={!node}
              aria-current={isSelected(node)}
              onClick={() => node && getSelection()?.isCollapsed && session.reveal(node)}
            >
              {lines[index]}
            </code>
          );
        })}
      </div>
    </div>
  );
}
