/** The rows of a value: one for most, and a fold for arrays, dictionaries and objects. */
import { ArrowDown, ArrowUp, ChevronRight, Copy, Ellipsis, Plus, Trash2 } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { numeric } from "../json";
import type { Json } from "../protocol";
import { Button, IconButton } from "../ui/controls";
import { TextField, useScrub } from "../ui/fields";
import { DropdownMenu } from "../ui/menus";
import { notify } from "../ui/notices";
import { Sections } from "./Sections";
import { Choice, numberFor, ScalarControl, type ScalarType, steppingOf } from "./scalars";
import { innerSlot, isObject, type JsonObject, labelOf, type Slot, type TypeOfKind, useInspected } from "./values";

/** How a row is shown, whatever its type. */
interface Look {
  /** In the left column. An element takes the place of the label. */
  title: string | React.ReactElement;
  tooltip?: string;
  isOverridden?: boolean;
  /** At the right edge. */
  action?: ReactNode;
}

interface RowProps extends Look {
  labelProps?: ComponentProps<"span">;
  fold?: { label: string; isOpen: boolean; toggle: () => void };
  children: ReactNode;
}

function Row({ title, tooltip, isOverridden, action, labelProps, fold, children }: RowProps) {
  const isText = typeof title === "string";
  return (
    <div className="property" data-overridden={isOverridden ? "" : undefined} title={tooltip}>
      <div className="property-name">
        {fold && (
          <button
            type="button"
            className="fold"
            aria-label={fold.label}
            aria-expanded={fold.isOpen}
            onClick={fold.toggle}
          >
            <ChevronRight />
            {isText && <span className="ellipsis">{title}</span>}
          </button>
        )}
        {!isText && title}
        {isText && !fold && (
          <span className="ellipsis spacer" {...labelProps}>
            {title}
          </span>
        )}
      </div>
      <div className="property-value">{children}</div>
      {action}
    </div>
  );
}

function Scalar({ slot, type, look }: { slot: Slot; type: ScalarType; look: Look }) {
  const scrub = useScrub(numeric(slot.value), steppingOf(type, slot.range), (value, gesture) =>
    slot.set(numberFor(type, slot.range, value), { gesture }),
  );
  const isScrubbed = !slot.isReadOnly && (type.kind === "integer" || type.kind === "real");
  return (
    <Row {...look} labelProps={isScrubbed ? scrub : undefined}>
      <ScalarControl slot={slot} type={type} />
    </Row>
  );
}

const PAGE = 20;
const MOST_OPEN_AT_FIRST = 8;

interface CollectionProps {
  slot: Slot;
  look: Look;
  count: number;
  summary: string;
  renderItem: (index: number) => ReactNode;
  /** Gets a function that shows the new last item. */
  renderAdd: (showEnd: () => void) => ReactNode;
}

/** A long collection is shown a page at a time. */
function Collection({ slot, look, count, summary, renderItem, renderAdd }: CollectionProps) {
  const [isOpen, setOpen] = useState(count <= MOST_OPEN_AT_FIRST);
  const [wanted, setPage] = useState(0);
  const pages = Math.max(1, Math.ceil(count / PAGE));
  const page = Math.min(wanted, pages - 1);
  const indexes = Array.from({ length: Math.min(PAGE, count - page * PAGE) }, (_, index) => page * PAGE + index);
  const showEnd = () => {
    setOpen(true);
    setPage(Math.floor(count / PAGE));
  };
  return (
    <>
      <Row {...look} fold={{ label: slot.label, isOpen, toggle: () => setOpen(!isOpen) }}>
        <span className="ellipsis spacer muted">{summary}</span>
        {isOpen && pages > 1 && (
          <span className="pager">
            Page
            <input
              type="number"
              className="input"
              aria-label={`Page of ${slot.label}`}
              min={1}
              max={pages}
              value={page + 1}
              onChange={(event) => setPage(Math.max(0, Math.trunc(event.target.valueAsNumber || 1) - 1))}
            />
          </span>
        )}
        {!slot.isReadOnly && renderAdd(showEnd)}
      </Row>
      {isOpen && count > 0 && <div className="nested">{indexes.map(renderItem)}</div>}
    </>
  );
}

