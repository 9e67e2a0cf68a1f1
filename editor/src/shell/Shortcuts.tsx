import { Button } from "../ui/controls";
import { closeDialog, Dialog } from "../ui/Dialog";
import type { Command } from "../ui/menus";

const GESTURES = [
  { label: "Pan the viewport", shortcut: "Drag, Arrows" },
  { label: "Zoom", shortcut: "Wheel, +, -" },
  { label: "Move an entity", shortcut: "Drag, Shift+Arrows" },
  { label: "Move, rotate and scale tools", shortcut: "W, E, R" },
  { label: "Snap while dragging", shortcut: "Ctrl" },
  { label: "Select what lies beneath", shortcut: "Click again" },
  { label: "Select several", shortcut: "Ctrl or Shift+Click" },
  { label: "Reorder an entity", shortcut: "Ctrl+Up, Ctrl+Down" },
  { label: "Change a number", shortcut: "Drag its label, Up, Down" },
  { label: "In larger or smaller steps", shortcut: "Shift, Alt" },
];

export function Shortcuts({ commands }: { commands: (Command | "separator")[] }) {
  const keyed = commands.filter((command) => command !== "separator").filter(({ shortcut }) => shortcut);
  return (
    <Dialog title="Keyboard and Mouse" width={680} buttons={<Button onClick={closeDialog}>Close</Button>}>
      <dl className="shortcuts">
        {[...keyed, ...GESTURES].map(({ label, shortcut }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd className="badge">{shortcut}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
