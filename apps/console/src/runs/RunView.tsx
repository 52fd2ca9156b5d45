import { SearchX } from "lucide-react";
import { isMissing, useRun } from "../api/runs";
import { Empty } from "../ui/Empty";
import { Tabs } from "../ui/Tabs";
import { Files } from "./Files";
import { Log } from "./Log";
import { Moves } from "./Moves";
import { Preview } from "./Preview";
import { ReportView } from "./ReportView";
import { RunCanvas } from "./RunCanvas";
import { RunToolbar } from "./RunToolbar";

export function RunView({ id }: { id: number }) {
  const { data: run, error } = useRun(id);
  if (isMissing(error)) return <Empty icon={SearchX} title={`There is no run ${id}`} />;
  if (!run) return null;

  const tabs = [
    { title: "Log", content: <Log run={run} /> },
    { title: "Report", content: <ReportView run={run} /> },
    { title: "Moves", count: run.live?.moves.length, content: <Moves run={run} /> },
    { title: "Files", count: run.files.length, content: <Files run={run} /> },
  ];
  return (
    <>
      <RunToolbar run={run} />
      <div className="canvas">
        {run.message && (
          <p className={`banner ${run.state === "failed" ? "bad" : "neutral"}`} role="status">
            {run.message}
          </p>
        )}
        <RunCanvas run={run} />
      </div>
      <aside className="inspector">
        {run.has_preview && <Preview key={run.attempt} run={run} />}
        <Tabs tabs={tabs} suggested={run.has_report && run.state !== "failed" ? "Report" : "Log"} />
      </aside>
    </>
  );
}
