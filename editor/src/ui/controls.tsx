import { CircleAlert, CircleCheck, Info, type LucideIcon, Search, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, className = "", ...rest }: IconButtonProps) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={title} {...rest}>
      <Icon />
    </button>
  );
}

interface ButtonProps extends ComponentProps<"button"> {
  primary?: boolean;
  small?: boolean;
}

export function Button({ primary, small, className = "", ...rest }: ButtonProps) {
  const classes = ["button", primary && "primary", small && "small", className].filter(Boolean).join(" ");
  return <button type="button" className={classes} {...rest} />;
}

interface SearchFieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange: (text: string) => void;
}

export function SearchField({ label, onChange, ...rest }: SearchFieldProps) {
  return (
    <span className="search">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </span>
  );
}

export function FormField({ label, children }: { label: string; children: ReactNode }) {
  return (
    <label className="form-field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Empty({ icon: Icon, children }: { icon?: LucideIcon; children: ReactNode }) {
  return (
    <div className="empty">
      {Icon && <Icon />}
      {children}
    </div>
  );
}

export type Tone = "info" | "success" | "warning" | "error";

const toneIcons = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert };

export function ToneIcon({ tone }: { tone: Tone }) {
  const Icon = toneIcons[tone];
  return <Icon data-tone={tone} role="img" aria-label={tone} />;
}

export function Callout({ tone, children, ...rest }: { tone: Tone } & ComponentProps<"div">) {
  return (
    <div className="callout" data-tone={tone} {...rest}>
      <ToneIcon tone={tone} />
      {children}
    </div>
  );
}
