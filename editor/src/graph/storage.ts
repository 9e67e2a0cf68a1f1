import { call, oneAtATime } from "../api";
import { notify } from "../ui/notices";
import { rememberLines } from "./debugger";
import type { GraphDocument, Stored } from "./protocol";
import { Session } from "./session";
import { FONTS } from "./shapes";

const PAUSE_IN_A_GESTURE_MS = 200;

/** Keeps a session, its file and its draft in step. */
export class Storage {
  /** That of the file from which the edits started. */
  private revision: string;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: number | undefined;

  private constructor(
    readonly session: Session,
    private stored: Stored,
  ) {
    this.revision = stored.revision;
    rememberLines(session.path, stored);
  }

  static async open(path: string): Promise<Storage> {
    // Nodes are measured in their fonts.
    const [file] = await Promise.all([call("graph/read", { path }), document.fonts.load(FONTS.title)]);
    const session = new Session(path, file.draft?.document ?? file.document);
    const storage = new Storage(session, file);
    if (file.draft) {
      storage.revision = file.draft.revision;
      session.set({ saved: file.document, conflict: file.draft.revision === file.revision ? null : file.revision });
    }
    await Promise.all([session.analyse(), session.fetchChoices()]);
    session.store.subscribe((state, before) => {
      if (state.document !== before.document) storage.keepDraft(state.past === before.past);
    });
    return storage;
  }

  /** Requests that touch the file or the draft take turns, so that a late draft never undoes a save. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async sendDraft(): Promise<void> {
    const { document, saved } = this.session.state;
    const draft = document === saved ? {} : { document, revision: this.revision };
    await call("graph/draft", { path: this.session.path, ...draft });
  }

  private readonly flush = oneAtATime(() => this.inTurn(() => this.sendDraft()));

  private keepDraft(isMidGesture: boolean): void {
    if (!isMidGesture) {
      this.session.track(this.flush());
    } else if (this.timer === undefined) {
      const pause = new Promise((resolve) => (this.timer = window.setTimeout(resolve, PAUSE_IN_A_GESTURE_MS)));
      this.session.track(pause.then(() => (this.timer = undefined)).then(this.flush));
    }
  }

  private accept(stored: Stored): void {
    this.stored = stored;
    this.revision = stored.revision;
    rememberLines(this.session.path, stored);
  }

  /** Fails if another program has changed the file, unless `overwritten` is the revision that it made. */
  readonly save = (overwritten?: string): Promise<void> =>
    this.inTurn(async () => {
      const { about } = this.session;
      const stored = await call("graph/save", { ...about, revision: overwritten ?? this.revision });
      if (stored.conflict) {
        this.session.set({ conflict: stored.revision });
        throw new Error(`${about.path} was changed by another program, and is not saved`);
      }
      this.accept(stored);
      this.session.set({ saved: about.document, conflict: null });
      await this.sendDraft();
    });

  /** Takes what the file holds. Undo brings back what it replaces. */
  readonly revert = (): Promise<void> =>
    this.inTurn(async () => this.adopt(await call("graph/read", { path: this.session.path })));

  private adopt(file: Stored & { document: GraphDocument }): void {
    this.accept(file);
    this.session.set({ saved: file.document, conflict: null });
    this.session.replace("Read the file again", file.document);
  }

  nodeAtLine(line: number | undefined): string | undefined {
    return Object.entries(this.stored.lines).find(([, other]) => other === line)?.[0];
  }

  readonly discard = (): Promise<void> => {
    this.session.set({ document: this.session.state.saved });
    return this.flush();
  };

  /** After a change in the project, which may be to this file or to a function that it calls. */
  readonly refresh = oneAtATime(async () => {
    await this.inTurn(async () => {
      const file = await call("graph/read", { path: this.session.path });
      const { document, saved } = this.session.state;
      if (file.revision === this.revision) {
        this.session.set({ conflict: null });
      } else if (document === saved) {
        this.adopt(file);
        notify("info", `${this.session.path} has changed, and was read again`);
      } else {
        rememberLines(this.session.path, file);
        this.session.set({ conflict: file.revision });
        // Another tab's save has dropped the draft.
        await this.sendDraft();
      }
    });
    await Promise.all([this.session.analyse(), this.session.fetchChoices()]);
  });
}
