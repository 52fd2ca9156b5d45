import { useStoreApi, type NodeProps } from "@xyflow/react";
import { useCallback } from "react";

const margin = 20;

/** How far to shift a span so that it lies within a view. */
const shiftInto = (view: number, start: number, length: number) =>
  Math.max(margin - start, Math.min(0, view - margin - start - length));

/** Gives a function that pans to the node, if it is out of sight. */
export function useReveal(node: NodeProps) {
  const { positionAbsoluteX: left, positionAbsoluteY: top, width = 0, height = 0 } = node;
  const store = useStoreApi();
  return useCallback(() => {
    const view = store.getState();
    const [x, y, zoom] = view.transform;
    void view.panBy({
      x: shiftInto(view.width, x + left * zoom, width * zoom),
      y: shiftInto(view.height, y + top * zoom, height * zoom),
    });
  }, [store, left, top, width, height]);
}