function ArrayProperty({ slot, type, look }: { slot: Slot; type: TypeOfKind<"array">; look: Look }) {
  const zero = useInspected().types[type.element]?.zero ?? null;
  const items = Array.isArray(slot.value) ? slot.value : [];
  const renderItem = (index: number) => {
    const value = items[index] ?? null;
    const moveTo = (place: number) => slot.set(items.toSpliced(index, 1).toSpliced(place, 0, value));
    const commands = () => [
      { label: "Move Up", icon: ArrowUp, disabled: index === 0, run: () => moveTo(index - 1) },
      { label: "Move Down", icon: ArrowDown, disabled: index === items.length - 1, run: () => moveTo(index + 1) },
      { label: "Duplicate", icon: Copy, run: () => slot.set(items.toSpliced(index, 0, value)) },
      { label: "Remove", icon: Trash2, run: () => slot.set(items.toSpliced(index, 1)) },
    ];
    const item = innerSlot(slot, [index], { label: String(index), type: type.element, value });
    const action = !slot.isReadOnly && (
      <DropdownMenu entries={commands}>
        <IconButton icon={Ellipsis} label={`Options of ${item.label}`} />
      </DropdownMenu>
    );
    return <Property key={index} slot={item} title={String(index)} action={action} />;
  };
  const renderAdd = (showEnd: () => void) => (
    <IconButton
      icon={Plus}
      label={`Add to ${slot.label}`}
      onClick={() => {
        slot.set([...items, zero]);
        showEnd();
      }}
    />
  );
  const summary = items.length === 1 ? "1 item" : `${items.length.toLocaleString("en")} items`;
  return <Collection {...{ slot, look, summary, renderItem, renderAdd }} count={items.length} />;
}

const NEW_ENTRIES: Record<string, Json> = { Text: "", Number: 0, Boolean: false, Dictionary: {} };

function entrySlot(dictionary: Slot, key: string, value: Json): Slot {
  if (isObject(value) && typeof value.$type === "string") {
    return innerSlot(dictionary, [key, "value"], { label: key, type: value.$type, value: value.value ?? null });
  }
  return innerSlot(dictionary, [key], {
    label: key,
    type: `json ${isObject(value) ? "dictionary" : typeof value}`,
    value,
  });
}

function DictionaryProperty({ slot, look }: { slot: Slot; look: Look }) {
  const dictionary: JsonObject = isObject(slot.value) ? slot.value : {};
  const entries = Object.entries(dictionary);
  const renderItem = (index: number) => {
    const [key, value] = entries[index] ?? ["", null];
    const rename = (name: string) => {
      if (Object.hasOwn(dictionary, name)) notify("error", `${slot.label} already has the key "${name}"`);
      else slot.set(Object.fromEntries(entries.with(index, [name, value])));
    };
    const remove = () => slot.set(Object.fromEntries(entries.toSpliced(index, 1)));
    return (
      <Property
        key={index}
        slot={entrySlot(slot, key, value)}
        title={<TextField aria-label={`Key ${key}`} disabled={slot.isReadOnly} value={key} onCommit={rename} />}
        action={!slot.isReadOnly && <IconButton icon={Trash2} label={`Remove ${slot.label} ${key}`} onClick={remove} />}
      />
    );
  };
  const add = (value: Json) => {
    let key = "key";
    for (let number = 2; Object.hasOwn(dictionary, key); number++) key = `key${number}`;
    slot.set({ ...dictionary, [key]: value });
  };
  const renderAdd = (showEnd: () => void) => (
    <DropdownMenu
      entries={() =>
        Object.entries(NEW_ENTRIES).map(([label, value]) => ({
          label,
          run: () => {
            add(value);
            showEnd();
          },
        }))
      }
    >
      <IconButton icon={Plus} label={`Add to ${slot.label}`} />
    </DropdownMenu>
  );
  const summary = entries.length === 1 ? "1 entry" : `${entries.length.toLocaleString("en")} entries`;
  return <Collection {...{ slot, look, summary, renderItem, renderAdd }} count={entries.length} />;
}

