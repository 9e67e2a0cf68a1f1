import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { Member } from "../protocol";

interface SectionsProps<M extends Member> {
  members: M[];
  children: (member: M) => ReactNode;
}

/** Puts members under their `Header`s and into their `Group`s. A group stands where its first member does. */
export function Sections<M extends Member>({ members, children }: SectionsProps<M>) {
  const render = (member: M) => (
    <Fragment key={member.name}>
      {member.header !== undefined && <h4 className="property-header">{member.header}</h4>}
      {children(member)}
    </Fragment>
  );
  return members.map((member) => {
    if (member.group === undefined) return render(member);
    const grouped = members.filter(({ group }) => group === member.group);
    return (
      grouped[0] === member && (
        <details key={member.name} className="property-group" aria-label={member.group} open>
          <summary>
            <ChevronRight />
            <span className="ellipsis">{member.group}</span>
          </summary>
          {grouped.map(render)}
        </details>
      )
    );
  });
}
