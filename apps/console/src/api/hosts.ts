import { useMutation, useQuery } from "@tanstack/react-query";
import { byName } from "../format";
import { get, remove } from "./client";
import type { Grid, Host } from "./types";

export const hostsQuery = {
  queryKey: ["hosts"],
  queryFn: async () => (await get<Host[]>("hosts")).sort((a, b) => byName(a.name, b.name)),
  staleTime: 1000,
};

/** The shell keeps them fresh, so that a hundred readers make one request. */
export const useHosts = () => useQuery(hostsQuery).data ?? [];

export const useHost = (name: string) =>
  useQuery({ ...hostsQuery, select: (hosts) => hosts.find((host) => host.name === name) }).data;

export const isUsable = ({ state }: Host) => state === "idle" || state === "busy";

export const useGrid = () => useQuery({ queryKey: ["grid"], queryFn: () => get<Grid>("grid") });

export const useForgetHost = () =>
  useMutation({ mutationFn: (name: string) => remove(`hosts/${encodeURIComponent(name)}`) });
