import type { ComponentType } from "react";
import type { DocumentProps } from "./store";

/** The first whose suffix ends a file's name shows the file. */
export const editors: { suffix: string; view: ComponentType<DocumentProps> }[] = [];
