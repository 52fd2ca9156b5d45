import { useState } from "react";
import { Button, type ButtonProps } from "./Button";
import { Dialog } from "./Dialog";

interface Props extends ButtonProps {
  action: string;
  question: string;
  consequence: string;
  onConfirm: () => void;
}

/** Asks before what cannot be undone. */
export function ConfirmButton({ action, question, consequence, onConfirm, ...button }: Props) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setAsking(true)} />
      {isAsking && (
        <Dialog title={question} onClose={() => setAsking(false)}>
          {(close) => (
            <>
              <p className="soft">{consequence}</p>
              <footer>
                <Button onClick={close}>Cancel</Button>
                <Button
                  tone="danger"
                  onClick={() => {
                    close();
                    onConfirm();
                  }}
                >
                  {action}
                </Button>
              </footer>
            </>
          )}
        </Dialog>
      )}
    </>
  );
}
