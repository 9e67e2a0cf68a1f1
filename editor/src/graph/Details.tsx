// The settings of what is selected: the class, a declaration, a node or a comment.
import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/controls";
import { notify } from "../ui/notices";
import { quote, readAttribute, unquote, writeAttribute } from "./attributes";
import { type List, removeMember, renameMember, renamePin, usersOf, usesLocal } from "./declarations";
import { Section } from "./Members";
import { allNodes, assign, classNameOf } from "./model";
import { NodeDetails } from "./NodeDetails";
import {
  type Change,
  changerOf,
  DefaultField,
  Flag,
  NameField,
  Property,
  retype,
  Selector,
  Text,
  TypeField,
  Variables,
} from "./properties";
import type { GraphDocument, GraphFunction, Timeline, Variable } from "./protocol";
import { useGraph, useSession } from "./session";
import { TemplateField } from "./TemplateField";

const NO_PARENT = "(none)";

interface Described {
  attributes?: string;
  description?: string;
}

interface PartProps<Part> {
  part: Part;
  change: Change<Part>;
}

function attributeSetter<Part extends Described>(change: Change<Part>, name: string) {
  return (written: string | undefined) =>
    change(`Set ${name}`, (part: Described) =>
      assign(part, "attributes", writeAttribute(part.attributes, name, written)),
    );
}

function Notes<Part extends Described>({ part, change }: PartProps<Part>) {
  const setter = (key: keyof Described) => (text: string) =>
    change(`Set ${key}`, (draft: Described) => assign(draft, key, text));
  return (
    <>
      <Text label="Attributes" isLong value={part.attributes} onCommit={setter("attributes")} />
      <Text label="Description" isLong value={part.description} onCommit={setter("description")} />
    </>
  );
}

function ClassDetails({ part, change }: PartProps<GraphDocument>) {
  const session = useSession();
  const parents = useGraph(({ choices }) => choices?.parents) ?? [];
  const setParent = (name: string) => {
    const parent = parents.find((other) => other.name === name);
    change("Set parent", (draft) => {
      assign(draft, "parent", parent?.name);
      assign(draft, "parentId", parent?.id);
    });
    session.track(session.fetchChoices());
  };
  const setInterfaces = (text: string) =>
    change("Set interfaces", (draft) => assign(draft, "interfaces", text.match(/[^\s,]+/g) ?? undefined));
  const setTemplate = (name: string) => change("Set template", (draft) => assign(draft, "template", name));
  return (
    <Section title="Class">
      <Property label="Parent">
        <Selector
          label="Parent"
          value={part.parent ?? NO_PARENT}
          names={[...parents.map(({ name }) => name), NO_PARENT]}
          onCommit={setParent}
        />
      </Property>
      <TemplateField name={part.template ?? ""} onCommit={setTemplate} />
      <Text label="Interfaces" value={part.interfaces?.join(", ")} onCommit={setInterfaces} />
      <Flag
        label="Abstract"
        value={part.abstract}
        onCommit={(on) => change("Set abstract", (draft) => assign(draft, "abstract", on))}
      />
      <Flag
        label="Final"
        value={part.final}
        onCommit={(on) => change("Set final", (draft) => assign(draft, "final", on))}
      />
      <Notes part={part} change={change} />
    </Section>
  );
}

function VariableDetails({ part, change }: PartProps<Variable>) {
  const read = (name: string) => readAttribute(part.attributes, name);
  return (
    <>
      <Property label="Type">
        <TypeField
          label="Type"
          value={part.type}
          onCommit={(type) => change("Set type", (draft) => retype(draft, type))}
        />
      </Property>
      <Property label="Default">
        <DefaultField variable={part} change={change} />
      </Property>
      <Flag
        label="Editable"
        value={read("EditAnywhere") !== undefined}
        onCommit={(on) => attributeSetter(change, "EditAnywhere")(on ? "" : undefined)}
      />
      <Text
        label="Range"
        placeholder="min, max"
        value={read("Range")}
        onCommit={(text) => attributeSetter(change, "Range")(text || undefined)}
      />
      {["Group", "Tooltip"].map((name) => (
        <Text
          key={name}
          label={name}
          value={unquote(read(name) ?? "")}
          onCommit={(text) => attributeSetter(change, name)(text ? quote(text) : undefined)}
        />
      ))}
      <Notes part={part} change={change} />
    </>
  );
}

