import * as Context from "@radix-ui/react-context-menu";
import * as Dropdown from "@radix-ui/react-dropdown-menu";
import * as Menubar from "@radix-ui/react-menubar";
import type { LucideIcon } from "lucide-react";
import { type ReactElement, useRef } from "react";

export interface Command {
  label: string;
  icon?: LucideIcon;
  /** As "Ctrl+Shift+Z". Ctrl also stands for the Command key. */
  shortcut?: string;
  disabled?: boolean;
  run: () => void;
}

/** Called when the menu opens. */
export type MenuEntries = () => (Command | "separator")[];

type Kit = typeof Context | typeof Dropdown | typeof Menubar;

function Items({ kit, entries, choose }: { kit: Kit; entries: MenuEntries; choose: (command: Command) => void }) {
  return entries().map((entry, index) =>
    entry === "separator" ? (
      <kit.Separator key={index} />
    ) : (
      <kit.Item key={index} disabled={entry.disabled} onSelect={() => choose(entry)}>
        {entry.icon ? <entry.icon /> : <span />}
        <span className="ellipsis">{entry.label}</span>
        <kbd aria-hidden>{entry.shortcut?.replace("Arrow", "")}</kbd>
      </kit.Item>
    ),
  );
}

function Content({ kit, entries }: { kit: Kit; entries: MenuEntries }) {
  // A command runs once the menu has given the focus back, so that the command can move it.
  const chosen = useRef<Command>(null);
  const runChosen = () => {
    const command = chosen.current;
    chosen.current = null;
    if (command) queueMicrotask(command.run);
  };
  return (
    <kit.Portal>
      <kit.Content className="popup menu" loop collisionPadding={8} onCloseAutoFocus={runChosen}>
        <Items kit={kit} entries={entries} choose={(command) => (chosen.current = command)} />
      </kit.Content>
    </kit.Portal>
  );
}

interface MenuProps {
  entries: MenuEntries;
  children: ReactElement;
}

export function ContextMenu({ entries, children }: MenuProps) {
  return (
    <Context.Root modal={false}>
      <Context.Trigger asChild>{children}</Context.Trigger>
      <Content kit={Context} entries={entries} />
    </Context.Root>
  );
}

/** Its child is the button that opens it. */
export function DropdownMenu({ entries, children }: MenuProps) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{children}</Dropdown.Trigger>
      <Content kit={Dropdown} entries={entries} />
    </Dropdown.Root>
  );
}

export function MenuBar({ menus }: { menus: Record<string, MenuEntries> }) {
  return (
    <Menubar.Root className="menu-bar" aria-label="Main menu">
      {Object.entries(menus).map(([title, entries]) => (
        <Menubar.Menu key={title}>
          <Menubar.Trigger>{title}</Menubar.Trigger>
          <Content kit={Menubar} entries={entries} />
        </Menubar.Menu>
      ))}
    </Menubar.Root>
  );
}

type KeyPress = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey" | "preventDefault">;

/** Runs the command whose shortcut was pressed, and says whether there was one. */
export function runShortcut(event: KeyPress, entries: ReturnType<MenuEntries>, prepare?: () => void): boolean {
  const keys = [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
    { Backspace: "Delete", " ": "Space" }[event.key] ?? event.key,
  ];
  const pressed = keys.filter(Boolean).join("+").toLowerCase();
  const command = entries.find((entry) => entry !== "separator" && entry.shortcut?.toLowerCase() === pressed);
  if (typeof command !== "object") return false;
  event.preventDefault();
  prepare?.();
  if (!command.disabled) command.run();
  return true;
}
