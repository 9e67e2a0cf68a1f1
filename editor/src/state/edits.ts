/** Sends the user's changes to the server, in the order in which they were made. */
import { call, RequestFailure } from "../api";
import { type Edit, type Edited, type EntityId, type Method, type Params, type Result } from "../protocol";
import { ask } from "../ui/Dialog";
import { saveDocuments } from "./documents";
import { acceptSceneState, dirtyScenes, loadScene, refreshLiveValues, shownScene, useEditor } from "./editor";

type EditMethod = { [M in Method]: Result<M> extends Edited ? M : never }[Method];
type EditParams<M extends EditMethod> = Omit<Params<M>, "scene" | "revision"> & Partial<Edit>;

let queue: Promise<unknown> = Promise.resolve();

/** Runs `work` after everything that was asked for before it. */
export function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

export function editOf(scene: string): Edit {
  return { scene, revision: useEditor.getState().states[scene]?.revision ?? 0 };
}

async function send<M extends EditMethod>(method: M, params: EditParams<M>, scene: string): Promise<EntityId[]> {
  try {
    const { state, entities } = (await call(method, { ...params, ...editOf(scene) })) as Edited;
    if (state) acceptSceneState(state);
    else refreshLiveValues();
    return entities;
  } catch (failure) {
    if (failure instanceof RequestFailure && failure.code !== "refused") await loadScene();
    throw failure;
  }
}

let latestOfGesture: Partial<Edit> | undefined;

/** Edits the scene that is shown, unless `params` names one, and gives the entities that the server would select. */
export function edit<M extends EditMethod>(method: M, params: EditParams<M>): Promise<EntityId[]> {
  const { scene = shownScene(useEditor.getState()), gesture }: Partial<Edit> = params;
  if (scene === undefined) return Promise.reject(new Error("No scene is open."));
  if (gesture) latestOfGesture = params;
  return inTurn(async () => {
    // A drag makes values faster than a busy server takes them, and only its last one matters.
    const isOutdated = gesture && latestOfGesture !== params && latestOfGesture?.gesture === gesture;
    return isOutdated ? [] : send(method, params, scene);
  });
}

export async function editAndSelect<M extends EditMethod>(method: M, params: EditParams<M>): Promise<EntityId[]> {
  const entities = await edit(method, params);
  if (entities.length > 0) useEditor.setState({ selection: entities });
  return entities;
}

/** With nothing to undo or redo, it does nothing. */
export function stepHistory(scene: string, direction: "undo" | "redo"): Promise<void> {
  return inTurn(async () => {
    if (!useEditor.getState().states[scene]?.[direction]) return;
    const entities = await send(`scene.${direction}`, {}, scene);
    if (entities.length > 0) useEditor.setState({ selection: entities });
  });
}

export async function deleteEntities(entities: EntityId[]): Promise<void> {
  await edit("entity.delete", { entities });
  const deleted = new Set(entities);
  useEditor.setState(({ selection }) => ({ selection: selection.filter((id) => !deleted.has(id)) }));
}

export async function overwriteScene(scene: string): Promise<void> {
  const text = `Another program has changed ${scene}. Saving replaces its changes with yours.`;
  if (await ask("The file has changed", text, ["Overwrite"])) await edit("scene.save", { scene, overwrite: true });
}

export async function saveScene(scene: string): Promise<void> {
  if (!useEditor.getState().states[scene]) acceptSceneState(await call("scene.open", { scene }));
  try {
    await edit("scene.save", { scene });
  } catch (failure) {
    if (!(failure instanceof RequestFailure && failure.code === "conflict")) throw failure;
    await overwriteScene(scene);
  }
}

export async function saveAll(): Promise<void> {
  await saveDocuments();
  // An edit that is still on its way may be what makes a scene dirty.
  for (const scene of await inTurn(() => Promise.resolve(dirtyScenes(useEditor.getState())))) await saveScene(scene);
}

export async function revertScene(scene: string): Promise<void> {
  const text = `Your unsaved edits of ${scene} will be lost, and the file will be read again.`;
  if (await ask("Revert the scene", text, ["Revert"])) await edit("scene.revert", { scene });
}
