import { useState } from "react";
import { signIn } from "../api/token";
import logo from "../logo.svg";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";

export function SignIn({ wasRefused }: { wasRefused: boolean }) {
  const [text, setText] = useState("");
  return (
    <main className="sign-in">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn(text);
        }}
      >
        <img src={logo} alt="" />
        <h1>Open the grid</h1>
        {wasRefused && (
          <p className="callout bad" role="alert">
            The manager does not accept this token. Each state folder has its own, and a host's join
            string does not open the console.
          </p>
        )}
        <p className="soft">
          Open the address that <code>granule manager</code> printed, or paste the contents of{" "}
          <code>token</code> from its state folder.
        </p>
        <Field label="Token">
          {(control) => (
            <input
              {...control}
              type="password"
              required
              autoFocus
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          )}
        </Field>
        <Button type="submit" tone="primary">
          Connect
        </Button>
      </form>
    </main>
  );
}
