// Lights the nodes and wires that the playing game has just run.
import { takeTrace, useDebugger } from "./debugger";
import type { Session } from "./session";
import { isExecution, type Wire } from "./shapes";

const INTERVAL_MS = 100;
const GLOW_MS = 900;

/** The game tells only of nodes, in order. So a node is taken to have been entered from the last one before it. */
function wiresAlong(order: string[], wires: Wire[]): string[] {
  const turns = new Map(order.map((node, turn) => [node, turn]));
  const entrances = new Map<string, { distance: number; wires: string[] }>();
  for (const { id, output, input, pin } of wires) {
    const [from, to] = [turns.get(output.node), turns.get(input.node)];
    if (from === undefined || to === undefined || !isExecution(pin)) continue;
    const distance = (to - from + order.length) % order.length;
    const nearest = entrances.get(input.node);
    if (nearest?.distance === distance) nearest.wires.push(id);
    else if (!nearest || distance < nearest.distance) entrances.set(input.node, { distance, wires: [id] });
  }
  // Of two wires between the same nodes, there is no telling which was taken.
  return [...entrances.values()].flatMap((entrance) => (entrance.wires.length === 1 ? entrance.wires : []));
}

/** While the game is stopped, the way that it came stays lit. */
export async function followTrace(session: Session, signal: AbortSignal): Promise<void> {
  const times = new Map<string, number>();
  for (let clock = 0; !signal.aborted; clock += useDebugger.getState().frame ? 0 : INTERVAL_MS) {
    for (const node of await takeTrace(session.path)) {
      times.delete(node);
      times.set(node, clock);
    }
    for (const [node, time] of times) if (clock - time > GLOW_MS) times.delete(node);
    const { lit, diagram } = session.state;
    const ids = [...times.keys(), ...wiresAlong([...times.keys()], diagram.wires)];
    if (lit.size !== ids.length || ids.some((id) => !lit.has(id))) session.set({ lit: new Set(ids) });
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
  }
  session.set({ lit: new Set() });
}
