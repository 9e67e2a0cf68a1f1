/** What this tab shows. The scenes themselves are on the server. */
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { call, oneAtATime } from "../api";
import { type ClassInfo, type EntityId, LIVE, type Problem, type SceneState, type Session } from "../protocol";
import { describeFailure } from "../ui/notices";
import { showViewport } from "./documents";

interface Editor {
  session: Session | null;
  files: string[];
  classes: ClassInfo[];
  problems: Problem[];
  /** Goes up when a file of the project changes. */
  projectVersion: number;
  /** The scene that is being edited, also during play. */
  scene: string | null;
  states: Record<string, SceneState | undefined>;
  /** Why the scene cannot be opened. */
  sceneFailure: string | null;
  /** The Inspector shows the last. */
  selection: EntityId[];
  /** Goes up a few times a second, while there are live values to follow. */
  liveVersion: number;
}

export const useEditor = create<Editor>()(
  persist(
    (): Editor => ({
      session: null,
      files: [],
      classes: [],
      problems: [],
      projectVersion: 0,
      scene: null,
      states: {},
      sceneFailure: null,
      selection: [],
      liveVersion: 0,
    }),
    {
      name: "editor",
      storage: createJSONStorage(() => sessionStorage),
      partialize: ({ scene, selection }) => ({ scene, selection: selection.slice(-1) }),
    },
  ),
);

export const isHost = ({ session }: Editor) => session?.kind === "host";
export const playStatus = ({ session }: Editor) => session?.play.status ?? "stopped";
export const isLive = (editor: Editor) => isHost(editor) || ["playing", "paused"].includes(playStatus(editor));
export const sceneState = ({ scene, states }: Editor) => (scene === null ? undefined : states[scene]);
export const inspectedEntity = ({ selection }: Editor) => selection.at(-1);

/** The scene that the panels show, once it is open. */
export const shownScene = (editor: Editor) => (isLive(editor) ? LIVE : sceneState(editor)?.scene);

/** Changes whenever what the panels show may have. */
export const shownVersion = (editor: Editor) =>
  isLive(editor) ? `live ${editor.liveVersion}` : sceneState(editor)?.revision;

/** Entities and their parts are added and removed only outside play. */
export const canRestructure = (editor: Editor) => !isLive(editor) && sceneState(editor) !== undefined;

export function select(...selection: EntityId[]): void {
  useEditor.setState({ selection });
}

export function toggleSelected(entity: EntityId): void {
  useEditor.setState(({ selection }) => ({
    selection: selection.includes(entity) ? selection.filter((other) => other !== entity) : [...selection, entity],
  }));
}

export function refreshLiveValues(): void {
  useEditor.setState(({ liveVersion }) => ({ liveVersion: liveVersion + 1 }));
}

/** Replies and events may overtake each other, so an older state is dropped. */
export function acceptSceneState(state: SceneState): void {
  const { states } = useEditor.getState();
  if (state.revision < (states[state.scene]?.revision ?? 0)) return;
  useEditor.setState({ states: { ...states, [state.scene]: state } });
}

export async function loadScene(): Promise<void> {
  const { scene } = useEditor.getState();
  if (scene === null) return;
  let sceneFailure = null;
  try {
    acceptSceneState(await call("scene.open", { scene }));
  } catch (failure) {
    sceneFailure = describeFailure(failure);
  }
  if (useEditor.getState().scene === scene) useEditor.setState({ sceneFailure });
}

export function openScene(scene: string): void {
  showViewport();
  if (scene === useEditor.getState().scene) return;
  useEditor.setState({ scene, selection: [], sceneFailure: null });
  void loadScene();
}

export const loadSession = oneAtATime(async () => {
  const playBefore = useEditor.getState().session?.play;
  const session = await call("session.get", {});
  const { scene, session: known } = useEditor.getState();
  // An event that came meanwhile may be newer than this answer. If it is older, another follows.
  if (known && known.play !== playBefore) session.play = known.play;
  const isKept = scene !== null && session.scenes.includes(scene);
  useEditor.setState({ session, scene: isKept ? scene : (session.scenes[0] ?? null) });
  if (session.kind === "host") return;

  const [{ files }, { classes }, { problems }] = await Promise.all([
    loadScene().then(() => call("project.files", {})),
    call("project.classes", {}),
    call("project.problems", {}),
  ]);
  useEditor.setState(({ projectVersion }) => ({ files, classes, problems, projectVersion: projectVersion + 1 }));
});

export function isSceneDirty({ session, states }: Editor, scene: string): boolean {
  return states[scene]?.isDirty ?? session?.dirtyScenes.includes(scene) ?? false;
}

export function dirtyScenes(editor: Editor): string[] {
  return editor.session?.scenes.filter((scene) => isSceneDirty(editor, scene)) ?? [];
}
