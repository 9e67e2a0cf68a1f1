interface ExactJson {
  rawJSON?: (text: string) => unknown;
}

/** An integer that a double would round becomes a raw value, which `JSON.stringify` writes with the same digits. */
export function parseJson(text: string): unknown {
  if (!/(^|[:,[])\s*-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value: unknown, { source = "" }: { source?: string } = {}) => {
    if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value;
    const exact = JSON as ExactJson;
    if (!exact.rawJSON) throw new Error("This browser would round a 64-bit integer. Use one that has JSON.rawJSON.");
    return /^-?\d+$/.test(source) ? exact.rawJSON(source) : value;
  });
}

export function copyJson<Value>(value: Value): Value {
  return parseJson(JSON.stringify(value)) as Value;
}
