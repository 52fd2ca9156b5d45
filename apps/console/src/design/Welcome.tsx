import { Play } from "lucide-react";
import { useStart } from "../api/runs";
import { usePalette } from "../api/stages";
import { example } from "../draft/example";
import { load } from "../draft/store";
import { Button } from "../ui/Button";

export function Welcome() {
  const palette = usePalette();
  const start = useStart();
  const hasExample = example.stages.every(({ url }) => palette?.some((stage) => stage.url === url));

  return (
    <section className="welcome">
      <h2>Build a pipeline</h2>
      <p className="soft">
        Drag stages onto hosts, wire each to the next, and start.
        {hasExample && " Or first watch a video turn into an oil painting."}
      </p>
      {hasExample && (
        <footer>
          <Button
            icon={Play}
            tone="primary"
            onClick={() => {
              load(example);
              start.mutate(example);
            }}
          >
            Run the example
          </Button>
          <Button onClick={() => load(example)}>Edit the example</Button>
        </footer>
      )}
    </section>
  );
}
