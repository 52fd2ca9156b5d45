import { Activity, Server, Workflow } from "lucide-react";
import { isUsable, useHosts } from "../api/hosts";
import { JoinButton } from "../hosts/JoinButton";
import logo from "../logo.svg";
import { hrefOf, type Route } from "./route";
import { ThemeButton } from "./ThemeButton";

export function TopBar({ current, activeRuns }: { current?: Route["page"]; activeRuns: number }) {
  const hosts = useHosts().filter(isUsable).length;
  const link = (page: Route["page"]) => ({
    href: hrefOf({ page }),
    "aria-current": page === current && ("page" as const),
  });

  return (
    <header className="top-bar">
      <span className="brand">
        <img src={logo} alt="" /> Granule
      </span>
      <nav aria-label="Pages">
        <a {...link("design")}>
          <Workflow /> Design
        </a>
        <a {...link("runs")}>
          <Activity /> Runs {activeRuns > 0 && <span className="count active">{activeRuns}</span>}
        </a>
        <a {...link("hosts")}>
          <Server /> Hosts <span className="count">{hosts}</span>
        </a>
      </nav>
      <JoinButton />
      <ThemeButton />
    </header>
  );
}
