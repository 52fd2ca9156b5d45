import { useEffect } from "react";
import { hrefOf, type Route } from "./route";

export function Redirect({ to }: { to: Route }) {
  useEffect(() => location.replace(hrefOf(to)));
  return null;
}
