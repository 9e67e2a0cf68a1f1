/** The controls of values that fit on one line. */
import { Box, ChevronDown, Crosshair, X } from "lucide-react";
import { useRef } from "react";
import { EntityPicker } from "../hierarchy/EntityPicker";
import { jsonNumber, numeric } from "../json";
import type { Json, TypeInfo } from "../protocol";
import { useDropTarget } from "../state/dragging";
import { select } from "../state/editor";
import { IconButton } from "../ui/controls";
import { NumberField, type Numeric, type Stepping, TextArea, TextField, useScrub } from "../ui/fields";
import { Popover } from "../ui/Picker";
import { type Slot, textOf, type TypeOfKind, useInspected } from "./values";

const AXIS_STEPPING = { step: 0.1 };

/** A number that is typed stays within its `Range`, as one that is dragged does. */
export function numberFor(type: TypeInfo, range: Slot["range"], typed: Numeric): Json {
  if (range && !(Number(typed) >= range[0])) return range[0];
  if (range && Number(typed) > range[1]) return range[1];
  return type.kind === "integer" && type.isWide ? typed : jsonNumber(typed);
}

export function steppingOf(type: TypeInfo, range: Slot["range"]): Stepping {
  if (type.kind === "integer") {
    const [min, max] = range ?? [Number(type.min), Number(type.max)];
    return { integer: true, min, max };
  }
  if (!range) return {};
  const [min, max] = range;
  return { min, max, step: 10 ** Math.floor(Math.log10((max - min) / 100 || 0.1)) };
}

/** One gesture lasts from a press of the pointer, or the coming of the focus, to the next. */
function useGesture() {
  const gesture = useRef("");
  const begin = () => (gesture.current = crypto.randomUUID());
  return { handlers: { onPointerDown: begin, onFocus: begin }, current: () => gesture.current || begin() };
}

function NumberControl({ slot, type }: { slot: Slot; type: TypeInfo }) {
  const { label, range, isReadOnly } = slot;
  const value = numeric(slot.value);
  const stepping = steppingOf(type, range);
  const gesture = useGesture();
  return (
    <>
      {range && (
        <input
          type="range"
          aria-label={label}
          disabled={isReadOnly}
          min={range[0]}
          max={range[1]}
          step={stepping.step ?? 1}
          value={value}
          style={{
            backgroundSize: `${Math.max(0, (100 * (Number(value) - range[0])) / (range[1] - range[0]))}% 4px, 100% 4px`,
          }}
          onChange={(event) => slot.set(event.target.valueAsNumber, { gesture: gesture.current() })}
          {...gesture.handlers}
        />
      )}
      <NumberField
        aria-label={label}
        disabled={isReadOnly}
        value={value}
        stepping={stepping}
        onCommit={(typed) => slot.set(numberFor(type, range, typed))}
      />
    </>
  );
}

function Axis({ slot, axis, index }: { slot: Slot; axis: string; index: number }) {
  const value = numeric(Array.isArray(slot.value) ? slot.value[index] : 0);
  const set = (next: Numeric, gesture?: string) => slot.set(jsonNumber(next), { path: [index], gesture });
  const scrub = useScrub(value, AXIS_STEPPING, set);
  const name = axis.toUpperCase();
  return (
    <span className="axis" data-axis={name}>
      <span aria-hidden {...(!slot.isReadOnly && scrub)}>
        {name}
      </span>
      <NumberField aria-label={`${slot.label} ${name}`} disabled={slot.isReadOnly} value={value} onCommit={set} />
    </span>
  );
}

function ColorControl({ slot }: { slot: Slot }) {
  const text = textOf(slot.value);
  const gesture = useGesture();
  return (
    <>
      <span className="swatch">
        <span style={{ backgroundColor: text }} />
        <input
          type="color"
          aria-label={`${slot.label} picker`}
          disabled={slot.isReadOnly}
          value={text.slice(0, 7)}
          onChange={(event) => slot.set(event.target.value + text.slice(7), { gesture: gesture.current() })}
          {...gesture.handlers}
        />
      </span>
      <TextField aria-label={slot.label} disabled={slot.isReadOnly} value={text} onCommit={slot.set} />
    </>
  );
}

interface ChoiceProps {
  label: string;
  choices: string[];
  value: string | null;
  /** Whether it offers None. */
  isNullable?: boolean;
  disabled?: boolean;
  onChange: (choice: string | null) => void;
}

export function Choice({ label, choices, value, isNullable, disabled, onChange }: ChoiceProps) {
  const listed = value === null || choices.includes(value) ? choices : [value, ...choices];
  return (
    <select
      className="input"
      aria-label={label}
      disabled={disabled}
      value={value ?? ""}
      onChange={(event) => onChange(event.target.value || null)}
    >
      {isNullable && <option value="">None</option>}
      {listed.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

function EntityControl({ slot }: { slot: Slot }) {
  const { scene, names } = useInspected();
  const { label, isReadOnly } = slot;
  const id = slot.value === null ? null : textOf(slot.value);
  const drop = useDropTarget(({ entities = [] }) => {
    const entity = entities.at(-1);
    return entity === undefined || isReadOnly ? null : { drop: () => slot.set(entity) };
  });
  const trigger = (
    <button type="button" className="input reference" aria-label={label} disabled={isReadOnly} {...drop}>
      <Box className={id === null ? "muted" : "entity-icon"} />
      <span className={`ellipsis spacer ${id === null ? "muted" : ""}`}>
        {id === null ? `None (${(slot.accepts ?? slot.type).replace(/@$/, "")})` : (names[id] ?? `#${id}`)}
      </span>
      <ChevronDown />
    </button>
  );
  return (
    <>
      <Popover label={`Choose ${label}`} trigger={trigger}>
        {(close) => (
          <EntityPicker
            scene={scene}
            accepts={slot.accepts ?? slot.type}
            onPick={(entity) => {
              close();
              slot.set(entity);
            }}
          />
        )}
      </Popover>
      {id !== null && <IconButton icon={Crosshair} label={`Go to ${label}`} onClick={() => select(id)} />}
      {id !== null && !isReadOnly && <IconButton icon={X} label={`Clear ${label}`} onClick={() => slot.set(null)} />}
    </>
  );
}

export type ScalarType = Exclude<TypeInfo, TypeOfKind<"array" | "dictionary" | "object">>;

export function ScalarControl({ slot, type }: { slot: Slot; type: ScalarType }) {
  const { label, value, isReadOnly, set } = slot;
  const common = { "aria-label": label, disabled: isReadOnly };
  switch (type.kind) {
    case "bool":
      return (
        <input type="checkbox" {...common} checked={value === true} onChange={(event) => set(event.target.checked)} />
      );
    case "string":
      return <TextArea {...common} value={textOf(value)} onCommit={set} />;
    case "integer":
    case "real":
      return <NumberControl slot={slot} type={type} />;
    case "vector":
      return type.axes.map((axis, index) => <Axis key={axis} slot={slot} axis={axis} index={index} />);
    case "color":
      return <ColorControl slot={slot} />;
    case "enum":
      return <Choice label={label} disabled={isReadOnly} choices={type.values} value={textOf(value)} onChange={set} />;
    case "class":
      return (
        <Choice
          isNullable
          label={label}
          disabled={isReadOnly}
          choices={slot.classes ?? []}
          value={typeof value === "string" ? value : null}
          onChange={set}
        />
      );
    case "entity":
      return <EntityControl slot={slot} />;
    case "opaque":
      return <code className="ellipsis muted">{value === null ? slot.type : textOf(value)}</code>;
  }
}
