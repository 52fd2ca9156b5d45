import { OctagonX, Pencil, RotateCw, Square, Trash2 } from "lucide-react";
import { useDeleteRun, useStart, useStop } from "../api/runs";
import { isOver, type Run } from "../api/types";
import { useOpenPipeline } from "../design/useOpenPipeline";
import { counted, stopwatch } from "../format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Name } from "../ui/Name";
import { useNow } from "./useNow";

function Progress({ run: { id, attempt, started, ended, live } }: { run: Run }) {
  const now = useNow();
  const last = live?.stages.at(-1);
  const facts = [
    `#${id}`,
    attempt > 1 && `attempt ${attempt}`,
    started && stopwatch(Math.max((ended ?? now) - started, 0)),
    last && counted(last.items, "item"),
  ];
  return <span className="progress">{facts.filter(Boolean).join(" · ")}</span>;
}

function WhileRunning({ run }: { run: Run }) {
  const stop = useStop(run.id);
  return (
    <>
      <Button icon={Square} disabled={run.state === "stopping"} onClick={() => stop.mutate(false)}>
        {" "}
        Stop{" "}
      </Button>
      {/* Last, under Start and Run again, so that a double click does no harm. */}
      <ConfirmButton
        icon={OctagonX}
        tone="quiet"
        action="Force"
        question="Stop this run by force?"
        consequence="Its processes end at once, so the sink does not finish its file."
        onConfirm={() => stop.mutate(true)}
      >
        Force stop
      </ConfirmButton>
    </>
  );
}

function Afterwards({ run }: { run: Run }) {
  const start = useStart();
  const remove = useDeleteRun(run.id);
  return (
    <>
      <ConfirmButton
        icon={Trash2}
        tone="quiet"
        action="Delete"
        question="Delete this run?"
        consequence="Its log, report and files go with it."
        onConfirm={() => remove.mutate()}
      >
        Delete
      </ConfirmButton>
      <Button
        icon={RotateCw}
        tone="primary"
        disabled={start.isPending}
        onClick={() => start.mutate(run.pipeline)}
      >
        Run again
      </Button>
    </>
  );
}

export function RunToolbar({ run }: { run: Run }) {
  const open = useOpenPipeline();
  return (
    <header className="toolbar">
      <h1>
        <Name>{run.name}</Name>
      </h1>
      <span role="status" aria-label="State">
        <Badge state={run.state} />
      </span>
      <Progress run={run} />
      <Button icon={Pencil} tone="quiet" onClick={() => open(run.pipeline)}>
        Edit a copy
      </Button>
      {isOver(run) ? <Afterwards run={run} /> : <WhileRunning run={run} />}
    </header>
  );
}
