import type { XYPosition } from "@xyflow/react";
import { create } from "zustand";

/** The host under a stage that is being dragged, from the palette or across the canvas. */
const useTarget = create<{ host?: string }>(() => ({}));

/** The attributes that make an element take stages for a host. */
export function useDropTarget(host: string) {
  const isTarget = useTarget((target) => target.host === host);
  return { "data-host": host, "data-drop": isTarget || undefined };
}

export function pointOf(event: MouseEvent | TouchEvent): XYPosition {
  const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
  return { x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 };
}

/** The `data-` attribute of the uppermost element at the point that has it. */
export function dataAt({ x, y }: XYPosition, key: "host" | "step"): string | undefined {
  const element = document.elementsFromPoint(x, y).find((one) => one.hasAttribute(`data-${key}`));
  return element?.getAttribute(`data-${key}`) ?? undefined;
}

export const dragOver = (point: XYPosition) => useTarget.setState({ host: dataAt(point, "host") });

/** Returns the host that the drag ended over, if any. */
export function endDrag(): string | undefined {
  const { host } = useTarget.getState();
  useTarget.setState({ host: undefined });
  return host;
}
