import { create } from "zustand";
import { persist } from "zustand/middleware";

interface Session {
  token: string;
  /** Whether the manager has turned this token down. */
  refused: boolean;
}

export const useSession = create<Session>()(
  persist((): Session => ({ token: "", refused: false }), {
    name: "granule.session",
    partialize: ({ token }) => ({ token }),
  }),
);

/** Takes a token, or the whole address that the manager printed. */
export function signIn(text: string) {
  const token = text.trim().replace(/^.*#token=/, "");
  const fitsInHeader = /^[!-~]+$/.test(token);
  useSession.setState({ token, refused: !fitsInHeader });
}

export function refuse(token: string) {
  if (token === useSession.getState().token) useSession.setState({ refused: true });
}

/** Moves a token out of the address bar, where it would be seen, bookmarked and shared. */
export function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  signIn(location.hash);
  history.replaceState(null, "", location.pathname);
}
