import * as Radix from "@radix-ui/react-popover";
import { useEffect, useMemo, useState } from "react";
import { call } from "../api";
import { type Choice, Chooser } from "./Chooser";
import { findPin } from "./edits";
import { addNode, fetchVerdicts, isAccepted, link, opposite } from "./linking";
import { nodesOf, scopesOf } from "./model";
import type { PaletteEntry, PinRef } from "./protocol";
import { type GraphState, type Session, useSession } from "./session";

type Request = NonNullable<GraphState["palette"]>;

function existingNodes(session: Session): Choice[] {
  const { document, views } = session.state;
  return scopesOf(document).flatMap((scope) =>
    nodesOf(document, scope).map(({ id, values = {} }) => ({
      title: views.get(id)?.title ?? id,
      category: scope ?? "Event graph",
      detail: [id, ...Object.values(values).map((value) => JSON.stringify(value))].join(" "),
      choose: () => session.reveal(id),
    })),
  );
}

/** The pins that would take the wire, so that a link needs no pointer. */
async function existingPins(session: Session, from: PinRef): Promise<Choice[]> {
  const verdicts = await fetchVerdicts(session, from);
  return [...verdicts.values()].filter(isAccepted).map(({ node, pin }) => ({
    title: `Link to ${node}.${pin}`,
    category: "In this graph",
    detail: session.state.views.get(node)?.title,
    choose: () => session.track(link(session, verdicts, from, { node, pin, side: opposite(from) })),
  }));
}

async function fetchChoices(session: Session, { at, from, finds, member }: Request): Promise<Choice[]> {
  if (finds) return existingNodes(session);
  const [{ entries }, pins] = await Promise.all([
    call("graph/palette", { ...session.about, function: session.state.scope, from }),
    from ? existingPins(session, from) : [],
  ]);
  const isWanted = ({ node }: PaletteEntry) => member === undefined || (node.name === member && node.of === undefined);
  const nodes = entries
    .filter(isWanted)
    .map((entry) => ({ ...entry, choose: () => session.track(addNode(session, entry, at, from)) }));
  return [...nodes, ...pins];
}

export function Palette({ request, onClosed }: { request: Request; onClosed: () => void }) {
  const session = useSession();
  const [choices, setChoices] = useState<Choice[] | null>(null);
  useEffect(() => session.track(fetchChoices(session, request).then(setChoices)), [session, request]);
  const anchor = useMemo(
    () => ({ current: { getBoundingClientRect: () => new DOMRect(request.screen.x, request.screen.y) } }),
    [request],
  );

  const close = () => {
    session.set({ palette: null });
    onClosed();
  };
  const pin = request.from && findPin(session.state, request.from);
  const verb = request.from?.side === "input" ? "give" : "take";
  const heading = pin && pin.family !== "exec" ? `Nodes that ${verb} ${pin.type}` : "Add a node";
  return (
    <Radix.Root open>
      <Radix.Anchor virtualRef={anchor} />
      <Radix.Portal>
        <Radix.Content
          className="popup popover graph-palette"
          aria-label="Palette"
          align="start"
          collisionPadding={8}
          onEscapeKeyDown={close}
          onPointerDownOutside={close}
          onCloseAutoFocus={(event) => event.preventDefault()}
        >
          <h3 data-family={pin?.family}>{request.finds ? "Find a node" : heading}</h3>
          <Chooser subject="nodes" choices={choices} close={close} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
