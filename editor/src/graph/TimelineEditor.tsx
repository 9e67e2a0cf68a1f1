import { DiamondPlus, Plus, Trash2, X } from "lucide-react";
import { useState } from "react";
import { Empty, IconButton } from "../ui/controls";
import { NumberField } from "../ui/fields";
import { DropdownMenu } from "../ui/menus";
import { CurvePlot, type KeyEdits } from "./CurvePlot";
import { channelsOf, withChannel } from "./curves";
import { checkFree, renamePin, usersOf } from "./declarations";
import { Section } from "./Members";
import { allNodes, AXES, classNameOf, nameMaker } from "./model";
import { changerOf, NameField } from "./properties";
import type { Key, Timeline, Track } from "./protocol";
import { useGraph, useSession } from "./session";

const SECONDS_TO_A_NEW_KEY = 0.5;
const TRACK_TYPES = { number: "Number track", vector: "Vector track", event: "Event track" } as const;

function KeyFields({ track, keyframe, onChange }: { track: Track; keyframe: Key; onChange: (key: Key) => void }) {
  const curves = useGraph(({ choices }) => choices?.curves);
  const field = (label: string, value: number, changed: (number: number) => Key) => (
    <label key={label}>
      {label}
      <NumberField value={value} onCommit={(number) => Number.isFinite(number) && onChange(changed(Number(number)))} />
    </label>
  );
  const time = field("Time", keyframe.time, (number) => ({ ...keyframe, time: number }));
  if (track.type === "event") return time;
  return (
    <>
      {time}
      {channelsOf(track, keyframe).map((value, channel) =>
        field(track.type === "vector" ? (AXES[channel] ?? "") : "Value", value, (number) =>
          withChannel(track, keyframe, channel, number),
        ),
      )}
      <select
        className="input"
        aria-label="Curve to the next key"
        value={keyframe.curve ?? "linear"}
        onChange={(event) => onChange({ ...keyframe, curve: event.target.value })}
      >
        {curves?.map((curve) => (
          <option key={curve}>{curve}</option>
        ))}
      </select>
    </>
  );
}

interface TrackProps {
  timeline: Timeline;
  track: Track;
  setKeys: (label: string, keys: Key[], gesture?: string) => void;
}

function TrackEditor({ timeline, track, setKeys }: TrackProps) {
  const [selected, select] = useState(0);
  const keys = track.keys ?? [];
  const insert = (key: Key) => {
    const index = keys.findLastIndex(({ time }) => time <= key.time) + 1;
    setKeys("Add key", keys.toSpliced(index, 0, key));
    select(index);
  };
  const edits: KeyEdits = {
    select,
    add: (time, value) => {
      const like = { ...(keys.findLast((key) => key.time <= time) ?? keys[0]), time };
      insert(withChannel(track, like, 0, track.type === "vector" ? (channelsOf(track, like)[0] ?? 0) : value));
    },
    // A key stays between its neighbours, so the keys stay in order.
    replace: (index, key, gesture) => {
      const time = Math.max(keys[index - 1]?.time ?? 0, Math.min(keys[index + 1]?.time ?? Infinity, key.time));
      setKeys("Change key", keys.with(index, { ...key, time }), gesture);
    },
    remove: (index) => {
      setKeys("Delete key", keys.toSpliced(index, 1));
      select(Math.max(0, index - 1));
    },
  };
  const key = keys[selected];
  const addNext = () => {
    const next = keys[selected + 1];
    const time = !key ? 0 : next ? (key.time + next.time) / 2 : key.time + SECONDS_TO_A_NEW_KEY;
    edits.add(time, key ? (channelsOf(track, key)[0] ?? 0) : 0);
  };
  return (
    <div className="track-editor">
      <div className="toolbar">
        <IconButton icon={DiamondPlus} label="Add key" onClick={addNext} />
        <IconButton icon={Trash2} label="Delete key" disabled={!key} onClick={() => edits.remove(selected)} />
        {key && <KeyFields track={track} keyframe={key} onChange={(changed) => edits.replace(selected, changed)} />}
        <span className="spacer" />
        <span className="muted ellipsis">Double-click to add a key</span>
      </div>
      <CurvePlot {...{ timeline, track, selected, edits }} />
    </div>
  );
}

export function TimelineEditor({ index }: { index: number }) {
  const session = useSession();
  const timeline = useGraph(({ document }) => document.timelines?.[index]);
  const [chosen, choose] = useState(0);
  if (!timeline) return null;
  const tracks = timeline.tracks ?? [];
  const current = Math.min(chosen, tracks.length - 1);
  const change = changerOf(session, ({ timelines }) => timelines?.[index]);

  const add = (type: keyof typeof TRACK_TYPES) => {
    const name = nameMaker(tracks.map((track) => track.name))(
      { number: "amount", vector: "offset", event: "cue" }[type],
    );
    const keys = [withChannel({ name, type }, { time: 0 }, 0, 0)];
    change("Add track", (draft) => (draft.tracks ??= []).push({ name, type, keys }));
    choose(tracks.length);
  };
  const rename = (track: Track, position: number, name: string) => {
    checkFree(tracks, name);
    change("Rename track", (draft, document) => {
      draft.tracks?.splice(position, 1, { ...track, name });
      const nodes = usersOf(allNodes(document), classNameOf(session.path, document), "timelines", timeline);
      renamePin(document, nodes, "output", track.name, name);
    });
  };
  const setKeys: TrackProps["setKeys"] = (label, keys, gesture) =>
    session.edit(
      label,
      ({ timelines }) => Object.assign(timelines?.[index]?.tracks?.[current] ?? {}, { keys }),
      gesture,
    );
  const types = () =>
    (["number", "vector", "event"] as const).map((type) => ({ label: TRACK_TYPES[type], run: () => add(type) }));
  const addButton = (
    <DropdownMenu entries={types}>
      <IconButton icon={Plus} label="Add track" />
    </DropdownMenu>
  );
  const track = tracks[current];
  return (
    <div className="timeline-editor" role="region" aria-label={`Timeline ${timeline.name}`}>
      <Section title="Tracks" actions={addButton}>
        {tracks.map((other, position) => (
          <div
            key={position}
            className="member"
            aria-current={position === current}
            data-family={{ number: "real", vector: "vector", event: "exec" }[other.type ?? "number"]}
            onFocus={() => choose(position)}
            onClick={() => choose(position)}
          >
            <i />
            <NameField
              label={`Name of track ${position + 1}`}
              value={other.name}
              onCommit={(name) => rename(other, position, name)}
            />
            <IconButton
              icon={X}
              label={`Remove ${other.name}`}
              onClick={() => change("Remove track", (draft) => draft.tracks?.splice(position, 1))}
            />
          </div>
        ))}
      </Section>
      {track ? <TrackEditor key={current} {...{ timeline, track, setKeys }} /> : <Empty>Add a track</Empty>}
    </div>
  );
}
