import { X } from "lucide-react";
import { create } from "zustand";
import { Callout, IconButton, type Tone } from "./controls";

interface Notice {
  tone: Tone;
  text: string;
}

const MOST_NOTICES = 3;
const LIFETIME_MS: Record<Tone, number> = { info: 5000, success: 5000, warning: 12000, error: 12000 };

const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

function dismiss(notice: Notice): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));
}

/** Shows a message for a few seconds. */
export function notify(tone: Tone, text: string): void {
  const notice = { tone, text };
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter((other) => other.text !== text), notice].slice(-MOST_NOTICES),
  }));
  setTimeout(() => dismiss(notice), LIFETIME_MS[tone]);
}

export function describeFailure(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

/** Lets an event handler start some work, whose failure becomes a notice. */
export function attempt(work: Promise<unknown> | undefined): void {
  work?.catch((failure: unknown) => notify("error", describeFailure(failure)));
}

export function Notices() {
  const { notices } = useNotices();
  return (
    <div className="notices" role="status" aria-label="Notices">
      {notices.map((notice) => (
        <Callout key={notice.text} tone={notice.tone}>
          <span className="spacer">{notice.text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
        </Callout>
      ))}
    </div>
  );
}
