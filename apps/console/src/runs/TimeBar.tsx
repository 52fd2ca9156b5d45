import type { TimeShares } from "../api/types";
import { percent } from "../format";

const meanings = {
  busy: "Working",
  idle: "Waiting for input, or for its turn on its host",
  blocked: "Waiting for room for its output",
};
const parts = ["busy", "idle", "blocked"] as const;

export function TimeBar({ shares }: { shares: TimeShares }) {
  return (
    <div className="time">
      <div className="time-bar">
        {parts.map((part) => (
          <span key={part} data-time={part} style={{ width: percent(shares[part]) }} />
        ))}
      </div>
      <dl>
        {parts.map((part) => (
          <div key={part} data-time={part} title={meanings[part]}>
            <dt>{part}</dt>
            <dd>{percent(shares[part])}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
