import { Plus } from "lucide-react";
import { useState } from "react";
import { useAddStage, usePalette } from "../api/stages";
import type { Manifest } from "../api/types";
import { Button } from "../ui/Button";
import { TextInput } from "../ui/inputs";
import { PaletteItem } from "./PaletteItem";

const lateness = ({ kind }: Manifest) => Number(kind === "sink") - Number(kind === "source");

function AddByUrl() {
  const [url, setUrl] = useState<string>();
  const add = useAddStage();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (url) add.mutate(url.trim(), { onSuccess: () => setUrl(undefined) });
      }}
    >
      <TextInput
        aria-label="URL of a stage"
        placeholder="https://…/stage.so"
        required
        value={url}
        onChange={setUrl}
      />
      <Button type="submit" icon={Plus} label="Add to the palette" disabled={add.isPending} />
    </form>
  );
}

export function Palette() {
  const stages = [...(usePalette() ?? [])].sort((a, b) => lateness(a) - lateness(b));
  return (
    <section className="palette" aria-label="Stages">
      <h2>Stages</h2>
      <ul>
        {stages.map((manifest) => (
          <PaletteItem key={manifest.url} manifest={manifest} />
        ))}
      </ul>
      <AddByUrl />
    </section>
  );
}
