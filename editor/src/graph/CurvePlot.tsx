import { type KeyboardEvent, type MouseEvent, type PointerEvent, useLayoutEffect, useRef, useState } from "react";
import { channelsOf, lengthOf, pathThrough, rangesOf, roundTo, stepOf, ticksOf, withChannel } from "./curves";
import { AXES } from "./model";
import type { Key, Timeline, Track } from "./protocol";

const LEFT = 40;
const TOP = 20;
/** A key is dragged, and moved by the arrow keys, in about this many steps across the plot. */
const STEPS = 100;

export interface KeyEdits {
  select: (index: number) => void;
  add: (time: number, value: number) => void;
  replace: (index: number, key: Key, gesture?: string) => void;
  remove: (index: number) => void;
}

interface PlotProps {
  timeline: Timeline;
  track: Track;
  selected: number;
  edits: KeyEdits;
}

function useSize() {
  const element = useRef<SVGSVGElement>(null);
  const [size, setSize] = useState({ width: 600, height: 160 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setSize(entry.contentRect));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return { element, width: size.width, height: size.height };
}

export function CurvePlot({ timeline, track, selected, edits }: PlotProps) {
  const { element, width, height } = useSize();
  // The scales hold still during a drag.
  const [drag, setDrag] = useState<(ReturnType<typeof rangesOf> & { gesture: string }) | null>(null);
  const { times, values } = drag ?? rangesOf(timeline, track);
  const keys = track.keys ?? [];
  const [timeStep, valueStep] = [stepOf(times, STEPS), stepOf(values, STEPS)];
  const xOf = (time: number) => LEFT + ((time - times.least) / (times.most - times.least)) * (width - LEFT);
  const yOf = (value: number) => height - ((value - values.least) / (values.most - values.least)) * (height - TOP);
  const under = ({ clientX, clientY }: MouseEvent) => {
    const { left = 0, top = 0 } = element.current?.getBoundingClientRect() ?? {};
    const time = (clientX - left - xOf(0)) / (xOf(1) - xOf(0));
    const value = (clientY - top - yOf(0)) / (yOf(1) - yOf(0));
    return [Math.max(0, roundTo(time, timeStep)), roundTo(value, valueStep)] as const;
  };

  const renderKey = (key: Key, index: number, value: number, channel: number) => {
    const moveTo = (time: number, number: number, gesture?: string) =>
      edits.replace(index, withChannel(track, { ...key, time }, channel, number), gesture);
    const onKeyDown = (event: KeyboardEvent) => {
      const across = { ArrowLeft: -timeStep, ArrowRight: timeStep }[event.key];
      const up = { ArrowDown: -valueStep, ArrowUp: valueStep }[event.key];
      if (across) moveTo(roundTo(key.time + across, timeStep), value);
      else if (up) moveTo(key.time, roundTo(value + up, valueStep));
      else if (event.key === "Delete" || event.key === "Backspace") edits.remove(index);
      else return;
      event.preventDefault();
    };
    const onPointerDown = (event: PointerEvent) => {
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag({ times, values, gesture: crypto.randomUUID() });
    };
    const axis = track.type === "vector" ? AXES[channel] : undefined;
    return (
      <path
        key={`${index}/${channel}`}
        className="curve-key"
        d={`M${xOf(key.time)} ${yOf(value)}m-6 0l6 -6l6 6l-6 6z`}
        data-axis={axis}
        role="button"
        aria-label={`Key ${index + 1} ${axis ?? ""}`.trim()}
        aria-pressed={index === selected}
        tabIndex={0}
        onFocus={() => edits.select(index)}
        onKeyDown={onKeyDown}
        onPointerDown={onPointerDown}
        onPointerMove={(event) => drag && (event.movementX || event.movementY) && moveTo(...under(event), drag.gesture)}
        onLostPointerCapture={() => setDrag(null)}
        onDoubleClick={(event) => event.stopPropagation()}
      />
    );
  };

  const curveOf = (channel: number) => {
    const points = keys.map((key) => ({
      x: xOf(key.time),
      y: yOf(channelsOf(track, key)[channel] ?? 0),
      curve: key.curve,
    }));
    const path = pathThrough(
      points.toSorted((a, b) => a.x - b.x),
      LEFT,
      width,
    );
    return (
      <path key={channel} className="curve" data-axis={track.type === "vector" ? AXES[channel] : undefined} d={path} />
    );
  };
  const end = xOf(lengthOf(timeline));
  return (
    <svg
      ref={element}
      className="curve-plot"
      role="group"
      aria-label="Curve"
      onDoubleClick={(event) => edits.add(...under(event))}
    >
      <rect x={end} y={TOP} width={Math.max(0, width - end)} height={height} />
      {ticksOf(times, width / 70).map((time) => (
        <g key={time} transform={`translate(${xOf(time)})`}>
          <line y1={TOP} y2={height} />
          <text y={TOP - 6} textAnchor="middle">
            {time} s
          </text>
        </g>
      ))}
      {(track.type === "event" ? [0] : ticksOf(values, height / 30)).map((value) => (
        <g key={value} transform={`translate(0 ${yOf(value)})`}>
          <line x1={LEFT} x2={width} />
          <text x={LEFT - 6} y={3} textAnchor="end">
            {track.type !== "event" && value}
          </text>
        </g>
      ))}
      {track.type !== "event" && channelsOf(track, { time: 0 }).map((_, channel) => curveOf(channel))}
      {keys.flatMap((key, index) =>
        channelsOf(track, key).map((value, channel) => renderKey(key, index, value, channel)),
      )}
    </svg>
  );
}
