// The geometry of a timeline's curves. The game computes them itself: these are only drawn.
import type { Point } from "./model";
import type { Key, Timeline, Track } from "./protocol";

export interface Range {
  least: number;
  most: number;
}

/** One number for each curve of the track. An event has one that is always 0. */
export function channelsOf(track: Track, { value }: Key): number[] {
  if (track.type === "vector") return [0, 1, 2].map((axis) => (Array.isArray(value) ? (value[axis] ?? 0) : 0));
  return [track.type !== "event" && typeof value === "number" ? value : 0];
}

export function withChannel(track: Track, key: Key, channel: number, number: number): Key {
  if (track.type === "event") return key;
  return { ...key, value: track.type === "vector" ? channelsOf(track, key).with(channel, number) : number };
}

export function lengthOf({ length, tracks = [] }: Timeline): number {
  return length ?? lastTimeOf(tracks);
}

function lastTimeOf(tracks: Track[]): number {
  return tracks.flatMap(({ keys = [] }) => keys).reduce((last, { time }) => Math.max(last, time), 0);
}

function padded(least: number, most: number): Range {
  const margin = (most - least || 8) / 8;
  return { least: least - margin, most: most + margin };
}

/** Room for all keys, with some to spare for dragging one farther. */
export function rangesOf(timeline: Timeline, track: Track): { times: Range; values: Range } {
  const values = (track.keys ?? []).flatMap((key) => channelsOf(track, key));
  const end = Math.max(lengthOf(timeline), lastTimeOf([track])) || 1;
  return {
    times: { least: -end / 50, most: end * 1.2 },
    values: padded(Math.min(0, ...values), Math.max(0, ...values)),
  };
}

/** A round distance, of which the range holds about `count`. */
export function stepOf({ least, most }: Range, count: number): number {
  const rough = (most - least) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

export function roundTo(number: number, step: number): number {
  return Number((Math.round(number / step) * step).toPrecision(10)) + 0;
}

export function ticksOf(range: Range, count: number): number[] {
  const step = stepOf(range, count);
  const first = Math.ceil(range.least / step);
  const length = Math.floor(range.most / step) - first + 1;
  return Array.from({ length }, (_, index) => roundTo((first + index) * step, step));
}

type KeyPoint = Point & Pick<Key, "curve">;

/** The Bézier control point at `key`, as the game finds it. `beyond` is the smooth neighbour on the other side. */
function controlPoint(beyond: Point | undefined, key: Point, toward: Point): string {
  const third = (toward.x - key.x) / 3;
  const slope = (a: Point, b: Point) => (a.x === b.x ? 0 : (b.y - a.y) / (b.x - a.x));
  const [behind, ahead] = [slope(beyond ?? key, key), slope(key, toward)];
  if (!beyond || behind * ahead <= 0) return `${key.x + third} ${key.y}`;
  const steepness = Math.min(...[slope(beyond, toward), 3 * behind, 3 * ahead].map(Math.abs));
  return `${key.x + third} ${key.y + third * steepness * Math.sign(ahead)}`;
}

/** An SVG path through keys, level before the first and after the last. */
export function pathThrough(points: KeyPoint[], left: number, right: number): string {
  const stretches = points.map((to, index) => {
    const [before, from] = [points[index - 2], points[index - 1]];
    if (!from) return `M${left} ${to.y}H${to.x}`;
    if (from.curve === "constant") return `H${to.x}V${to.y}`;
    if (from.curve !== "smooth") return `L${to.x} ${to.y}`;
    const leaving = controlPoint(before?.curve === "smooth" ? before : undefined, from, to);
    const arriving = controlPoint(to.curve === "smooth" ? points[index + 1] : undefined, to, from);
    return `C${leaving} ${arriving} ${to.x} ${to.y}`;
  });
  return points.length === 0 ? "" : `${stretches.join("")}H${right}`;
}
