import { type Node, type NodeProps, NodeResizer } from "@xyflow/react";
import { useRef } from "react";
import { place } from "./edits";
import { useSession } from "./session";

export type FrameNode = Node<{ text: string }, "frame">;

export function CommentFrame({ id, data, selected }: NodeProps<FrameNode>) {
  const session = useSession();
  const gesture = useRef("");
  return (
    <div className="comment">
      <header>{data.text}</header>
      <NodeResizer
        isVisible={selected}
        minWidth={96}
        minHeight={48}
        onResizeStart={() => (gesture.current = crypto.randomUUID())}
        onResize={(_, box) => session.edit("Resize comment", (draft) => place(draft, id, box), gesture.current)}
      />
    </div>
  );
}
