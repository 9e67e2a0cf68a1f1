import { useMemo, useState } from "react";
import { Picker } from "../ui/Picker";
import type { TreeRow } from "../ui/Tree";

export interface Choice {
  title: string;
  category?: string;
  detail?: string;
  tooltip?: string;
  choose: () => void;
}

type Row = TreeRow & { title: string; choice?: Choice };

/** A longer list starts with its categories closed. */
const MOST_OPEN_ROWS = 40;

function squash(text: string): string {
  return text.toLowerCase().replace(/[\s_]/g, "");
}

/** Lower is better, and Infinity is no match. */
function rank({ title, category = "", detail = "" }: Choice, search: string): number {
  const [name, words] = [squash(title), search.toLowerCase().split(/[\s_]+/)];
  if (name.startsWith(words.join(""))) return name.length;
  if (words.every((word) => name.includes(word))) return 1000 + name.length;
  const all = squash(title + category + detail);
  return words.every((word) => all.includes(word)) ? 2000 + name.length : Infinity;
}

function rowOf(choice: Choice, index: number, depth: number): Row {
  return { key: String(index), depth, title: choice.title, choice };
}

function matches(choices: Choice[], search: string): Row[] {
  return choices
    .map((choice, index) => ({ row: rowOf(choice, index, 0), cost: rank(choice, search) }))
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost)
    .map(({ row }) => row);
}

function byCategory(choices: Choice[], toggled: string[]): Row[] {
  const groups = new Map<string | undefined, Row[]>();
  choices.forEach((choice, index) => {
    const rows = groups.get(choice.category) ?? [];
    rows.push(rowOf(choice, index, Number(choice.category !== undefined)));
    groups.set(choice.category, rows);
  });
  return [...groups].flatMap(([title, rows]) => {
    if (title === undefined) return rows;
    const expanded = toggled.includes(title) !== choices.length <= MOST_OPEN_ROWS;
    return [{ key: `/${title}`, depth: 0, title, expanded }, ...(expanded ? rows : [])];
  });
}

interface ChooserProps {
  subject: string;
  /** Null while they are fetched, during which the search can already be typed. */
  choices: Choice[] | null;
  /** Called before a choice runs. */
  close: () => void;
}

/** A searchable list, in categories. */
export function Chooser({ subject, choices, close }: ChooserProps) {
  const [search, setSearch] = useState("");
  const [cursor, setCursor] = useState(0);
  const [toggled, setToggled] = useState<string[]>([]);
  const words = search.trim();
  const rows = useMemo(
    () => (words ? matches(choices ?? [], words) : byCategory(choices ?? [], toggled)),
    [choices, words, toggled],
  );

  const toggle = ({ title }: Row) =>
    setToggled(toggled.includes(title) ? toggled.filter((other) => other !== title) : [...toggled, title]);
  const open = (row: Row) => {
    if (row.choice) close();
    (row.choice?.choose ?? toggle)(row);
  };
  const current = rows[cursor]?.choice;
  return (
    <div className="chooser" aria-busy={choices === null}>
      <Picker
        subject={subject}
        search={search}
        onSearch={(text) => {
          setSearch(text);
          setCursor(0);
        }}
        model={{ count: rows.length, rowAt: (index) => rows[index], cursor, moveTo: setCursor, toggle, open }}
        rowProps={(row) => ({
          "aria-label": row.title,
          title: row.choice?.detail,
          onClick: () => open(row),
          onDoubleClick: undefined,
        })}
        renderRow={({ title, choice }) => (
          <>
            <span className={choice ? "choice-title ellipsis" : "choice-category ellipsis"}>{title}</span>
            <span className="choice-detail muted ellipsis">{choice?.detail}</span>
            {words && choice?.category && <span className="badge">{choice.category}</span>}
          </>
        )}
      />
      {current?.tooltip && <p className="choice-tooltip">{current.tooltip}</p>}
    </div>
  );
}
