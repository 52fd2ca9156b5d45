import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { go } from "../shell/route";
import { get, post, Refusal, remove } from "./client";
import type { Pipeline } from "./pipeline";
import { isOver, type Report, type Run, type RunSummary } from "./types";

const runsPerPage = 100;

export const useRuns = () =>
  useInfiniteQuery({
    queryKey: ["runs"],
    queryFn: ({ pageParam }) => get<RunSummary[]>(pageParam ? `runs?before=${pageParam}` : "runs"),
    initialPageParam: 0,
    getNextPageParam: (page) => page[runsPerPage - 1]?.id,
    select: ({ pages }) => pages.flat(),
    refetchInterval: 1500,
  });

export const isMissing = (error: Error | null) => error instanceof Refusal && error.status === 404;

export const useRun = (id: number) =>
  useQuery({
    queryKey: ["run", id],
    queryFn: () => get<Run>(`runs/${id}`),
    refetchInterval: ({ state }) =>
      state.error || (state.data && isOver(state.data)) ? 3000 : 500,
  });

export const useReport = (id: number) =>
  useQuery({ queryKey: ["report", id], queryFn: () => get<Report>(`runs/${id}/report`) });

export const useStart = () =>
  useMutation({
    mutationFn: (pipeline: Pipeline) => post<Run>("runs", pipeline),
    onSuccess: (run) => go({ page: "runs", run: run.id }),
  });

export const useStop = (id: number) =>
  useMutation({ mutationFn: (force: boolean) => post<Run>(`runs/${id}/stop`, { force }) });

export const useDeleteRun = (id: number) =>
  useMutation({ mutationFn: () => remove(`runs/${id}`), onSuccess: () => go({ page: "runs" }) });
