import { Component, FileCode, type LucideIcon, Workflow } from "lucide-react";
import { useState } from "react";
import type { ClassInfo } from "../protocol";
import { useEditor } from "../state/editor";
import { Picker } from "../ui/Picker";

const LANGUAGE_NAMES: Record<string, string | undefined> = {
  as: "AngelScript",
  angelscript: "AngelScript",
  c: "C",
  lua: "Lua",
  graph: "Graph",
};

/** Of a language, or of its provider. */
export function languageName(key: string): string {
  return (Object.hasOwn(LANGUAGE_NAMES, key) ? LANGUAGE_NAMES[key] : undefined) ?? key;
}

export function iconOfClass({ kind, provider }: Pick<ClassInfo, "kind" | "provider">): LucideIcon {
  return kind === "component" ? Component : provider === "graph" ? Workflow : FileCode;
}

export function includesText(text: string, search: string): boolean {
  return text.toLowerCase().includes(search.trim().toLowerCase());
}

export function ClassLabel({ info }: { info: ClassInfo }) {
  const Icon = iconOfClass(info);
  return (
    <>
      <Icon className="entity-icon" />
      <span className="ellipsis">{info.name}</span>
      <span className="row-detail">{info.kind === "component" ? "Component" : languageName(info.provider ?? "")}</span>
    </>
  );
}

/** Lists the classes that can be attached, with those whose name starts as the search does first. */
export function ClassPicker({ onPick }: { onPick: (className: string) => void }) {
  const classes = useEditor((editor) => editor.classes);
  const [search, setSearch] = useState("");
  const [cursor, setCursor] = useState(0);
  const rank = ({ name }: ClassInfo) => Number(!name.toLowerCase().startsWith(search.trim().toLowerCase()));
  const rows = classes
    .filter(({ name, isAttachable }) => isAttachable && includesText(name, search))
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name))
    .map((info) => ({ key: info.name, depth: 0, info }));
  return (
    <Picker
      flat
      subject="classes"
      search={search}
      onSearch={(text) => {
        setSearch(text);
        setCursor(0);
      }}
      model={{
        count: rows.length,
        rowAt: (index) => rows[index],
        cursor,
        moveTo: setCursor,
        open: ({ key }) => onPick(key),
      }}
      rowProps={({ key, info }) => ({
        "aria-label": key,
        title: info.documentation,
        onClick: () => onPick(key),
        onDoubleClick: undefined,
      })}
      renderRow={({ info }) => <ClassLabel info={info} />}
    />
  );
}
