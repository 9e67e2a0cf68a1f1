import { jsonNumber, numeric } from "../json";
import { NumberField, TextField } from "../ui/fields";
import { AXES } from "./model";
import type { Json, PinType } from "./protocol";
import { shorten } from "./shapes";

interface LiteralProps {
  label: string;
  type: PinType;
  value: Json | undefined;
  /** What it is while it has no value. */
  placeholder?: string;
  tabIndex?: number;
  onCommit: (value: Json) => void;
}

function asText(value: Json | undefined): string {
  return typeof value === "string" ? value : value === undefined || value === null ? "" : JSON.stringify(value);
}

function Vector({ label, type, value, placeholder = "", ...rest }: LiteralProps) {
  const given = Array.isArray(value) ? value : (placeholder.match(/(?<![\w.])-?\d+(\.\d+)?/g) ?? []).map(Number);
  const parts = AXES.slice(0, type.size).map((_, index) => numeric(given[index]));
  return parts.map((part, index) => (
    <NumberField
      key={index}
      aria-label={`${label} ${AXES[index] ?? ""}`}
      data-axis={AXES[index]}
      value={part}
      tabIndex={rest.tabIndex}
      onCommit={(number) => rest.onCommit(parts.with(index, number).map(jsonNumber))}
    />
  ));
}

/** The control for the value of an input, or the default of a variable. */
export function Literal(props: LiteralProps) {
  const { label, type, value, placeholder, tabIndex, onCommit } = props;
  const common = { "aria-label": label, tabIndex };
  switch (type.control) {
    case "bool": {
      const checked = value === undefined ? placeholder === "true" : value === true;
      return <input type="checkbox" {...common} checked={checked} onChange={() => onCommit(!checked)} />;
    }
    case "integer":
    case "number": {
      const stepping = { integer: type.control === "integer" };
      const number = numeric(value ?? placeholder?.replace(/(?<=\d)f$/, ""));
      const commit = (typed: number | string) => onCommit(jsonNumber(typed));
      return <NumberField {...common} keepsFraction value={number} stepping={stepping} onCommit={commit} />;
    }
    case "text": {
      const hint = value === undefined && placeholder !== '""' ? placeholder : undefined;
      return <TextField {...common} value={asText(value)} placeholder={hint} onCommit={onCommit} />;
    }
    case "choice": {
      const options = type.options ?? [];
      const chosen = asText(value ?? placeholder?.replace(/^.*::/, "") ?? options[0]);
      return (
        <select className="input" {...common} value={chosen} onChange={(event) => onCommit(event.target.value)}>
          {(options.includes(chosen) ? options : [chosen, ...options]).map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      );
    }
    case "vector":
      return <Vector {...props} />;
    case undefined:
      return <span className="muted">{shorten(asText(value ?? placeholder))}</span>;
  }
}
