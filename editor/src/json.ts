/** JSON whose numbers keep what a double would lose. A raw value is one that `JSON.stringify` writes as it was read. */
import type { Json } from "./protocol";

const LONG_INTEGER = /(^|[:,[])\s*-?\d{16}/;
const WHOLE_REAL = /\d(\.0+|e[+-]?\d+)\s*[,}]/i;

function raw(text: string): Json {
  const { rawJSON } = JSON as { rawJSON?: (text: string) => Json };
  if (!rawJSON) throw new Error("This browser would change a number. Use one that has JSON.rawJSON.");
  return rawJSON(text);
}

/** A large integer keeps its digits. In a node's `values` 2.0 keeps its fraction too, since that may decide a type. */
export function parseJson(text: string): unknown {
  if (!LONG_INTEGER.test(text) && !(text.includes('"values"') && WHOLE_REAL.test(text))) return JSON.parse(text);
  const reals = new Map<unknown, [string, string][]>();
  // A browser that tells no source has no raw values either, and so refuses.
  return JSON.parse(text, function (this: unknown, key, value: unknown, { source = "0" }: { source?: string } = {}) {
    if (key === "values" && !Array.isArray(value))
      for (const [pin, real] of reals.get(value) ?? []) Object.assign(value as object, { [pin]: raw(real) });
    if (!Number.isInteger(value)) return value;
    const isReal = /[.e]/i.test(source);
    if (!isReal && !Number.isSafeInteger(value)) return raw(source);
    if (!Array.isArray(this) && (isReal || !("rawJSON" in JSON)))
      reals.set(this, [...(reals.get(this) ?? []), [key, source]]);
    return value;
  });
}

/** `JSON.stringify` writes 1e20 as an integer, which the server would refuse. */
export function writeJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!LONG_INTEGER.test(text)) return text;
  return JSON.stringify(value, (_, part: unknown) =>
    typeof part === "number" && Math.abs(part) > Number.MAX_SAFE_INTEGER ? raw(part.toExponential()) : part,
  );
}

export function copyJson<Value>(value: Value): Value {
  return parseJson(writeJson(value)) as Value;
}

/** A number for a field's digits, which are a string where a double would change them. */
export function jsonNumber(typed: number | string): Json {
  if (typeof typed === "number" || !/\d/.test(typed)) return typed;
  const isTooLong = !typed.includes(".") && (BigInt(typed) < -(2n ** 63n) || BigInt(typed) >= 2n ** 64n);
  return isTooLong ? Number(typed) : raw(typed.replace(/^(-?)0+(?=\d)/, "$1"));
}

/** The other way, for a value that may be raw. */
export function numeric(value: Json | undefined): number | string {
  if (typeof value === "number" || typeof value === "string") return value;
  return value && typeof value === "object" && "rawJSON" in value ? JSON.stringify(value) : 0;
}
