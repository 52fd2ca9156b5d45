import { ServerOff } from "lucide-react";
import { useState } from "react";
import { isUsable, useHosts } from "../api/hosts";
import type { Host } from "../api/types";
import { bytes, count, mentions, percent } from "../format";
import { Empty } from "../ui/Empty";
import { Facts } from "../ui/Facts";
import { Search } from "../ui/Search";
import { HostRow } from "./HostRow";
import { JoinButton } from "./JoinButton";

const columns = ["Host", "State", "Load", "Processor", "Memory", "Link to the manager", "Granule"];

function totals(hosts: Host[]) {
  const usable = hosts.filter(isUsable);
  const sum = (of: (host: Host) => number) => usable.reduce((total, host) => total + of(host), 0);
  const cores = sum((host) => host.cores);
  return {
    Ready: `${usable.length} of ${hosts.length}`,
    "In a run": count(sum((host) => Number(host.state === "busy"))),
    Cores: count(cores),
    Memory: bytes(sum((host) => host.memory)),
    Load: percent(sum((host) => host.load * host.cores) / Math.max(cores, 1)),
  };
}

export function HostsPage() {
  const hosts = useHosts();
  const [wanted, setWanted] = useState("");
  const shown = hosts.filter(({ name, state, address, cpu }) =>
    mentions(`${name} ${state} ${address} ${cpu}`, wanted),
  );

  if (hosts.length === 0)
    return (
      <Empty icon={ServerOff} title="No host has joined yet">
        <p>Any machine with Granule can join, at any time, with one pasted command.</p>
        <JoinButton />
      </Empty>
    );
  return (
    <main className="hosts-page">
      <header>
        <h1>Hosts</h1>
        <Search label="Filter hosts" value={wanted} onChange={setWanted} />
      </header>
      <Facts facts={totals(hosts)} />
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((host) => (
            <HostRow key={host.name} host={host} />
          ))}
        </tbody>
      </table>
    </main>
  );
}
