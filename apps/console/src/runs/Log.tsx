import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { memo, useLayoutEffect, useRef, useState } from "react";
import { linesShown, useLogTail, wholeLog } from "../api/logs";
import type { LogLine, Run } from "../api/types";
import { count, mentions, timeOfDay } from "../format";
import { save } from "../save";
import { Button } from "../ui/Button";
import { Search } from "../ui/Search";

const writerOf = (line: LogLine) => line.host || "manager";

async function saveLog(run: number) {
  const text = (line: LogLine) =>
    `${new Date(line.time * 1000).toISOString()} ${writerOf(line)}: ${line.text}\n`;
  save(`run-${run}.log`, (await wholeLog(run)).map(text).join(""));
}

const Line = memo(function Line({ line }: { line: LogLine }) {
  return (
    <p>
      <time>{timeOfDay(line.time)}</time> <bdi className="writer">{writerOf(line)}</bdi>{" "}
      <bdi>{line.text}</bdi>
    </p>
  );
});

export function Log({ run }: { run: Run }) {
  const lines = useLogTail(run);
  const [wanted, setWanted] = useState("");
  const download = useMutation({ mutationFn: saveLog });
  const shown = lines.filter((line) => mentions(`${writerOf(line)} ${line.text}`, wanted));

  // Follows the end, unless the reader has scrolled away from it.
  const view = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) view.current?.scrollTo(0, view.current.scrollHeight);
  });

  return (
    <div className="log">
      <header>
        <Search label="Filter by host or text" value={wanted} onChange={setWanted} />
        <Button
          icon={Download}
          label="Download the whole log"
          disabled={download.isPending}
          onClick={() => download.mutate(run.id)}
        />
      </header>
      <div
        ref={view}
        role="log"
        aria-live="off"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          isFollowing.current = scrollHeight - scrollTop - clientHeight < 24;
        }}
      >
        {lines.length === linesShown && (
          <p className="soft">These are the last {count(linesShown)} lines. Download the rest.</p>
        )}
        {shown.map((line) => (
          <Line key={line.number} line={line} />
        ))}
      </div>
    </div>
  );
}
