/** Values as the Inspector holds them: the JSON of a scene. */
import { createContext, use } from "react";
import type { Inspection, Json, Member, TypeInfo } from "../protocol";

export type Path = (string | number)[];
export type JsonObject = Record<string, Json>;
export type TypeOfKind<Kind> = TypeInfo & { kind: Kind };

/** A field, or a place inside one. */
export interface Slot extends Pick<Member, "range" | "accepts" | "classes"> {
  /** For people, as "Waves 2 Count". */
  label: string;
  /** A key of the inspection's `types`. */
  type: string;
  value: Json;
  isReadOnly: boolean;
  /** Only running code can tell its value, and `value` is a blank one. */
  isComputed?: boolean;
  /** With a path, it sets only that part of the value. */
  set: (value: Json, options?: { gesture?: string; path?: Path }) => void;
}

export const Inspected = createContext<(Inspection & { scene: string; settle: () => Promise<void> }) | null>(null);

export function useInspected() {
  const inspected = use(Inspected);
  if (!inspected) throw new Error("A field is shown outside the Inspector");
  return inspected;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function withValueAt(whole: Json, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return value;
  if (Array.isArray(whole)) return whole.map((old, index) => (index === step ? withValueAt(old, rest, value) : old));
  const members = isObject(whole) ? whole : {};
  return { ...members, [step]: withValueAt(members[step] ?? null, rest, value) };
}

export function innerSlot(
  outer: Slot,
  steps: Path,
  inner: Pick<Slot, "label" | "type" | "value"> & Partial<Slot>,
): Slot {
  return {
    ...outer,
    ...inner,
    label: `${outer.label} ${inner.label}`,
    isReadOnly: outer.isReadOnly || inner.isReadOnly === true,
    set: (value, options) => outer.set(value, { ...options, path: [...steps, ...(options?.path ?? [])] }),
  };
}

/** "moveSpeed" and "move_speed" become "Move Speed". */
export function labelOf(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1$3 $2$4");
  const words = spaced.split(/[_ ]+/).filter(Boolean);
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(" ") || name;
}

export function textOf(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
