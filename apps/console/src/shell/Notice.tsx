import { CircleAlert, X } from "lucide-react";
import { Button } from "../ui/Button";
import { dismissNotice, useNotice } from "./notices";

export function Notice() {
  const { message } = useNotice();
  if (!message) return null;
  return (
    <div className="notice" role="alert">
      <CircleAlert />
      <p>{message}</p>
      <Button icon={X} label="Dismiss" tone="quiet" onClick={dismissNotice} />
    </div>
  );
}
