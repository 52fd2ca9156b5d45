import { Activity } from "lucide-react";
import { useRuns } from "../api/runs";
import { isOver } from "../api/types";
import { Redirect } from "../shell/Redirect";
import { hrefOf } from "../shell/route";
import { Empty } from "../ui/Empty";
import { RunList } from "./RunList";
import { RunView } from "./RunView";

function LatestRun() {
  const { data: runs, isFetchedAfterMount } = useRuns();
  if (!runs || !isFetchedAfterMount) return null;
  const latest = runs.find((run) => !isOver(run)) ?? runs[0];
  if (latest) return <Redirect to={{ page: "runs", run: latest.id }} />;
  return (
    <Empty icon={Activity} title="No runs yet">
      <p>
        <a href={hrefOf({ page: "design" })}>Design a pipeline</a> and start it, or use{" "}
        <code>granule submit</code>.
      </p>
    </Empty>
  );
}

export function RunsPage({ id }: { id?: number }) {
  return (
    <main className="workspace runs">
      <RunList current={id} />
      {id ? <RunView key={id} id={id} /> : <LatestRun />}
    </main>
  );
}
