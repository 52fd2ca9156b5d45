import { useLatestFrame } from "../api/preview";
import { isOver, type Run } from "../api/types";

export function Preview({ run }: { run: Run }) {
  const isLive = !isOver(run);
  const frame = useLatestFrame(run.id, isLive);
  return (
    <figure className="preview">
      {frame && <img src={frame.url} alt="The latest frame" />}
      <figcaption>{isLive ? "Live" : "Last frame"}</figcaption>
    </figure>
  );
}
