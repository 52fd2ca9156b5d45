import type { Move, Run } from "../api/types";
import { count, duration } from "../format";

const movesShown = 500;

function describe({ from, to }: Move) {
  if (!from) return `spread to ${to}`;
  return to ? `moved from ${from} to ${to}` : `left ${from}`;
}

export function Moves({ run: { live } }: { run: Run }) {
  if (!live?.moves.length)
    return (
      <p className="soft padded">
        No work has moved. It does when a host falls behind, if the run has spares and the stage may
        use other hosts.
      </p>
    );
  return (
    <ol className="moves padded">
      {live.moves.length > movesShown && (
        <li className="soft">The last {count(movesShown)}. The report's file has them all.</li>
      )}
      {live.moves.slice(-movesShown).map((move, index) => (
        <li key={index}>
          <time>{duration(move.time)}</time>
          <p>
            <strong>{live.stages[move.stage]?.name}</strong> {describe(move)}
            <small>{move.reason}</small>
          </p>
        </li>
      ))}
    </ol>
  );
}
