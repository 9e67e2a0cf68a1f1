import { type ComponentType, lazy } from "react";
import type { DocumentProps } from "../state/documents";
import { Image } from "./Image";
import { Source } from "./Source";

interface DocumentEditor {
  suffix: string;
  view: ComponentType<DocumentProps>;
  /** It takes the room of the Hierarchy and the Inspector. */
  wide?: boolean;
}

const editors: DocumentEditor[] = [
  { suffix: ".graph.json", view: lazy(() => import("../graph/GraphDocument")), wide: true },
  { suffix: ".png", view: Image },
];

export function editorOf(path: string): DocumentEditor {
  return editors.find(({ suffix }) => path.endsWith(suffix)) ?? { suffix: "", view: Source };
}
