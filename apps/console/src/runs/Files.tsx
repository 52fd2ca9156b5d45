import { useMutation } from "@tanstack/react-query";
import { Download, File } from "lucide-react";
import { call } from "../api/client";
import { isOver, type Run } from "../api/types";
import { bytes, count } from "../format";
import { save, saveJson } from "../save";
import { Button } from "../ui/Button";
import { Name } from "../ui/Name";

const filesShown = 100;

interface Props {
  name: string;
  note: string;
  onSave: () => Promise<void> | void;
}

function Entry({ name, note, onSave }: Props) {
  const download = useMutation({ mutationFn: async () => onSave() });
  return (
    <li>
      <File />
      <span className="lines">
        <Name>{name}</Name>
        <small>{download.isPending ? "Fetching…" : note}</small>
      </span>
      <Button
        icon={Download}
        label={`Download ${name}`}
        disabled={download.isPending}
        onClick={() => download.mutate()}
      />
    </li>
  );
}

export function Files({ run }: { run: Run }) {
  const fetchAs = async (name: string, path: string) =>
    save(name, await (await call(`runs/${run.id}/${path}`)).blob());
  const [report, pipeline] = [`run-${run.id}-report.json`, `run-${run.id}-pipeline.json`];

  return (
    <ul className="files padded">
      {!isOver(run) && <li className="soft">Output files arrive when the run ends.</li>}
      {run.files.slice(0, filesShown).map(({ name, size }) => (
        <Entry
          key={name}
          name={name}
          note={bytes(size)}
          onSave={() => fetchAs(name, `files/${encodeURIComponent(name)}`)}
        />
      ))}
      {run.files.length > filesShown && (
        <li className="soft">
          {`For all ${count(run.files.length)} files, use: granule fetch ${run.id}`}
        </li>
      )}
      {run.has_report && (
        <Entry name={report} note="For granule report" onSave={() => fetchAs(report, "report")} />
      )}
      <Entry
        name={pipeline}
        note="For granule submit, with every digest"
        onSave={() => saveJson(pipeline, run.pipeline)}
      />
    </ul>
  );
}