function ObjectProperty({ slot, type, look }: { slot: Slot; type: TypeOfKind<"object">; look: Look }) {
  const { types } = useInspected();
  const [isOpen, setOpen] = useState(true);
  const object = isObject(slot.value) ? slot.value : null;
  const declared = slot.type.replace(/@$/, "");
  const className = typeof object?.$class === "string" ? object.$class : declared;
  const actual = types[className]?.kind === "object" ? types[className] : type;
  const isShared = object !== null && "$ref" in object;

  const create = (name: string | null) => {
    const chosen = name === declared ? type : types[name ?? ""];
    const fresh = chosen?.kind === "object" && isObject(chosen.fresh) ? chosen.fresh : {};
    slot.set(name === null ? null : name === declared ? fresh : { ...fresh, $class: name });
  };
  const fold = { label: slot.label, isOpen, toggle: () => setOpen(!isOpen) };
  const hasMembers = object !== null && !isShared && actual.members.length > 0;
  return (
    <>
      <Row {...look} fold={hasMembers ? fold : undefined}>
        {type.isNullable ? (
          <Choice
            isNullable
            label={`Class of ${slot.label}`}
            disabled={slot.isReadOnly}
            choices={type.classes.length > 0 ? type.classes : [declared]}
            value={isShared ? "Shared with another field" : object && className}
            onChange={create}
          />
        ) : (
          <span className="ellipsis muted">{className}</span>
        )}
      </Row>
      {hasMembers && isOpen && (
        <div className="nested">
          <Sections members={actual.members}>
            {({ name, type, isReadOnly, range, accepts, classes, tooltip }) => {
              const value = object[name] ?? types[type]?.zero ?? null;
              const member = innerSlot(slot, [name], {
                label: labelOf(name),
                type,
                value,
                isReadOnly,
                isComputed: !Object.hasOwn(object, name),
                range,
                accepts,
                classes,
              });
              return <Property slot={member} title={labelOf(name)} tooltip={tooltip} />;
            }}
          </Sections>
        </div>
      )}
    </>
  );
}

/** No code runs in the editor, so a blank value here would be a wrong one. */
function Computed({ slot, look }: { slot: Slot; look: Look }) {
  return (
    <Row {...look}>
      <em
        className="ellipsis spacer muted"
        title="Its initialiser or a constructor gives it its value when the game runs"
      >
        Set by code
      </em>
      {!slot.isReadOnly && (
        <Button small aria-label={`Override ${slot.label}`} onClick={() => slot.set(slot.value)}>
          Override
        </Button>
      )}
    </Row>
  );
}

/** The types of a dictionary's plain entries. */
const JSON_TYPES: Record<string, ScalarType | TypeOfKind<"dictionary"> | undefined> = {
  "json string": { kind: "string", zero: "" },
  "json number": { kind: "real", zero: 0 },
  "json boolean": { kind: "bool", zero: false },
  "json dictionary": { kind: "dictionary", zero: {} },
};

export function Property({ slot, ...look }: { slot: Slot } & Look) {
  const type = useInspected().types[slot.type] ?? JSON_TYPES[slot.type] ?? { kind: "opaque", zero: null };
  if (slot.isComputed) return <Computed slot={slot} look={look} />;
  switch (type.kind) {
    case "array":
      return <ArrayProperty slot={slot} type={type} look={look} />;
    case "dictionary":
      return <DictionaryProperty slot={slot} look={look} />;
    case "object":
      return <ObjectProperty slot={slot} type={type} look={look} />;
    default:
      return <Scalar slot={slot} type={type} look={look} />;
  }
}
