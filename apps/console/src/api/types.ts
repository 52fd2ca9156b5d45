// The manager's answers, as docs/grid-api.md describes them.
import type { Pipeline, Value } from "./pipeline";

export interface Grid {
  version: string;
  join: string;
}

export interface Host {
  name: string;
  address: string;
  state: "idle" | "busy" | "offline" | "unfit";
  problem?: string;
  run: number | null;
  cpu: string;
  architecture: string;
  cores: number;
  clock_mhz: number;
  memory: number;
  version: string;
  load: number;
  free_memory: number;
  bandwidth: number;
  latency: number;
  last_seen: number;
}

export type Kind = "source" | "map" | "filter" | "scan" | "stage" | "sink";

export interface Parameter {
  name: string;
  type: "integer" | "number" | "boolean" | "text" | "input" | "output";
  help?: string;
  default?: Value;
  min?: number;
  max?: number;
}

export interface Manifest {
  url: string;
  served?: boolean;
  name: string;
  description: string;
  kind: Kind;
  input: string;
  output: string;
  may_end: boolean;
  parameters: Parameter[];
  sha256: string;
}

export interface DataFile {
  url: string;
  size: number;
}

export interface Check {
  problems: { stage: number | null; message: string }[];
}

export type RunState =
  "queued" | "preparing" | "connecting" | "running" | "stopping" | "done" | "stopped" | "failed";

export interface RunSummary {
  id: number;
  name: string;
  attempt: number;
  state: RunState;
  message: string;
  submitted: number;
  started: number | null;
  ended: number | null;
  hosts: string[];
  placement: string[];
  has_report: boolean;
  has_preview: boolean;
}

export interface Run extends RunSummary {
  pipeline: Pipeline;
  files: { name: string; size: number }[];
  live: Live | null;
}

export const isOver = ({ state }: RunSummary) => ["done", "stopped", "failed"].includes(state);

export interface Live {
  stages: LiveStage[];
  links: LiveLink[];
  bottleneck: number | null;
  moves: Move[];
}

export interface TimeShares {
  busy: number;
  idle: number;
  blocked: number;
}

export interface LiveStage extends TimeShares {
  name: string;
  kind: Kind;
  items: number;
  rate: number;
  hosts: HostShare[];
}

export interface HostShare {
  host: string;
  rate: number;
  busy: number;
}

export interface LiveLink {
  rate: number;
  bytes_per_second: number;
  fill: number;
}

export interface Move {
  time: number;
  stage: number;
  from: string;
  to: string;
  reason: string;
}

export interface LogLine {
  number: number;
  time: number;
  host: string;
  text: string;
}

export interface Counters {
  items: number;
  busy: number;

  blocked: number;
}

export interface Report {
  items: number;
  all_time: number;
  first_item_time: number;
  speedup: number;
  efficiency: number;
  gain_from_another_rank: number;
  bottleneck: number;
  stages: (Counters & { name: string; shares: (Counters & { rank: number })[] })[];
  slow_ranks?: { rank: number; factor: number }[];
}
