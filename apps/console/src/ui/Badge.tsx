import type { Host, RunState } from "../api/types";

type State = RunState | Host["state"];

const tones: Record<State, string> = {
  idle: "good",
  busy: "active",
  offline: "neutral",
  unfit: "bad",
  queued: "neutral",
  preparing: "active",
  connecting: "active",
  running: "active",
  stopping: "warning",
  done: "good",
  stopped: "neutral",
  failed: "bad",
};

export const Badge = ({ state }: { state: State }) => (
  <span className={`badge ${tones[state]}`}>{state}</span>
);

export const Dot = ({ state }: { state: State }) => (
  <span className={`dot ${tones[state]}`} role="img" aria-label={state} title={state} />
);
