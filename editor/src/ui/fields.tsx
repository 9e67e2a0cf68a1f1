import { type ComponentProps, type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import { attempt, notify } from "./notices";

/** It may give a promise, which says when the value has been stored. */
type Commit<Value> = (value: Value) => unknown;

/** Shows the user's latest choice in place of `value`, until whoever stores it has answered. */
export function usePending<Value>(value: Value) {
  const [pending, setPending] = useState<{ value: Value } | null>(null);
  const hold = (chosen: Value, stored: unknown) => {
    if (!(stored instanceof Promise)) return;
    const held = { value: chosen };
    setPending(held);
    attempt(stored.finally(() => setPending((latest) => (latest === held ? null : latest))));
  };
  return [pending ? pending.value : value, hold] as const;
}

/** Text that is stored on Enter or when the focus leaves, and put back by Escape. */
function useDraft(value: string, onCommit: Commit<string>) {
  const [stored, hold] = usePending(value);
  const [draft, setDraft] = useState<string | null>(null);
  const commit = (text = draft) => {
    setDraft(null);
    if (text !== null && text !== stored) hold(text, onCommit(text));
  };
  const props = {
    value: draft ?? stored,
    "data-settled": draft === null ? "" : undefined,
    spellCheck: false,
    onChange: (event: { target: { value: string } }) => setDraft(event.target.value),
    onBlur: () => commit(),
    onKeyDown: (event: KeyboardEvent) => {
      if (event.nativeEvent.isComposing) return;
      if (event.key === "Escape") setDraft(null);
      if (event.key === "Enter" && !event.shiftKey) {
        event.preventDefault();
        commit();
      }
    },
  };
  return { props, commit };
}

/** Whether a key press belongs to text that is being typed, and not to the editor's shortcuts. */
export function isTyping(target: EventTarget | null): boolean {
  const selector = "textarea, input:not([type=checkbox], [type=range], [type=color], [type=radio])";
  return target instanceof Element && target.matches(selector) && !target.hasAttribute("data-settled");
}

type FieldProps<Value, Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, "value"> & {
  value: Value;
  onCommit: Commit<Value>;
};

export function TextField({ value, onCommit, className = "", ...rest }: FieldProps<string, "input">) {
  return <input className={`input ${className}`} {...useDraft(value, onCommit).props} {...rest} />;
}

/** It grows with its text. Shift+Enter starts a new line. */
export function TextArea({ value, onCommit, ...rest }: FieldProps<string, "textarea">) {
  return <textarea className="input" rows={1} {...useDraft(value, onCommit).props} {...rest} />;
}

/** A string holds what a JSON number cannot: a 64-bit integer, "Infinity", "NaN", or the fraction of "2.0". */
export type Numeric = number | string;

function parseNumber(typed: string, keepsFraction = false): Numeric | null {
  const text = typed.trim();
  if (/^(-?Infinity|NaN)$/.test(text)) return text;
  if (keepsFraction && /^-?\d+\.0*$/.test(text)) return text.replace(/\.0*$/, ".0");
  if (text === "" || !Number.isFinite(Number(text))) return null;
  return /^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text)) ? text : Number(text);
}

function add(value: Numeric, change: number): Numeric {
  if (typeof value === "string" && /^-?\d+$/.test(value)) {
    return parseNumber(String(BigInt(value) + BigInt(Math.round(change)))) ?? value;
  }
  const sum = Number(value) + change;
  return Number.isFinite(sum) ? Number(sum.toFixed(6)) : value;
}

export interface Stepping {
  integer?: boolean;
  step?: number;
  min?: number;
  max?: number;
}

/** Shift takes ten times the step, and Alt a tenth. */
function stepFrom(value: Numeric, steps: number, keys: { shiftKey: boolean; altKey: boolean }, rules: Stepping) {
  const { integer, step = integer ? 1 : 0.1, min = -Infinity, max = Infinity } = rules;
  const change = steps * step * (keys.shiftKey ? 10 : keys.altKey ? 0.1 : 1);
  const next = add(value, integer ? Math.round(change) : change);
  return typeof next === "number" ? Math.min(max, Math.max(min, next)) : next;
}

type NumberFieldProps = FieldProps<Numeric, "input"> & { stepping?: Stepping; keepsFraction?: boolean };

export function NumberField({
  value,
  onCommit,
  stepping = {},
  keepsFraction,
  className = "",
  ...rest
}: NumberFieldProps) {
  const { props, commit } = useDraft(String(value), (text) => {
    const number = parseNumber(text, keepsFraction);
    if (number !== null) return onCommit(number);
    notify("error", `"${text}" is not a number`);
    return undefined;
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (steps) {
      event.preventDefault();
      commit(String(stepFrom(parseNumber(props.value) ?? value, steps, event, stepping)));
    } else props.onKeyDown(event);
  };
  return (
    <input
      className={`input ${className}`}
      role="spinbutton"
      autoComplete="off"
      {...props}
      onKeyDown={onKeyDown}
      onFocus={(event) => event.target.select()}
      {...rest}
    />
  );
}

const PIXELS_PER_STEP = 4;

/** Handlers that let a label be dragged sideways to change a number. All changes of one drag have the same `gesture`. */
export function useScrub(value: Numeric, stepping: Stepping, onScrub: (value: Numeric, gesture: string) => void) {
  const drag = useRef<{ x: number; start: Numeric; last: Numeric; gesture: string }>(null);
  return {
    "data-scrub": "",
    onPointerDown: (event: PointerEvent) => {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { x: event.clientX, start: value, last: value, gesture: crypto.randomUUID() };
    },
    onPointerMove: (event: PointerEvent) => {
      const held = drag.current;
      if (!held) return;
      const steps = Math.trunc((event.clientX - held.x) / PIXELS_PER_STEP);
      const next = steps === 0 ? held.start : stepFrom(held.start, steps, event, stepping);
      if (next !== held.last) onScrub(next, held.gesture);
      held.last = next;
    },
    onLostPointerCapture: () => (drag.current = null),
  };
}
