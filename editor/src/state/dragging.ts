/** What is being dragged within the page. A drop target needs to know before the drop, when the browser does not tell. */
import { type DragEvent, useState } from "react";
import type { EntityId } from "../protocol";

export interface Cargo {
  entities?: EntityId[];
  /** A class that can be attached. */
  className?: string;
  /** A template that can be placed. */
  template?: string;
  /** The name of something that a graph declares. */
  member?: string;
}

let cargo: Cargo = {};

export function dragSource(load: () => Cargo) {
  return {
    draggable: true,
    onDragStart: (event: DragEvent) => {
      cargo = load();
      event.dataTransfer.setData("application/x-cherub", "");
    },
    onDragEnd: () => (cargo = {}),
  };
}

/** Gives what a drop would do, or null if it would do nothing. */
type Receiver = (cargo: Cargo, event: DragEvent) => { mark?: string; drop: () => void } | null;

/** `onMark` gets the mark of the drop that is possible, and undefined when the pointer leaves. */
export function dropTarget(receive: Receiver, onMark: (mark: string | undefined) => void) {
  const offer = (event: DragEvent) => {
    const action = receive(cargo, event);
    if (!action) return null;
    event.preventDefault();
    event.stopPropagation();
    onMark(action.mark ?? "into");
    return action;
  };
  return {
    onDragEnter: offer,
    onDragOver: offer,
    onDragLeave: () => onMark(undefined),
    onDrop: (event: DragEvent) => {
      offer(event)?.drop();
      onMark(undefined);
      // The source may be gone by now, and then it never hears that the drag has ended.
      cargo = {};
    },
  };
}

export function useDropTarget(receive: Receiver) {
  const [mark, setMark] = useState<string>();
  return { ...dropTarget(receive, setMark), "data-drop": mark };
}
