/** What the server has printed, and how far an export is. */
import { create } from "zustand";
import type { ServerEvent } from "../protocol";

export type ConsoleLine = Extract<ServerEvent, { type: "console" }> & { serial: number };
export type ExportProgress = Extract<ServerEvent, { type: "export" }>;

const MOST_LINES = 5000;

export const useOutput = create<{ lines: ConsoleLine[]; exporting: ExportProgress | null }>(() => ({
  lines: [],
  exporting: null,
}));

let arriving: ConsoleLine[] = [];
let serial = 0;

function showArrivals(): void {
  useOutput.setState(({ lines }) => ({ lines: lines.concat(arriving).slice(-MOST_LINES) }));
  arriving = [];
}

/** The lines of one batch of events are shown together. */
export function addConsoleLine(line: Omit<ConsoleLine, "serial">): void {
  if (arriving.length === 0) queueMicrotask(showArrivals);
  arriving.push({ ...line, serial: serial++ });
}

export function clearConsole(): void {
  useOutput.setState({ lines: [] });
}
