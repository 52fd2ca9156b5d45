import { Shuffle } from "lucide-react";
import { useHost } from "../api/hosts";
import { bytes, counted } from "../format";
import { Load } from "../hosts/Load";
import { Dot } from "../ui/Badge";
import { Name } from "../ui/Name";
import { anyHost } from "./grid";

export function LaneHeader({ name, tag }: { name: string; tag?: string }) {
  const host = useHost(name);
  if (name === anyHost)
    return (
      <header>
        <h3>
          <Shuffle /> Any host
        </h3>
        <small>The manager chooses</small>
      </header>
    );
  return (
    <header>
      <h3>
        <Dot state={host?.state ?? "offline"} />
        <Name>{name}</Name>
        {tag && <span className="tag">{tag}</span>}
      </h3>
      <small>
        {host ? `${counted(host.cores, "core")} · ${bytes(host.memory)}` : "Not in this grid"}
      </small>
      {host && <Load host={host} />}
    </header>
  );
}
