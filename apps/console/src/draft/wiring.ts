import type { Kind } from "../api/types";
import type { Step } from "./draft";

function chainFrom(head: Step, steps: Step[]): Step[] {
  const chain: Step[] = [];
  let step: Step | undefined = head;
  while (step && !chain.includes(step)) {
    chain.push(step);
    const next: number | undefined = step.next;
    step = steps.find(({ id }) => id === next);
  }
  return chain;
}

/** Wired steps stay together; a source's chain comes first, and a sink's last. */
export function inRouteOrder(steps: Step[], kindOf: (step: Step) => Kind | undefined): Step[] {
  const has = (chain: Step[], kind: Kind) => Number(chain.some((step) => kindOf(step) === kind));
  const lateness = (chain: Step[]) => (has(chain, "source") ? -1 : has(chain, "sink"));
  return steps
    .filter((step) => !steps.some(({ next }) => next === step.id))
    .map((head) => chainFrom(head, steps))
    .sort((a, b) => lateness(a) - lateness(b))
    .flat();
}

export function wouldLoop(steps: Step[], from: number, to: number): boolean {
  const target = steps.find(({ id }) => id === to);
  return !target || chainFrom(target, steps).some(({ id }) => id === from);
}

/** Replaces the wire out of `from` and the one into `to`. With only one end, it just cuts. */
export function wired(steps: Step[], from?: number, to?: number): Step[] {
  if (from !== undefined && to !== undefined && wouldLoop(steps, from, to)) return steps;
  return steps.map((step) => {
    if (step.id === from) return { ...step, next: to };
    return step.next === to ? { ...step, next: undefined } : step;
  });
}

export const wiredInOrder = (route: Step[]): Step[] =>
  route.map((step, row) => ({ ...step, next: route[row + 1]?.id }));

/** Closes the gap that the step leaves. */
export function without(steps: Step[], id: number): Step[] {
  const next = steps.find((step) => step.id === id)?.next;
  return steps
    .filter((step) => step.id !== id)
    .map((step) => (step.next === id ? { ...step, next } : step));
}

export const looseEnds = (route: Step[]) =>
  route.slice(0, -1).filter((step) => step.next === undefined);
