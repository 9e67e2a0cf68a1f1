// Reads and changes one attribute in a text such as `EditAnywhere, Range(0, 20)`, and leaves the others as written.

const TOKEN = /"(?:[^"\\]|\\.)*"|[^]/g;

function split(text: string): string[] {
  const attributes = [];
  let [current, depth] = ["", 0];
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "(") depth++;
    if (token === ")") depth--;
    if (token === "," && depth === 0) {
      attributes.push(current);
      current = "";
    } else current += token;
  }
  return [...attributes, current].map((attribute) => attribute.trim()).filter(Boolean);
}

function nameOf(attribute: string): string | undefined {
  return /^\w+/.exec(attribute)?.[0];
}

/** Its arguments as written, which may be none, or undefined if it is absent. */
export function readAttribute(text: string | undefined, name: string): string | undefined {
  const attribute = split(text ?? "").find((other) => nameOf(other) === name);
  return attribute?.slice(name.length).replace(/^\s*(?:\(([^]*)\)|=\s*([^]*))$/, "$1$2");
}

/** Removes the attribute when `written` is undefined. */
export function writeAttribute(text: string | undefined, name: string, written: string | undefined): string {
  const attributes = split(text ?? "");
  const index = attributes.findIndex((other) => nameOf(other) === name);
  const replacement = written === undefined ? [] : [written === "" ? name : `${name}(${written})`];
  attributes.splice(index < 0 ? attributes.length : index, 1, ...replacement);
  return attributes.join(", ");
}

export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

export function unquote(written: string): string {
  return /^"[^]*"$/.test(written) ? written.slice(1, -1).replace(/\\(["\\])/g, "$1") : written;
}
