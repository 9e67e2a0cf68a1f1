import { Boxes, File, FileCode, FileImage, FileJson, Layers, type LucideIcon, Workflow } from "lucide-react";
import { openDocument, type Place } from "./documents";
import { openScene, useEditor } from "./editor";

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** By which scenes and scripts know the file, if it is a template. */
export function templateName(path: string): string | undefined {
  return /^templates\/(.+)\.json$/.exec(path)?.[1];
}

export function iconOfFile(path: string): LucideIcon {
  if (path.endsWith(".graph.json")) return Workflow;
  if (templateName(path)) return Boxes;
  if (useEditor.getState().session?.scenes.includes(path)) return Layers;
  if (/\.(as|lua|c|h)$/.test(path)) return FileCode;
  if (path.endsWith(".png")) return FileImage;
  return path.endsWith(".json") ? FileJson : File;
}

/** A scene opens for editing, unless a line of it is asked for. */
export function openFile(path: string, place: Place = {}): void {
  if (!place.line && useEditor.getState().session?.scenes.includes(path)) openScene(path);
  else openDocument(path, place);
}
