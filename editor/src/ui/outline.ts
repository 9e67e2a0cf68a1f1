import { useState } from "react";
import type { TreeModel, TreeRow } from "./Tree";

export interface Branch<Item> {
  key: string;
  /** Null, or a key that nothing has, makes it a root. */
  parent: string | null;
  item: Item;
}

export type OutlineRow<Item> = TreeRow & { item: Item; isMatch: boolean };

/** The model of a tree that the page holds whole. It shows what matches, under its ancestors. All starts open. */
export function useOutline<Item>(
  branches: Branch<Item>[],
  matches: (item: Item) => boolean,
  selection: { key: string | undefined; set: (key: string) => void },
) {
  const [closed, setClosed] = useState<string[]>([]);
  const byKey = new Map(branches.map((branch) => [branch.key, branch]));
  const parentOf = ({ parent }: Branch<Item>) => (parent === null ? undefined : byKey.get(parent));
  const shown = new Set<Branch<Item>>();
  for (const match of branches.filter(({ item }) => matches(item))) {
    for (let branch: typeof match | undefined = match; branch && !shown.has(branch); branch = parentOf(branch)) {
      shown.add(branch);
    }
  }
  const children = new Map<Branch<Item> | undefined, Branch<Item>[]>();
  for (const branch of branches.filter((branch) => shown.has(branch))) {
    const siblings = children.get(parentOf(branch)) ?? [];
    siblings.push(branch);
    children.set(parentOf(branch), siblings);
  }

  const rowsUnder = (parent: Branch<Item> | undefined, depth: number): OutlineRow<Item>[] =>
    (children.get(parent) ?? []).flatMap((branch) => {
      const { key, item } = branch;
      const expanded = children.has(branch) ? !closed.includes(key) : undefined;
      return [
        { key, depth, expanded, item, isMatch: matches(item) },
        ...(expanded ? rowsUnder(branch, depth + 1) : []),
      ];
    });
  const rows = rowsUnder(undefined, 0);
  const model: TreeModel<OutlineRow<Item>> = {
    count: rows.length,
    rowAt: (index) => rows[index],
    cursor: rows.findIndex(({ key }) => key === selection.key),
    moveTo: (index) => selection.set(rows[index]?.key ?? ""),
    toggle: ({ key }) => setClosed(closed.includes(key) ? closed.filter((other) => other !== key) : [...closed, key]),
  };
  return { model, openAll: () => setClosed([]) };
}
