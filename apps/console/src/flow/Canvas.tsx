import {
  Background,
  Controls,
  ReactFlow,
  useReactFlow,
  useStore,
  type Edge,
  type Node,
  type ReactFlowProps,
} from "@xyflow/react";
import { useEffect } from "react";
import type { Grid } from "./grid";

const margin = 20;
const roomForControls = 22;
const smallestLegibleZoom = 0.5;
const largestZoom = 1.1;

/** Fits the grid whenever it or the window changes size. One that is too large starts top left. */
function Fit({ width, height }: Pick<Grid, "width" | "height">) {
  const { setViewport } = useReactFlow();
  const element = useStore((flow) => flow.domNode);
  const across = useStore((flow) => flow.width) - 2 * margin;
  const down = useStore((flow) => flow.height) - 2 * margin - roomForControls;
  useEffect(() => {
    const fitting = Math.min(across / width, down / height, largestZoom);
    const zoom = Math.max(fitting, smallestLegibleZoom);
    void setViewport({ x: margin + Math.max(across - width * zoom, 0) / 2, y: margin, zoom });
    element?.style.setProperty("--view-height", `${down / zoom}px`);
  }, [width, height, across, down, element, setViewport]);
  return null;
}

type Props<N extends Node, E extends Edge> = ReactFlowProps<N, E> & { grid: Grid };

export function Canvas<N extends Node, E extends Edge>({ grid, children, ...flow }: Props<N, E>) {
  return (
    <ReactFlow<N, E>
      minZoom={0.15}
      panOnScroll
      zoomOnDoubleClick={false}
      // Cards are buttons with keys of their own, and Space must stay free to press them.
      disableKeyboardA11y
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      {...flow}
    >
      <Fit width={grid.width} height={grid.height} />
      <Background gap={18} />
      <Controls showInteractive={false} orientation="horizontal" />
      {children}
    </ReactFlow>
  );
}
