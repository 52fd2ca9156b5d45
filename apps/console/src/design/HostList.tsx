import { memo, useState } from "react";
import { useHosts } from "../api/hosts";
import type { Host } from "../api/types";
import { mentions } from "../format";
import { Load } from "../hosts/Load";
import { Dot } from "../ui/Badge";
import { Name } from "../ui/Name";
import { Search } from "../ui/Search";
import { useDropTarget } from "./dragging";

const fewEnoughToScan = 8;

const HostItem = memo(function HostItem({ host }: { host: Host }) {
  return (
    <li {...useDropTarget(host.name)}>
      <Dot state={host.state} />
      <Name>{host.name}</Name>
      <Load host={host} />
    </li>
  );
});

/** Every host takes stages here, whether or not the canvas has room for it. */
export function HostList() {
  const hosts = useHosts();
  const [wanted, setWanted] = useState("");
  const shown = hosts.filter(({ name, state }) => mentions(`${name} ${state}`, wanted));
  return (
    <section className="host-list" aria-label="Hosts">
      <h2>Hosts</h2>
      {(hosts.length > fewEnoughToScan || wanted) && (
        <Search label="Filter hosts" value={wanted} onChange={setWanted} />
      )}
      {hosts.length === 0 && <p className="soft">None has joined yet.</p>}
      <ul>
        {shown.map((host) => (
          <HostItem key={host.name} host={host} />
        ))}
      </ul>
    </section>
  );
}
