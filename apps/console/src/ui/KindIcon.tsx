import { Box, Funnel, LogIn, LogOut, Sigma, WandSparkles, type LucideIcon } from "lucide-react";
import type { Kind } from "../api/types";

const icons: Partial<Record<Kind, LucideIcon>> = {
  source: LogOut,
  map: WandSparkles,
  filter: Funnel,
  scan: Sigma,
  sink: LogIn,
};

export function KindIcon({ kind = "stage" }: { kind?: Kind }) {
  const Icon = icons[kind] ?? Box;
  return (
    <span className="kind" data-kind={kind} title={kind}>
      <Icon />
    </span>
  );
}
