import { Callout } from "../ui/controls";
import { NumberField } from "../ui/fields";
import { LiveValue } from "./DebugBar";
import { checkFree, renameDelegates, renamePin, usersOf } from "./declarations";
import { findNode, place } from "./edits";
import { Section } from "./Members";
import { allNodes, assign, classNameOf } from "./model";
import { type Change, changerOf, Flag, NameField, Property, Text, TypeField, Variables } from "./properties";
import type { Comment, GraphDocument, GraphNode, NodeView } from "./protocol";
import { boxOf, useGraph, useSession } from "./session";
import { GRID, type Shape } from "./shapes";

function parseCases(text: string): (number | string)[] {
  const lines = text.split("\n").filter((line) => line !== "");
  return lines.every((line) => /^\s*-?\d+\s*$/.test(line)) ? lines.map(Number) : lines;
}

interface SettingProps {
  setting: NonNullable<NodeView["settings"]>[number];
  node: GraphNode;
  change: Change<GraphNode>;
}

function Setting({ setting, node, change }: SettingProps) {
  const session = useSession();
  const setter =
    <Key extends keyof GraphNode>(key: Key) =>
    (value: GraphNode[Key]) =>
      change(`Set ${key}`, (draft) => assign(draft, key, value));
  const calls = (draft: GraphDocument) =>
    node.kind === "customEvent"
      ? usersOf(allNodes(draft), classNameOf(session.path, draft), "functions", { name: node.name, id: node.memberId })
      : [];
  const rename = (name: string) => {
    checkFree(
      session.state.document.nodes?.filter(({ kind }) => kind === "customEvent"),
      name,
    );
    change("Rename", (renamed, draft) => {
      if (node.kind === "customEvent") renameDelegates(draft, session.state, node.name ?? "", name);
      for (const user of [...calls(draft), renamed]) user.name = name;
    });
  };
  // Only a call has a type apart from the one that `ofId` identifies.
  const setType = (type: string) =>
    change("Set type", (draft) => Object.assign(draft, { type }, draft.of === undefined && { ofId: undefined }));

  switch (setting) {
    case "name":
      return (
        <Property label="Name">
          <NameField label="Name" value={node.name} onCommit={rename} />
        </Property>
      );
    case "type":
      return (
        <Property label="Type">
          <TypeField label="Type" value={node.type} onCommit={setType} />
        </Property>
      );
    case "count":
      return (
        <Property label="Pins">
          <NumberField
            aria-label="Pins"
            value={node.count ?? 0}
            stepping={{ integer: true, min: 0 }}
            onCommit={(count) => setter("count")(Math.max(0, Math.trunc(Number(count)) || 0))}
          />
        </Property>
      );
    case "cases": {
      const commit = (text: string) => setter("cases")(parseCases(text));
      return (
        <Text
          label="Cases"
          isLong
          placeholder="One a line: Shift+Enter"
          value={node.cases?.join("\n")}
          onCommit={commit}
        />
      );
    }
    case "text":
      return <Text label="Text" isLong placeholder="Score: {points}" value={node.text} onCommit={setter("text")} />;
    case "retriggerable":
      return <Flag label="Retriggerable" value={node.retriggerable} onCommit={setter("retriggerable")} />;
    case "parameters":
      return (
        <Variables
          {...{ title: "Parameters", noun: "parameter", list: "parameters" as const, owner: node, change }}
          onRename={(event, draft, from, to) => {
            renamePin(draft, calls(draft), "input", from, to);
            renamePin(draft, [event], "output", from, to);
          }}
        />
      );
  }
}

function OneNode({ shape: { node, view } }: { shape: Shape }) {
  const session = useSession();
  const faults = useGraph(({ faultsByNode }) => faultsByNode.get(node.id));
  const change = changerOf(session, (draft) => findNode(draft, node.id));
  return (
    <Section title={view.title} actions={<code className="muted ellipsis">{node.id}</code>}>
      {view.tooltip && <p className="graph-prose">{view.tooltip}</p>}
      {faults?.map(({ severity, message }, index) => (
        <Callout key={index} tone={severity}>
          {message}
        </Callout>
      ))}
      {view.settings?.map((setting) => (
        <Setting key={setting} {...{ setting, node, change }} />
      ))}
      {[...view.inputs, ...view.outputs].map(
        ({ name, expression }, index) =>
          expression !== undefined && (
            <div key={index} className="pin-value">
              <Property label={name}>
                <LiveValue expression={expression} label={name} />
              </Property>
            </div>
          ),
      )}
    </Section>
  );
}

function OneComment({ comment }: { comment: Comment }) {
  const session = useSession();
  useGraph(({ document }) => document.layout);
  const box = boxOf(session.state, comment.id);
  const change = changerOf(session, ({ comments }) => comments?.find(({ id }) => id === comment.id));
  const resize = (side: "width" | "height", length: number) =>
    change("Resize comment", (_, draft) => place(draft, comment.id, { ...box, [side]: Math.max(GRID, length) }));
  return (
    <Section title="Comment">
      <Text
        label="Text"
        isLong
        value={comment.text}
        onCommit={(text) => change("Edit comment", (draft) => (draft.text = text))}
      />
      <Property label="Size">
        {(["width", "height"] as const).map((side) => (
          <NumberField
            key={side}
            aria-label={side}
            value={box[side]}
            stepping={{ step: GRID }}
            onCommit={(length) => resize(side, Number.isFinite(length) ? Number(length) : box[side])}
          />
        ))}
      </Property>
    </Section>
  );
}

export function NodeDetails() {
  const selection = useGraph((state) => state.selection);
  const [id = ""] = selection.size === 1 ? selection : [];
  const shape = useGraph(({ diagram }) => diagram.shapes.get(id));
  const comment = useGraph(({ document }) => document.comments?.find((other) => other.id === id));
  if (shape) return <OneNode key={id} shape={shape} />;
  if (comment) return <OneComment key={id} comment={comment} />;
  return <p className="graph-prose">{selection.size} selected</p>;
}
