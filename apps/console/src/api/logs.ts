import { useQuery } from "@tanstack/react-query";
import { get } from "./client";
import { isOver, type LogLine, type Run } from "./types";

const linesPerAnswer = 1000;
export const linesShown = 2000;

const linesAfter = (run: number, known: LogLine[]) =>
  get<LogLine[]>(`runs/${run}/logs?after=${known.at(-1)?.number ?? 0}`);

interface Tail {
  lines: LogLine[];
  isBehind: boolean;
}

/** The end of a run's log. Each request asks only for what is new. */
export function useLogTail(run: Run): LogLine[] {
  const { data } = useQuery({
    queryKey: ["log", run.id, run.submitted],
    queryFn: async ({ client, queryKey }): Promise<Tail> => {
      const known = client.getQueryData<Tail>(queryKey)?.lines ?? [];
      const fresh = await linesAfter(run.id, known);
      return {
        lines: [...known, ...fresh].slice(-linesShown),
        isBehind: fresh.length === linesPerAnswer,
      };
    },
    refetchInterval: ({ state }) => {
      if (state.data?.isBehind && !state.error) return 100;
      return isOver(run) ? 3000 : 1000;
    },
  });
  return data?.lines ?? [];
}

export async function wholeLog(run: number): Promise<LogLine[]> {
  const lines: LogLine[] = [];
  for (;;) {
    const fresh = await linesAfter(run, lines);
    lines.push(...fresh);
    if (fresh.length < linesPerAnswer) return lines;
  }
}
