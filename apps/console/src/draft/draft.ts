import * as v from "valibot";
import { Pipeline, Stage } from "../api/pipeline";
import type { Manifest } from "../api/types";

const Step = v.object({ id: v.number(), next: v.optional(v.number()), stage: Stage });

/** A pipeline in the making, whose stages may not all be wired yet. */
export const Draft = v.object({
  settings: v.omit(Pipeline, ["format", "stages"]),
  steps: v.array(Step),
});

export type Step = v.InferOutput<typeof Step>;
export type Draft = v.InferOutput<typeof Draft>;

export const emptyDraft: Draft = { settings: {}, steps: [] };

export function fromPipeline({ name, retries, spares, stages }: Pipeline): Draft {
  const steps = stages.map((stage, id) => ({
    id,
    next: id + 1 < stages.length ? id + 1 : undefined,
    stage,
  }));
  return { settings: { name, retries, spares }, steps };
}

export const toPipeline = (settings: Draft["settings"], route: Step[]): Pipeline => ({
  format: 1,
  ...settings,
  stages: route.map((step) => step.stage),
});

/** The manager vouches for its own files; any other is pinned to the digest seen now. */
export const stageFrom = ({ url, served, sha256 }: Manifest, host?: string): Stage => ({
  url,
  sha256: served ? undefined : sha256,
  host,
});

export const nameOf = (stage: Stage, manifest?: Manifest) =>
  stage.name ?? manifest?.name ?? stage.url.replace(/.*\//, "");
