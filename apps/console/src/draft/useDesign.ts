import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useDebounce } from "use-debounce";
import { post, Refusal } from "../api/client";
import type { Pipeline } from "../api/pipeline";
import { usePalette } from "../api/stages";
import type { Check, Manifest } from "../api/types";
import { nameOf, toPipeline, type Step } from "./draft";
import { useEditor } from "./store";
import { inRouteOrder, looseEnds } from "./wiring";

export interface Problem {
  /** The id of a step, unless the whole pipeline is at fault. */
  step?: number;
  message: string;
}

/** A step with all that the page shows of it. */
export interface Row {
  step: Step;
  name: string;
  manifest?: Manifest;
  problems: string[];
}

export interface Design {
  rows: Row[];
  pipeline: Pipeline;
  problems: Problem[];
  isChecked: boolean;
}

async function check(pipeline: Pipeline, route: Step[]): Promise<Problem[]> {
  try {
    const { problems } = await post<Check>("check", pipeline);
    return problems.map(({ stage, message }) => ({ step: route[stage ?? -1]?.id, message }));
  } catch (error) {
    if (error instanceof Refusal && error.status !== 429) return [{ message: error.message }];
    throw error;
  }
}

/** The draft in the order of its route, with what the manager has against it. */
export function useDesign(): Design {
  const draft = useEditor((editor) => editor.draft);
  const palette = usePalette();
  const manifests = useMemo(() => new Map(palette?.map((stage) => [stage.url, stage])), [palette]);
  const current = useMemo(() => {
    const route = inRouteOrder(draft.steps, ({ stage }) => manifests.get(stage.url)?.kind);
    return { route, pipeline: toPipeline(draft.settings, route) };
  }, [draft, manifests]);

  const [settled] = useDebounce(current, 200);
  const verdict = useQuery({
    queryKey: ["check", settled],
    queryFn: () => check(settled.pipeline, settled.route),
    enabled: settled.route.length > 0,
    placeholderData: keepPreviousData,
    // Hosts come and go while the draft stays the same.
    refetchInterval: 4000,
  });

  const { route, pipeline } = current;
  const problems: Problem[] = [
    ...looseEnds(route).map(({ id }) => ({ step: id, message: "it is not wired to a next stage" })),
    ...(route.length > 0 ? (verdict.data ?? []) : []),
  ];
  const rows = route.map((step) => {
    const manifest = manifests.get(step.stage.url);
    const own = problems.filter((problem) => problem.step === step.id);
    const name = nameOf(step.stage, manifest);
    return { step, name, manifest, problems: own.map(({ message }) => message) };
  });
  const isChecked = settled === current && verdict.isSuccess && !verdict.isPlaceholderData;
  return { rows, pipeline, problems, isChecked };
}
