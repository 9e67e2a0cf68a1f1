import { ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

/** By title, so that a class stays folded from one entity to the next. */
const useFolded = create<{ titles: string[] }>(() => ({ titles: [] }));

interface CardProps {
  title: string;
  icon: LucideIcon;
  tools?: ReactNode;
  children: ReactNode;
}

export function Card({ title, icon: Icon, tools, children }: CardProps) {
  const { titles } = useFolded();
  const isOpen = !titles.includes(title);
  const toggle = () =>
    useFolded.setState({ titles: isOpen ? [...titles, title] : titles.filter((other) => other !== title) });
  return (
    <div className="card" role="group" aria-label={title}>
      <h3>
        <button type="button" className="fold" aria-expanded={isOpen} onClick={toggle}>
          <ChevronRight />
          <Icon className="entity-icon" />
          <span className="ellipsis">{title}</span>
        </button>
        {tools}
      </h3>
      {isOpen && <div className="card-body">{children}</div>}
    </div>
  );
}
