import { useVirtualizer } from "@tanstack/react-virtual";
import { ExternalLink } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { useQuery } from "../api";
import type { DocumentProps } from "../state/documents";
import { useEditor } from "../state/editor";
import { Callout } from "../ui/controls";

const LINE_HEIGHT = 19;
const LONGEST_LINE = 2000;

/** Splitting by this leaves comments, strings, numbers and the commonest keywords of the languages at odd indexes. */
function tokenPattern(path: string): RegExp {
  const comment = path.endsWith(".lua") ? "--.*" : String.raw`//.*|/\*.*?(?:\*/|$)`;
  const keywords =
    "class|enum|struct|typedef|const|static|private|protected|override|final|abstract|void|bool|int|uint|float|double|" +
    "string|auto|if|then|else|elseif|end|for|while|do|switch|case|break|continue|return|function|local|true|false|null|nil";
  return new RegExp(String.raw`(${comment}|"(?:\\.|[^"\\])*"|\b\d[\w.]*|\b(?:${keywords})\b)`);
}

function kindOfToken(token: string): string {
  return /^[/-]/.test(token) ? "comment" : token.startsWith('"') ? "string" : /^\d/.test(token) ? "number" : "keyword";
}

function Lines({ path, text, place }: { text: string } & Omit<DocumentProps, "active">) {
  const lines = useMemo(() => text.split(/\r?\n/), [text]);
  const pattern = useMemo(() => tokenPattern(path), [path]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 20,
  });
  useEffect(() => {
    const element = scroller.current;
    if (element && place.line) element.scrollTop = place.line * LINE_HEIGHT - element.clientHeight / 2;
  }, [place]);
  return (
    <div ref={scroller} className="source-text" tabIndex={0} role="document" aria-label={path}>
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <code key={index} style={{ top: start }} data-line={index + 1} aria-current={index + 1 === place.line}>
            {lines[index]
              ?.slice(0, LONGEST_LINE)
              .split(pattern)
              .map((token, position) => (
                <span key={position} className={position % 2 === 1 ? kindOfToken(token) : undefined}>
                  {token}
                </span>
              ))}
          </code>
        ))}
      </div>
    </div>
  );
}

/** A text file, to read. It is written in the user's own text editor. */
export function Source({ path, place }: DocumentProps) {
  const version = useEditor((editor) => editor.projectVersion);
  const folder = useEditor((editor) => editor.session?.folder ?? "");
  const { result, failure } = useQuery("file.read", { file: path }, version);
  const absolute = `${folder}/${path}`.split("/").map(encodeURIComponent).join("/");
  return (
    <>
      <div className="toolbar source-bar">
        <span className="ellipsis spacer muted">{path}</span>
        <span className="badge">Read-only</span>
        <a className="link" href={`vscode://file${absolute}:${place.line ?? 1}:${place.column ?? 1}`}>
          <ExternalLink />
          Edit in VS Code
        </a>
      </div>
      {failure !== undefined && <Callout tone="error">{failure}</Callout>}
      {result && <Lines path={path} text={result.text} place={place} />}
    </>
  );
}
