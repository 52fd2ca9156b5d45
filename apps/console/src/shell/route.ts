import { useSyncExternalStore } from "react";

/** Where the page is. It is kept in the fragment, so that Back and bookmarks work. */
export interface Route {
  page: "design" | "runs" | "hosts";
  run?: number;
}

export const hrefOf = ({ page, run }: Route) => (run ? `#/${page}/${run}` : `#/${page}`);

export const go = (route: Route) => location.assign(hrefOf(route));

function subscribe(onChange: () => void) {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

export function useRoute(): Route | undefined {
  const [, page, run] = useSyncExternalStore(subscribe, () => location.hash).split("/");
  if (page !== "design" && page !== "runs" && page !== "hosts") return undefined;
  return { page, run: Number(run) || undefined };
}
