import { useMutation, useQuery } from "@tanstack/react-query";
import { get, post, remove } from "./client";
import type { DataFile, Manifest } from "./types";

export const usePalette = () =>
  useQuery({
    queryKey: ["stages"],
    queryFn: () => get<Manifest[]>("stages"),
    refetchInterval: 10_000,
    staleTime: 10_000,
  }).data;

export const useManifest = (url: string) => usePalette()?.find((stage) => stage.url === url);

export const useDataFiles = () =>
  useQuery({ queryKey: ["data"], queryFn: () => get<DataFile[]>("data") }).data ?? [];

export const useAddStage = () =>
  useMutation({ mutationFn: (url: string) => post<Manifest>("stages", { url }) });

export const useRemoveStage = () =>
  useMutation({ mutationFn: (url: string) => remove(`stages?url=${encodeURIComponent(url)}`) });
