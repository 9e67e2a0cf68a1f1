// The rows of which the details are made.
import { Brackets, ChevronDown, Plus, X } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { parseJson } from "../json";
import { IconButton } from "../ui/controls";
import { TextArea, TextField } from "../ui/fields";
import { describeFailure, notify } from "../ui/notices";
import { Popover } from "../ui/Picker";
import { Chooser } from "./Chooser";
import { checkFree } from "./declarations";
import { Literal } from "./Literal";
import { Section } from "./Members";
import { assign, nameMaker, own } from "./model";
import type { GraphDocument, Variable } from "./protocol";
import { type Session, useGraph } from "./session";

/** Makes one step of undo that changes a part of the document. */
export type Change<Part> = (label: string, change: (part: Part, draft: GraphDocument) => void) => void;

export function changerOf<Part>(session: Session, find: (draft: GraphDocument) => Part | undefined): Change<Part> {
  return (label, change) =>
    session.edit(label, (draft) => {
      const part = find(draft);
      if (part) change(part, draft);
    });
}

export function Property({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="graph-property">
      <span className="ellipsis">{label}</span>
      <div>{children}</div>
    </div>
  );
}

interface ValueProps<Value> {
  label: string;
  value: Value | undefined;
  onCommit: (value: Value) => void;
}

export function Text({
  label,
  value = "",
  isLong,
  ...rest
}: ValueProps<string> & { isLong?: boolean; placeholder?: string }) {
  const Field = isLong ? TextArea : TextField;
  return (
    <Property label={label}>
      <Field aria-label={label} value={value} {...rest} />
    </Property>
  );
}

export function Flag({ label, value = false, onCommit }: ValueProps<boolean>) {
  return (
    <Property label={label}>
      <input type="checkbox" aria-label={label} checked={value} onChange={() => onCommit(!value)} />
    </Property>
  );
}

/** `onCommit` throws to refuse the name. */
export function NameField({ label, value = "", onCommit }: ValueProps<string>) {
  const commit = (name: string) => {
    try {
      if (name.trim() !== value) onCommit(name.trim());
    } catch (failure) {
      notify("error", describeFailure(failure));
    }
  };
  return <TextField aria-label={label} value={value} onCommit={commit} onFocus={(event) => event.target.select()} />;
}

export function Selector({ label, value, names, onCommit }: ValueProps<string> & { names: string[] }) {
  const trigger = (
    <button type="button" className="input graph-selector" aria-label={label} title={value}>
      <span className="ellipsis spacer">{value}</span>
      <ChevronDown />
    </button>
  );
  return (
    <Popover label={label} trigger={trigger}>
      {(close) => (
        <Chooser
          subject="types"
          close={close}
          choices={names.map((title) => ({ title, choose: () => onCommit(title) }))}
        />
      )}
    </Popover>
  );
}

export function TypeField({ label, value = "", onCommit }: ValueProps<string>) {
  const names = useGraph(({ choices }) => choices?.types);
  const element = /^array<(.*)>$/.exec(value)?.[1];
  return (
    <>
      <Selector
        label={label}
        value={element ?? value}
        names={names ?? []}
        onCommit={(name) => onCommit(element === undefined ? name : `array<${name}>`)}
      />
      <IconButton
        icon={Brackets}
        label={`${label} is an array`}
        aria-pressed={element !== undefined}
        onClick={() => onCommit(element ?? `array<${value}>`)}
      />
    </>
  );
}

/** The old default goes, since it was a value of another type. */
export function retype(variable: Variable, type: string): void {
  if (variable.type !== type) assign(variable, "default", undefined);
  variable.type = type;
}

/** A default that no control suits, such as an array's, is written as in a scene. */
export function DefaultField(props: { label?: string; variable: Variable; change: Change<Variable> }) {
  const { label = "Default", variable, change } = props;
  const type = useGraph(({ analysis }) => own(analysis?.types, variable.type));
  const commit = (value: Variable["default"]) => change("Set default", (draft) => (draft.default = value));
  const commitJson = (text: string) => {
    try {
      commit(text.trim() === "" ? undefined : (parseJson(text) as Variable["default"]));
    } catch {
      notify("error", `${text} is not JSON`);
    }
  };
  if (type?.control && !type.isArray)
    return <Literal label={label} type={type} value={variable.default} onCommit={commit} />;
  const text = variable.default === undefined ? "" : JSON.stringify(variable.default);
  return (
    <TextField aria-label={label} value={text} placeholder={type?.isArray ? "[]" : "JSON"} onCommit={commitJson} />
  );
}

interface VariablesProps<Owner, List> {
  title: string;
  noun: string;
  list: List;
  owner: Owner;
  change: Change<Owner>;
  /** Takes what uses the old name along. */
  onRename: (owner: Owner, draft: GraphDocument, from: string, to: string) => void;
}

/** Parameters, results or locals. */
export function Variables<List extends string, Owner extends Partial<Record<List, Variable[]>>>(
  props: VariablesProps<Owner, List>,
) {
  const { title, noun, list, change, onRename } = props;
  const listOf = (owner: Partial<Record<List, Variable[]>>): Variable[] => (owner[list] ??= []);
  const variables: Variable[] = props.owner[list] ?? [];
  const name = nameMaker(variables.map((variable) => variable.name))(noun);
  const add = () => change(`Add ${noun}`, (owner) => listOf(owner).push({ name, type: "int" }));
  const rename = (variable: Variable, index: number, to: string) => {
    checkFree(variables, to);
    change("Rename", (owner, draft) => {
      listOf(owner)[index] = { ...variable, name: to };
      onRename(owner, draft, variable.name, to);
    });
  };
  return (
    <Section title={title} actions={<IconButton icon={Plus} label={`Add ${noun}`} onClick={add} />}>
      {variables.map((variable, index) => (
        <Fragment key={index}>
          <div className="graph-variable">
            <NameField
              label={`Name of ${noun} ${index + 1}`}
              value={variable.name}
              onCommit={(to) => rename(variable, index, to)}
            />
            <TypeField
              label={`Type of ${variable.name}`}
              value={variable.type}
              onCommit={(type) => change("Set type", (owner) => retype(listOf(owner)[index] ?? { ...variable }, type))}
            />
            <IconButton
              icon={X}
              label={`Remove ${variable.name}`}
              onClick={() => change(`Remove ${noun}`, (owner) => listOf(owner).splice(index, 1))}
            />
          </div>
          <Property label="Default">
            <DefaultField
              label={`Default of ${variable.name}`}
              variable={variable}
              change={(label, set) =>
                change(label, (owner, draft) => set(listOf(owner)[index] ?? { ...variable }, draft))
              }
            />
          </Property>
        </Fragment>
      ))}
    </Section>
  );
}
