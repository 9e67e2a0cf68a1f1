// The list of what a class declares.
import { Box, ChartSpline, type LucideIcon, Plus, Replace, SquareFunction, Workflow, Zap } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { call } from "../api";
import { IconButton, ToneIcon } from "../ui/controls";
import { dragSource } from "../state/dragging";
import { Popover } from "../ui/Picker";
import { type Choice, Chooser } from "./Chooser";
import { LiveValue } from "./DebugBar";
import { addCustomEvent, addEvent, addFunction, addTimeline, addVariable, type List } from "./declarations";
import { classNameOf } from "./model";
import { type Session, useGraph, useSession } from "./session";

interface RowProps {
  name: string;
  icon?: LucideIcon;
  isCurrent: boolean;
  isFaulty?: boolean;
  onClick: () => void;
  children?: ReactNode;
}

function Row({ name, icon: Icon, isCurrent, isFaulty, onClick, children }: RowProps) {
  return (
    <button type="button" className="member" aria-label={name} aria-current={isCurrent} onClick={onClick}>
      {Icon ? <Icon /> : <i />}
      <span className="ellipsis">{name}</span>
      {isFaulty && <ToneIcon tone="error" />}
      <span className="spacer" />
      {children}
    </button>
  );
}

export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <section className="graph-section" aria-label={title}>
      <header>
        <h3 className="spacer">{title}</h3>
        {actions}
      </header>
      {children}
    </section>
  );
}

async function fetchOverrides(session: Session): Promise<Choice[]> {
  const { entries } = await call("graph/palette", session.about);
  const { document, choices } = session.state;
  const events = entries.filter(({ node }) => node.kind === "event");
  const done = [...(document.functions ?? []), ...(document.nodes ?? []).filter(({ kind }) => kind === "event")];
  const taken = [...done, ...events.map(({ node }) => node)].map(({ name }) => name);
  return [
    ...events
      .filter(({ node }) => !done.some(({ name }) => name === node.name))
      .map((entry) => ({ ...entry, choose: () => session.track(addEvent(session, entry.stem, entry.node)) })),
    ...(choices?.overridable ?? [])
      .filter(({ name }) => !taken.includes(name))
      .map(({ name, detail }) => ({
        title: name,
        category: "Functions",
        detail,
        choose: () => addFunction(session, name),
      })),
  ];
}

function Overrides({ close }: { close: () => void }) {
  const session = useSession();
  const [choices, setChoices] = useState<Choice[] | null>(null);
  useEffect(() => session.track(fetchOverrides(session).then(setChoices)), [session]);
  return <Chooser subject="overrides" choices={choices} close={close} />;
}

function Events() {
  const session = useSession();
  const nodes = useGraph(({ document }) => document.nodes);
  const selected = useGraph(({ selection }) => (selection.size === 1 ? [...selection][0] : undefined));
  const isInside = useGraph(({ scope }) => scope === undefined);
  const actions = (
    <>
      <Popover label="Overrides" trigger={<IconButton icon={Replace} label="Override" />}>
        {(close) => <Overrides close={close} />}
      </Popover>
      <IconButton icon={Plus} label="Add custom event" onClick={() => session.track(addCustomEvent(session))} />
    </>
  );
  const showEventGraph = () => {
    session.enter(undefined);
    session.show("class");
  };
  return (
    <Section title="Events" actions={actions}>
      {!isInside && <Row name="Event graph" icon={Workflow} isCurrent={false} onClick={showEventGraph} />}
      {nodes
        ?.filter(({ kind }) => kind === "event" || kind === "customEvent")
        .map(({ id, name = id }) => (
          <Row key={id} name={name} icon={Zap} isCurrent={id === selected} onClick={() => session.reveal(id)} />
        ))}
    </Section>
  );
}

const LISTS = {
  functions: { title: "Functions", noun: "function", icon: SquareFunction, add: addFunction },
  variables: { title: "Variables", noun: "variable", icon: undefined, add: addVariable },
  timelines: { title: "Timelines", noun: "timeline", icon: ChartSpline, add: addTimeline },
};

function Declarations({ list }: { list: List }) {
  const session = useSession();
  const members = useGraph(({ document }) => document[list]);
  const analysis = useGraph((state) => state.analysis);
  const current = useGraph(({ subject }) =>
    typeof subject === "object" && subject.list === list ? subject.index : -1,
  );
  const { title, noun, icon, add } = LISTS[list];
  return (
    <Section title={title} actions={<IconButton icon={Plus} label={`Add ${noun}`} onClick={() => add(session)} />}>
      {members?.map((member, index) => (
        <div
          key={index}
          {...dragSource(() => ({ member: member.name }))}
          data-family={"type" in member ? analysis?.types[member.type]?.family : undefined}
        >
          <Row
            name={member.name}
            icon={icon}
            isCurrent={index === current}
            isFaulty={analysis?.faults.some(({ declaration }) => declaration === `${list}/${member.name}`)}
            onClick={() => session.show({ list, index })}
          >
            {"type" in member && <span className="muted ellipsis">{member.type}</span>}
            {"type" in member && <LiveValue expression={`this.${member.name}`} label={member.name} isBrief />}
          </Row>
        </div>
      ))}
    </Section>
  );
}

export function Members() {
  const session = useSession();
  const name = useGraph(({ document }) => classNameOf(session.path, document));
  const parent = useGraph(({ document }) => document.parent);
  const isCurrent = useGraph(({ subject }) => subject === "class");
  return (
    <nav className="graph-members" aria-label="Class">
      <Row name={name} icon={Box} isCurrent={isCurrent} onClick={() => session.show("class")}>
        <span className="muted ellipsis">{parent}</span>
      </Row>
      <Events />
      <Declarations list="functions" />
      <Declarations list="variables" />
      <Declarations list="timelines" />
    </nav>
  );
}
