import { Bug } from "lucide-react";
import type { FallbackProps } from "react-error-boundary";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";

export function Crash({ error, resetErrorBoundary }: FallbackProps) {
  return (
    <Empty icon={Bug} title="The console cannot show this page">
      <p>Runs go on regardless. {String(error)}</p>
      <Button onClick={() => resetErrorBoundary()}>Try again</Button>
    </Empty>
  );
}
