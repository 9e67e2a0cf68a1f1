import * as Tabs from "@radix-ui/react-tabs";
import { Ban } from "lucide-react";
import { useMemo, useState } from "react";
import { create } from "zustand";
import { includesText } from "../project/classes";
import { useEditor } from "../state/editor";
import { clearConsole, useOutput } from "../state/output";
import { IconButton, SearchField } from "../ui/controls";
import { Messages } from "./Messages";

const useTab = create(() => ({ tab: "console" }));

export function showProblems(): void {
  useTab.setState({ tab: "problems" });
}

function Console({ search }: { search: string }) {
  const lines = useOutput((output) => output.lines);
  const messages = useMemo(
    () =>
      lines
        .filter(({ text }) => includesText(text, search))
        .map((line) => ({ ...line, key: String(line.serial), message: line.text })),
    [lines, search],
  );
  return <Messages follows label="Console" messages={messages} whenEmpty="What the game prints appears here" />;
}

export function Output() {
  const { tab } = useTab();
  const [search, setSearch] = useState("");
  const problems = useEditor((editor) => editor.problems);
  const found = problems
    .map((problem, index) => ({ ...problem, key: String(index) }))
    .filter(({ message, file = "" }) => includesText(`${file} ${message}`, search));
  const worst = problems.some(({ severity }) => severity === "error") ? "error" : "warning";
  return (
    <Tabs.Root asChild value={tab} onValueChange={(tab) => useTab.setState({ tab })}>
      <section className="panel" aria-label="Output">
        <header className="panel-header">
          <Tabs.List className="tabs" aria-label="Output">
            <Tabs.Trigger value="console" className="tab">
              Console
            </Tabs.Trigger>
            <Tabs.Trigger value="problems" className="tab">
              Problems
              {problems.length > 0 && (
                <span className="badge" data-tone={worst}>
                  {problems.length}
                </span>
              )}
            </Tabs.Trigger>
          </Tabs.List>
          <SearchField label="Filter messages" value={search} onChange={setSearch} />
          <IconButton icon={Ban} label="Clear Console" onClick={clearConsole} />
        </header>
        <Tabs.Content value="console" className="panel-body messages" tabIndex={-1}>
          <Console search={search} />
        </Tabs.Content>
        <Tabs.Content value="problems" className="panel-body messages" tabIndex={-1}>
          <Messages label="Problems" messages={found} whenEmpty={search ? "Nothing matches" : "No problems"} />
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}
