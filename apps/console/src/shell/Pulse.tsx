import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { useEffect } from "react";
import { Silence } from "../api/client";
import { hostsQuery } from "../api/hosts";
import { timeOfDay } from "../format";

/** Asks for the hosts every second, and says so when the manager stops answering. */
export function Pulse() {
  const cache = useQueryClient();
  const { error, dataUpdatedAt } = useQuery({ ...hostsQuery, refetchInterval: 1000 });
  const isLost = error instanceof Silence;

  // When it is back, anything may have changed.
  useEffect(() => (isLost ? () => void cache.invalidateQueries() : undefined), [isLost, cache]);

  if (!error) return null;
  return (
    <p className="banner bad lost" role="alert">
      <Unplug />
      <span>
        <strong>{error.message}</strong>{" "}
        {isLost && "It may have been stopped, or the network may be down. "}
        {dataUpdatedAt > 0 && `This is the grid as it was at ${timeOfDay(dataUpdatedAt / 1000)}. `}
        The page keeps trying, and your draft is safe.
      </span>
    </p>
  );
}
