import type { Host } from "../api/types";
import { percent } from "../format";
import { Meter } from "../ui/Meter";

export function Load({ host }: { host: Host }) {
  if (host.state === "offline") return <span className="load">offline</span>;
  return (
    <span className="load">
      <Meter label="Load" share={host.load} />
      <span>{percent(host.load)}</span>
    </span>
  );
}
