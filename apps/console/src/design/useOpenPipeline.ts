import { useAddStage, usePalette } from "../api/stages";
import type { Pipeline } from "../api/pipeline";
import { load } from "../draft/store";
import { go } from "../shell/route";

/** Makes a pipeline the draft. Its stages join the palette, whose manifests give their forms. */
export function useOpenPipeline() {
  const palette = usePalette();
  const add = useAddStage();
  return (pipeline: Pipeline) => {
    load(pipeline);
    go({ page: "design" });
    for (const url of new Set(pipeline.stages.map((stage) => stage.url)))
      if (!palette?.some((stage) => stage.url === url)) add.mutate(url);
  };
}
