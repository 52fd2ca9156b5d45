import { BaseEdge, EdgeLabelRenderer, getSmoothStepPath, type EdgeProps } from "@xyflow/react";
import type { ReactNode } from "react";

interface Props {
  edge: EdgeProps;
  className?: string;
  children?: ReactNode;
}

/** A link between two cards, with its label halfway along. */
export function Wire({ edge, className, children }: Props) {
  const [path, x, y] = getSmoothStepPath({ ...edge, borderRadius: 14, offset: 8 });
  return (
    <>
      <BaseEdge path={path} className={className} />
      {children && (
        <EdgeLabelRenderer>
          <div className="wire-label nopan" style={{ left: x, top: y }}>
            {children}
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
