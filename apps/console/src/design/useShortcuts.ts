import { useEffect } from "react";
import { redo, select, undo } from "../draft/store";
import { focusPalette } from "./focus";

export function useShortcuts(start: () => void) {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (document.querySelector("dialog[open]")) return;
      const isCommand = event.ctrlKey || event.metaKey;
      const isTyping = event.target instanceof HTMLInputElement;
      if (event.key === "Escape") {
        select(undefined);
        focusPalette();
      } else if (isCommand && event.key === "Enter") {
        event.preventDefault();
        start();
      } else if (isCommand && event.key.toLowerCase() === "z" && !isTyping) {
        event.preventDefault();
        (event.shiftKey ? redo : undo)();
      }
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [start]);
}
