import { create } from "zustand";

/** The latest thing that went wrong, until it is dismissed or the user moves on. */
export const useNotice = create<{ message?: string }>(() => ({}));

export const notify = (message: string) => useNotice.setState({ message });
export const dismissNotice = () => useNotice.setState({ message: undefined });

addEventListener("hashchange", dismissNotice);
