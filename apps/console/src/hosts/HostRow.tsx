import { memo } from "react";
import { useForgetHost } from "../api/hosts";
import type { Host } from "../api/types";
import { bytes, counted, dateAndTime, duration, figure } from "../format";
import { hrefOf } from "../shell/route";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Name } from "../ui/Name";
import { Load } from "./Load";

function Forget({ name }: { name: string }) {
  const forget = useForgetHost();
  return (
    <Button disabled={forget.isPending} onClick={() => forget.mutate(name)}>
      Forget
    </Button>
  );
}

export const HostRow = memo(function HostRow({ host }: { host: Host }) {
  return (
    <tr>
      <th scope="row">
        <Name>{host.name}</Name>
        <small>{host.address}</small>
      </th>
      <td>
        <Badge state={host.state} />
        {host.run !== null && <a href={hrefOf({ page: "runs", run: host.run })}>run {host.run}</a>}
        {host.state === "unfit" && <small>{host.problem}</small>}
        {host.state === "offline" && <small>since {dateAndTime(host.last_seen)}</small>}
      </td>
      <td>{host.state === "offline" ? <Forget name={host.name} /> : <Load host={host} />}</td>
      <td>
        <Name>{host.cpu}</Name>
        <small>
          {counted(host.cores, "core")}
          {host.clock_mhz > 0 && ` at ${figure(host.clock_mhz / 1000)} GHz`}, {host.architecture}
        </small>
      </td>
      <td>
        {bytes(host.memory)}
        <small>{bytes(host.free_memory)} free</small>
      </td>
      <td>
        {bytes(host.bandwidth)}/s
        <small>{duration(host.latency)} round trip</small>
      </td>
      <td>
        <Name>{host.version}</Name>
      </td>
    </tr>
  );
});
