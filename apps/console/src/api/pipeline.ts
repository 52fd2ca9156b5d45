import * as v from "valibot";

const Download = v.strictObject({ url: v.string(), sha256: v.optional(v.string()) });
const Value = v.union([v.string(), v.number(), v.boolean(), Download]);

export const Stage = v.strictObject({
  url: v.string(),
  sha256: v.optional(v.string()),
  name: v.optional(v.string()),
  host: v.optional(v.string()),
  movable: v.optional(v.boolean()),
  parameters: v.optional(v.record(v.string(), Value)),
});

/** Only the shape of a pipeline file. Whether it can run is for the manager to say. */
export const Pipeline = v.strictObject({
  format: v.optional(v.literal(1)),
  name: v.optional(v.string()),
  retries: v.optional(v.number()),
  spares: v.optional(v.number()),
  stages: v.array(Stage),
});

export type Value = v.InferOutput<typeof Value>;
export type Stage = v.InferOutput<typeof Stage>;
export type Pipeline = v.InferOutput<typeof Pipeline>;

export function parsePipeline(text: string): Pipeline {
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), Pipeline), text);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  throw new Error(path ? `${path}: ${issue.message}` : issue.message);
}
