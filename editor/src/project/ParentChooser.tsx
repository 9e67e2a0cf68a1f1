import { useState } from "react";
import type { ClassInfo } from "../protocol";
import { useEditor } from "../state/editor";
import { Callout } from "../ui/controls";
import { useOutline } from "../ui/outline";
import { Picker } from "../ui/Picker";
import { ClassLabel, includesText } from "./classes";

function Members({ title, members }: { title: string; members: { text: string; owner: string; mark?: string }[] }) {
  return (
    <div role="list" aria-label={title}>
      <h4>{title}</h4>
      {members.length === 0 && <p className="muted">None</p>}
      {members.map(({ text, owner, mark }, index) => (
        <div key={index} role="listitem">
          <code>{text}</code>
          {mark && <span className="badge">{mark}</span>}
          <span className="muted">{owner}</span>
        </div>
      ))}
    </div>
  );
}

function Inheritance({ info, language }: { info: ClassInfo; language: string }) {
  const obstacle = info.obstacles[language];
  const fields = info.fields.map(({ type, name, owner }) => ({ text: `${type} ${name}`, owner }));
  const events = info.events.map((event) => ({
    ...event,
    text: event.declaration,
    mark: event.isAbstract ? "abstract" : "",
  }));
  return (
    <div className="inheritance" tabIndex={0} role="group" aria-label={`Inherited from ${info.name}`}>
      <h3>{info.name}</h3>
      {info.documentation && <p className="muted">{info.documentation}</p>}
      {obstacle && <Callout tone="warning">{obstacle}</Callout>}
      <Members title="Inherited fields" members={fields} />
      <Members title="Events" members={events} />
    </div>
  );
}

interface ParentChooserProps {
  language: string;
  parent: string;
  onChange: (parent: string) => void;
}

/** The tree of the classes that a new one can extend, beside what it would inherit. */
export function ParentChooser({ language, parent, onChange }: ParentChooserProps) {
  const classes = useEditor((editor) => editor.classes);
  const [search, setSearch] = useState("");
  const isEligible = (info: ClassInfo) => info.obstacles[language] === null;
  const isFound = (info: ClassInfo, text: string) =>
    isEligible(info) && [info, ...info.fields, ...info.events].some(({ name }) => includesText(name, text));
  const sorted = classes.toSorted((a, b) => a.name.localeCompare(b.name));
  const branches = sorted.map((info) => ({ key: info.name, parent: info.parent, item: info }));
  const { model, openAll } = useOutline(branches, (info) => isFound(info, search), { key: parent, set: onChange });
  const chosen = classes.find(({ name }) => name === parent);

  const onSearch = (text: string) => {
    setSearch(text);
    openAll();
    const found = sorted.filter((info) => isFound(info, text));
    const named = found.filter(({ name }) => includesText(name, text)).sort((a, b) => a.name.length - b.name.length);
    const best = named[0] ?? found[0];
    if (best && text.trim()) onChange(best.name);
  };
  return (
    <div className="picker-frame">
      <Picker
        subject="parent classes"
        search={search}
        onSearch={onSearch}
        model={model}
        rowProps={({ key, item }) => ({ "aria-label": key, "aria-disabled": !isEligible(item) })}
        renderRow={({ item }) => <ClassLabel info={item} />}
      />
      {chosen && <Inheritance info={chosen} language={language} />}
    </div>
  );
}
