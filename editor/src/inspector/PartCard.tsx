import { Ellipsis, FileCode, Play, Trash2, TriangleAlert } from "lucide-react";
import { ClassPicker, iconOfClass, languageName } from "../project/classes";
import type { Orphan, Part } from "../protocol";
import { canRestructure, isHost, useEditor } from "../state/editor";
import { edit } from "../state/edits";
import { openFile } from "../state/files";
import { Button, Callout, IconButton } from "../ui/controls";
import { DropdownMenu } from "../ui/menus";
import { attempt } from "../ui/notices";
import { Popover } from "../ui/Picker";
import { Card } from "./Card";
import { Fields } from "./Fields";
import { labelOf, useInspected } from "./values";

function useAddress(part: Part) {
  const { scene, id } = useInspected();
  return { scene, entity: id, part: part.key };
}

function SavedValue({ orphan }: { orphan: Orphan }) {
  return (
    <code className="saved-value">
      {orphan.name} = {JSON.stringify(orphan.value)}
    </code>
  );
}

function OrphanNote({ part, orphan }: { part: Part; orphan: Orphan }) {
  const address = { ...useAddress(part), field: orphan.name };
  const heirs = () =>
    part.heirs.map((heir) => ({
      label: `To ${labelOf(heir)}`,
      run: () => attempt(edit("orphan.migrate", { ...address, heir })),
    }));
  return (
    <Callout tone="warning" role="group" aria-label={`Orphan ${orphan.name}`}>
      <div className="callout-body">
        <SavedValue orphan={orphan} />
        <p>An orphan: {orphan.problem}</p>
        <div className="buttons">
          <DropdownMenu entries={heirs}>
            <Button small disabled={part.heirs.length === 0}>
              Migrate…
            </Button>
          </DropdownMenu>
          <Button small onClick={() => attempt(edit("orphan.discard", address))}>
            Discard
          </Button>
        </div>
      </div>
    </Callout>
  );
}

function UnloadableNote({ part }: { part: Part }) {
  const address = useAddress(part);
  return (
    <Callout tone="warning">
      <div className="callout-body">
        <p>It cannot be loaded: {part.problem}</p>
        {part.orphans.map((orphan, index) => (
          <SavedValue key={index} orphan={orphan} />
        ))}
        <p>It stays in the scene with all its values.</p>
        <div className="buttons">
          <Popover label="Migrate to a class" trigger={<Button small>Migrate…</Button>}>
            {(close) => (
              <ClassPicker
                onPick={(heir) => {
                  close();
                  attempt(edit("orphan.migrate", { ...address, heir }));
                }}
              />
            )}
          </Popover>
        </div>
      </div>
    </Callout>
  );
}

function PartMenu({ part }: { part: Part }) {
  const address = useAddress(part);
  const { source } = part;
  const commands = () => [
    { label: "Open Script", icon: FileCode, disabled: !source, run: () => source && openFile(source.file, source) },
    {
      label: "Remove",
      icon: Trash2,
      disabled: !canRestructure(useEditor.getState()) || part.isFromTemplate,
      run: () => attempt(edit("part.detach", address)),
    },
  ];
  return (
    <DropdownMenu entries={commands}>
      <IconButton icon={Ellipsis} label={`Options of ${part.name}`} />
    </DropdownMenu>
  );
}

export function PartCard({ part }: { part: Part }) {
  const address = useAddress(part);
  const hasMenu = !useEditor(isHost);
  const tools = (
    <>
      {part.provider !== null && part.kind === "behaviour" && (
        <span className="badge">{languageName(part.provider)}</span>
      )}
      {hasMenu && <PartMenu part={part} />}
    </>
  );
  if (part.problem !== undefined) {
    return (
      <Card title={part.name} icon={TriangleAlert} tools={tools}>
        <UnloadableNote part={part} />
      </Card>
    );
  }
  const isEmpty = part.fields.length + part.buttons.length + part.orphans.length === 0;
  return (
    <Card title={part.name} icon={iconOfClass(part)} tools={tools}>
      {isEmpty && <p className="property-note">No editable fields</p>}
      <Fields fields={part.fields} part={part.key} />
      {part.buttons.length > 0 && (
        <div className="buttons">
          {part.buttons.map(({ name, label, tooltip }) => (
            <Button
              key={name}
              small
              title={tooltip}
              onClick={() => attempt(edit("part.call", { ...address, function: name }))}
            >
              <Play />
              <span className="ellipsis">{label === name ? labelOf(name) : label}</span>
            </Button>
          ))}
        </div>
      )}
      {part.orphans.map((orphan, index) => (
        <OrphanNote key={index} part={part} orphan={orphan} />
      ))}
    </Card>
  );
}
