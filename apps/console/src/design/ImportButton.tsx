import { FolderOpen } from "lucide-react";
import { useRef } from "react";
import { parsePipeline } from "../api/pipeline";
import { bytes } from "../format";
import { dismissNotice, notify } from "../shell/notices";
import { Button } from "../ui/Button";
import { useOpenPipeline } from "./useOpenPipeline";

const largestFile = 1e6;

export function ImportButton() {
  const picker = useRef<HTMLInputElement>(null);
  const open = useOpenPipeline();

  async function read(file: File) {
    dismissNotice();
    try {
      if (file.size > largestFile) throw new Error(`It is larger than ${bytes(largestFile)}.`);
      open(parsePipeline(await file.text()));
    } catch (error) {
      notify(`${file.name} is not a pipeline file. ${(error as Error).message}`);
    }
  }

  return (
    <>
      <Button icon={FolderOpen} tone="quiet" onClick={() => picker.current?.click()}>
        Import
      </Button>
      <input
        ref={picker}
        type="file"
        accept=".json,application/json"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) void read(target.files[0]);
          // Lets the same file be picked again.
          target.value = "";
        }}
      />
    </>
  );
}
