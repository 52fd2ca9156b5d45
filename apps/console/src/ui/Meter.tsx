import { percent } from "../format";

const nearlyFull = 0.85;

export function Meter({ label, share }: { label: string; share: number }) {
  return (
    <span
      className={`meter ${share > nearlyFull ? "high" : ""}`}
      role="meter"
      aria-label={label}
      aria-valuenow={Math.round(share * 100)}
      title={`${label}: ${percent(share)}`}
    >
      <span style={{ width: percent(share) }} />
    </span>
  );
}
