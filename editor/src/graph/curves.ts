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

/** An SVG path through keys, level before the first and after the last. */
export function pathThrough(points: (Point & Pick<Key, "curve">)[], left: number, right: number): string {
  const stretches = points.map(({ x, y }, index) => {
    const before = points[index - 1];
    if (!before) return `M${left} ${y}H${x}`;
    if (before.curve === "constant") return `H${x}V${y}`;
    // With level handles at the thirds, a Bézier curve is exactly the game's smooth step.
    const third = (x - before.x) / 3;
    return before.curve === "smooth" ? `C${before.x + third} ${before.y} ${x - third} ${y} ${x} ${y}` : `L${x} ${y}`;
  });
  return points.length === 0 ? "" : `${stretches.join("")}H${right}`;
}
