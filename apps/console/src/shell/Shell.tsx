import { ErrorBoundary } from "react-error-boundary";
import { useRuns } from "../api/runs";
import { isOver } from "../api/types";
import { DesignPage } from "../design/DesignPage";
import { HostsPage } from "../hosts/HostsPage";
import { RunsPage } from "../runs/RunsPage";
import { Crash } from "./Crash";
import { Notice } from "./Notice";
import { Pulse } from "./Pulse";
import { Redirect } from "./Redirect";
import { useRoute } from "./route";
import { TopBar } from "./TopBar";

export function Shell() {
  const route = useRoute();
  const runs = useRuns();
  const activeRuns = runs.data?.filter((run) => !isOver(run)).length ?? 0;

  return (
    <div className="shell">
      <TopBar current={route?.page} activeRuns={activeRuns} />
      <Pulse />
      <ErrorBoundary FallbackComponent={Crash} resetKeys={[route?.page, route?.run]}>
        {!route && runs.isFetched && <Redirect to={{ page: activeRuns ? "runs" : "design" }} />}
        {route?.page === "design" && <DesignPage />}
        {route?.page === "runs" && <RunsPage id={route.run} />}
        {route?.page === "hosts" && <HostsPage />}
      </ErrorBoundary>
      <Notice />
    </div>
  );
}
