interface ExactJson {
  rawJSON?: (text: string) => unknown;
}

/** An integer that a double would round becomes a raw value, which `JSON.stringify` writes with the same digits. */
export function parseJson(text: string): unknown {
  if (!/[:,[]\s*-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value: unknown, { source = "" }: { source?: string } = {}) => {
    const isRounded = /^-?\d+$/.test(source) && !Number.isSafeInteger(value);
    return (isRounded && (JSON as ExactJson).rawJSON?.(source)) || value;
  });
}

export function copyJson<Value>(value: Value): Value {
  return parseJson(JSON.stringify(value)) as Value;
}