function FunctionDetails({ part, change }: PartProps<GraphFunction>) {
  const { path } = useSession();
  const calls = (draft: GraphDocument) => usersOf(allNodes(draft), classNameOf(path, draft), "functions", part);
  const ofKind = ({ nodes = [] }: GraphFunction, kind: string) => nodes.filter((node) => node.kind === kind);
  const renameLocal = ({ nodes = [] }: GraphFunction, _: GraphDocument, from: string, to: string) => {
    for (const node of nodes) if (node.name === from && usesLocal(node, part)) node.name = to;
  };
  const common = { owner: part, change };
  return (
    <>
      {!part.override && (
        <Flag
          label="Pure"
          value={part.pure}
          onCommit={(on) => change("Set pure", (draft) => assign(draft, "pure", on))}
        />
      )}
      <Notes part={part} change={change} />
      {!part.override && (
        <>
          <Variables
            {...{ title: "Parameters", noun: "parameter", list: "parameters" as const, ...common }}
            onRename={(owner, draft, from, to) => {
              renamePin(draft, calls(draft), "input", from, to);
              renamePin(draft, ofKind(owner, "entry"), "output", from, to);
              renameLocal(owner, draft, from, to);
            }}
          />
          <Variables
            {...{ title: "Results", noun: "result", list: "results" as const, ...common }}
            onRename={(owner, draft, from, to) => {
              renamePin(draft, calls(draft), "output", from, to);
              renamePin(draft, ofKind(owner, "return"), "input", from, to);
            }}
          />
        </>
      )}
      <Variables title="Locals" noun="local" list="locals" {...common} onRename={renameLocal} />
    </>
  );
}

function TimelineDetails({ part, change }: PartProps<Timeline>) {
  const setLength = (text: string) => {
    const length = text.trim() === "" ? undefined : Number(text);
    if (length === undefined || (Number.isFinite(length) && length >= 0))
      change("Set length", (draft) => assign(draft, "length", length));
    else notify("error", `"${text}" is not a number of seconds`);
  };
  return (
    <>
      <Text label="Length" placeholder="To the last key" value={part.length?.toString()} onCommit={setLength} />
      <Flag
        label="Loop"
        value={part.loop}
        onCommit={(on) => change("Set loop", (draft) => assign(draft, "loop", on))}
      />
    </>
  );
}

function MemberDetails({ list, index }: { list: List; index: number }) {
  const session = useSession();
  const member = useGraph(({ document }) => document[list]?.[index]);
  if (!member) return null;
  const propsOf = <Part,>(
    find: (document: GraphDocument) => Part[] | undefined,
    View: (props: PartProps<Part>) => ReactNode,
  ) => {
    const part = find(session.state.document)?.[index];
    return part && <View part={part} change={changerOf(session, (draft) => find(draft)?.[index])} />;
  };
  const title = { variables: "Variable", functions: "Function", timelines: "Timeline" }[list];
  const remove = (
    <IconButton icon={Trash2} label={`Delete ${member.name}`} onClick={() => removeMember(session, list, index)} />
  );
  return (
    <Section title={title} actions={remove}>
      <Property label="Name">
        <NameField label="Name" value={member.name} onCommit={(name) => renameMember(session, list, index, name)} />
      </Property>
      {list === "variables" && propsOf(({ variables }) => variables, VariableDetails)}
      {list === "functions" && propsOf(({ functions }) => functions, FunctionDetails)}
      {list === "timelines" && propsOf(({ timelines }) => timelines, TimelineDetails)}
    </Section>
  );
}

function WholeClass() {
  const session = useSession();
  const document = useGraph((state) => state.document);
  return <ClassDetails part={document} change={changerOf(session, (draft) => draft)} />;
}

export function Details() {
  const subject = useGraph((state) => state.subject);
  return (
    <aside className="graph-details" aria-label="Details">
      {subject === "class" && <WholeClass />}
      {subject === "node" && <NodeDetails />}
      {typeof subject === "object" && <MemberDetails key={`${subject.list}/${subject.index}`} {...subject} />}
    </aside>
  );
}
