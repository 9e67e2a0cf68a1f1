import { useEffect } from "react";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

/** What the menus, the shortcuts and the tab need of a document that can be edited. */
export interface DocumentCommands {
  dirty: boolean;
  /** What undo and redo would do, as "Move node", or null. */
  undoLabel: string | null;
  redoLabel: string | null;
  undo: () => void;
  redo: () => void;
  save: () => Promise<void>;
  /** Drops the unsaved edits, when the user closes the tab without saving. */
  discard?: () => Promise<void>;
  /** Play then starts the game for debugging, and the document must attach to it. */
  wantsDebugger?: boolean;
}

/** Where to look in a file. Each request is a new object, so that an effect can follow it. */
export interface Place {
  line?: number;
  column?: number;
  node?: string;
}

export interface DocumentProps {
  path: string;
  place: Place;
  /** A document stays mounted, but hidden, while another tab is in front. */
  active: boolean;
}

interface Documents {
  open: { path: string; place: Place }[];
  /** The path of the tab in front, or null for the viewport. */
  active: string | null;
  commands: Record<string, DocumentCommands | undefined>;
}

export const useDocuments = create<Documents>()(
  persist((): Documents => ({ open: [], active: null, commands: {} }), {
    name: "documents",
    storage: createJSONStorage(() => sessionStorage),
    partialize: ({ open, active }) => ({ open, active }),
  }),
);

/** Opens a file of the project in a tab, or brings its tab to the front. */
export function openDocument(path: string, place: Place = {}): void {
  useDocuments.setState(({ open }) => ({
    active: path,
    open: open.some((tab) => tab.path === path)
      ? open.map((tab) => (tab.path === path ? { path, place } : tab))
      : [...open, { path, place }],
  }));
}

export function closeDocument(path: string): void {
  useDocuments.setState(({ open, active }) => ({
    open: open.filter((tab) => tab.path !== path),
    active: active === path ? null : active,
  }));
}

export function showViewport(): void {
  useDocuments.setState({ active: null });
}

export async function saveDocuments(): Promise<void> {
  for (const commands of Object.values(useDocuments.getState().commands)) {
    if (commands?.dirty) await commands.save();
  }
}

function setCommands(path: string, value: DocumentCommands | undefined): void {
  useDocuments.setState(({ commands }) => ({ commands: { ...commands, [path]: value } }));
}

/** Gives Save, Undo and Redo to a document while its tab is in front. Memoise `commands`. */
export function useDocumentCommands(path: string, commands: DocumentCommands): void {
  useEffect(() => {
    setCommands(path, commands);
    return () => setCommands(path, undefined);
  }, [path, commands]);
}
