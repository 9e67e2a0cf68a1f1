import { useEffect, useRef, useState } from "react";
import { create } from "zustand";
import { parseJson, writeJson } from "./json";
import type { EventBatch, Failure, Method, Params, Reply, Result, ServerEvent } from "./protocol";
import { describeFailure } from "./ui/notices";

const CLIENT = crypto.randomUUID();
const RETRY_MS = 1000;

export const useConnection = create(() => ({ isLost: false }));

export class RequestFailure extends Error {
  constructor(
    readonly code: Failure["code"] | "unreachable",
    message: string,
  ) {
    super(message);
  }
}

async function fetchJson<Answer>(url: string, options?: RequestInit): Promise<Answer> {
  const response = await fetch(url, options).catch(() => null);
  // Another server on this port has another token.
  const isLost = !response || response.status === 403;
  if (isLost !== useConnection.getState().isLost) useConnection.setState({ isLost });
  if (isLost) throw new RequestFailure("unreachable", "The editor's server does not answer.");
  if (!response.ok) throw new RequestFailure("refused", (await response.text()) || response.statusText);
  return parseJson(await response.text()) as Answer;
}

export async function call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
  const reply = await fetchJson<Reply<M>>("api", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: writeJson({ method, params, client: CLIENT }),
  });
  if ("error" in reply) throw new RequestFailure(reply.error.code, reply.error.message);
  return reply.result;
}

/** `isHistory` marks an event from before the page was loaded. */
type Listener = (event: ServerEvent, isHistory: boolean) => void;
const listeners = new Set<Listener>();

/** Gives the function that stops listening. */
export function onEvent(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Hands the server's events to the listeners, for as long as the page lives. */
export async function followEvents(onGap: () => void): Promise<never> {
  for (let after = 0; ;) {
    const batch = await fetchJson<EventBatch>(`events?after=${after}`).catch(() => null);
    if (!batch) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      continue;
    }
    after = batch.last;
    for (const event of batch.events) listeners.forEach((listener) => listener(event, batch.isHistory));
    if (batch.hasGap || batch.isHistory) onGap();
  }
}

/** Never runs `work` twice at once. However often it is called during a run, one more follows, and is waited for. */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let running = Promise.resolve();
  let isQueued = false;
  const run = () => {
    isQueued = false;
    return work();
  };
  return () => {
    if (!isQueued) running = running.then(run, run);
    isQueued = true;
    return running;
  };
}

/** The same, for the `work` of the latest render. */
export function useLatest(work: () => Promise<void>): () => Promise<void> {
  const latest = useRef(work);
  useEffect(() => {
    latest.current = work;
  });
  return useState(() => oneAtATime(() => latest.current()))[0];
}

interface Answer<M extends Method> {
  /** The last answer stays until the next comes, so these say what it answers. */
  params?: Params<M>;
  result?: Result<M>;
  failure?: string;
}

/** Asks again whenever `params` or `version` change. Null asks nothing. `settle` waits for the answer. */
export function useQuery<M extends Method>(method: M, params: Params<M> | null, version: unknown) {
  const [answer, setAnswer] = useState<Answer<M>>({});
  const key = JSON.stringify([params, version]);
  const asked = useRef<string>(null);
  const settle = useLatest(async () => {
    if (asked.current === key) return;
    asked.current = key;
    try {
      setAnswer(params ? { params, result: await call(method, params) } : {});
    } catch (failure) {
      const isUnreachable = failure instanceof RequestFailure && failure.code === "unreachable";
      if (!isUnreachable) setAnswer({ failure: describeFailure(failure) });
    }
  });
  useEffect(() => void settle(), [settle, key]);
  return { ...answer, settle };
}
