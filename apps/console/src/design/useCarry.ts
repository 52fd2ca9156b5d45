import type { XYPosition } from "@xyflow/react";
import { useRef, useState, type ComponentProps } from "react";
import { dragOver, endDrag, pointOf } from "./dragging";

const slack = 5;

/** Lets a button be carried to a host, by mouse, pen or finger, as well as pressed. */
export function useCarry(onDrop: (host: string) => void, onPress: () => void) {
  const [at, setAt] = useState<XYPosition>();
  const origin = useRef<XYPosition>(undefined);
  const hasMoved = useRef(false);

  function letGo() {
    origin.current = undefined;
    setAt(undefined);
    return endDrag();
  }

  const handlers: ComponentProps<"button"> = {
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      origin.current = pointOf(event.nativeEvent);
      hasMoved.current = false;
    },
    onPointerMove(event) {
      if (!origin.current) return;
      const point = pointOf(event.nativeEvent);
      const distance = Math.hypot(point.x - origin.current.x, point.y - origin.current.y);
      hasMoved.current ||= distance > slack;
      if (!hasMoved.current) return;
      setAt(point);
      dragOver(point);
    },
    onPointerUp() {
      const host = letGo();
      if (host !== undefined) onDrop(host);
    },
    onPointerCancel: letGo,
    onKeyDown({ key }) {
      if (key === "Escape") letGo();
    },
    onClick({ detail: clicks }) {
      // The browser ends a drag with a click. The keyboard's clicks count none.
      if (clicks === 0 || !hasMoved.current) onPress();
    },
  };
  return { at, handlers };
}
