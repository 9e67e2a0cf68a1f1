import { type UIEvent, useMemo, useRef, useState } from "react";
import type { Problem } from "../protocol";
import { select } from "../state/editor";
import { openFile } from "../state/files";
import { ToneIcon } from "../ui/controls";
import { ROW_HEIGHT, Tree } from "../ui/Tree";

export interface Message extends Omit<Problem, "severity"> {
  key: string;
  severity: Problem["severity"] | "output";
}

const TONES = { error: "error", warning: "warning", note: "info" } as const;

function open(message: Message): void {
  if (message.file !== undefined) openFile(message.file, { ...message });
  if (message.entity !== undefined) select(message.entity);
}

function MessageLine({ message }: { message: Message }) {
  const { severity, file, line, column } = message;
  return (
    <>
      {severity !== "output" && <ToneIcon tone={TONES[severity]} />}
      <code className="ellipsis spacer" data-severity={severity}>
        {message.message}
      </code>
      {file !== undefined && (
        <button type="button" role="link" className="link" tabIndex={-1} onClick={() => open(message)}>
          {[file, line, line && column].filter(Boolean).join(":")}
        </button>
      )}
    </>
  );
}

interface MessagesProps {
  label: string;
  messages: Message[];
  whenEmpty: string;
  /** New messages scroll the list, unless the user has scrolled away from its end. */
  follows?: boolean;
}

/** Enter opens a message's file. The selected one is shown whole, and can be copied. */
export function Messages({ label, messages, whenEmpty, follows }: MessagesProps) {
  const [selected, setSelected] = useState<string>();
  const cursor = messages.findIndex(({ key }) => key === selected);
  const isAtEnd = useRef(true);
  const lastTop = useRef(0);
  const end = useMemo(() => ({ index: isAtEnd.current ? messages.length - 1 : -1 }), [messages]);
  const onScroll = ({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: UIEvent) => {
    // The list may have grown since it was scrolled to its end, so only going back stops it.
    const isNearEnd = scrollHeight - scrollTop - clientHeight < 2 * ROW_HEIGHT;
    isAtEnd.current = isNearEnd || (isAtEnd.current && scrollTop >= lastTop.current);
    lastTop.current = scrollTop;
  };
  const rowAt = (index: number) => messages[index] && { ...messages[index], depth: 0 };
  return (
    <>
      <Tree
        flat
        label={label}
        data-empty={messages.length === 0 ? whenEmpty : undefined}
        model={{ count: messages.length, rowAt, cursor, moveTo: (index) => setSelected(messages[index]?.key), open }}
        scrollTo={follows && cursor < 0 ? end : undefined}
        renderRow={(message) => <MessageLine message={message} />}
        onScroll={onScroll}
        onKeyDown={(event) => event.key === "Escape" && setSelected(undefined)}
      />
      {cursor >= 0 && <code className="message-detail">{messages[cursor]?.message}</code>}
    </>
  );
}
