import { Check, Copy, Plus } from "lucide-react";
import { useRef, useState } from "react";
import { useGrid } from "../api/hosts";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";

function Command({ text }: { text: string }) {
  const code = useRef<HTMLElement>(null);
  const [isCopied, setCopied] = useState(false);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Where the browser forbids it, Ctrl+C is all that is left to do.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  }

  return (
    <div className="command">
      <code ref={code}>{text}</code>
      <Button icon={isCopied ? Check : Copy} tone="primary" onClick={() => void copy()}>
        {isCopied ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}

export function JoinButton() {
  const [isOpen, setOpen] = useState(false);
  const { data: grid, error } = useGrid();
  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        Add a host
      </Button>
      {isOpen && (
        <Dialog title="Lend a machine to this grid" onClose={() => setOpen(false)}>
          {() => (
            <>
              <p className="soft">Run this on it. It appears here as soon as it has joined.</p>
              {grid ? <Command text={`granule host ${grid.join}`} /> : <p>{error?.message}</p>}
              <p className="soft">
                Whoever has this string can add hosts, but cannot start runs. Other machines can
                join only if the manager listens on an address that they reach.
              </p>
            </>
          )}
        </Dialog>
      )}
    </>
  );
}
