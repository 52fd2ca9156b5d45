import { MutationCache, QueryClient } from "@tanstack/react-query";
import { dismissNotice, notify } from "../shell/notices";

// A manager on this machine answers even where the browser believes that it is offline.
const networkMode = "always";

export const cache: QueryClient = new QueryClient({
  defaultOptions: { queries: { networkMode, retry: false }, mutations: { networkMode } },
  mutationCache: new MutationCache({
    onMutate: () => dismissNotice(),
    onError: (error) => notify(error.message),
    onSuccess: () => void cache.invalidateQueries(),
  }),
});
