import { QueryClientProvider } from "@tanstack/react-query";
import { cache } from "./api/cache";
import { useSession } from "./api/token";
import { Shell } from "./shell/Shell";
import { SignIn } from "./shell/SignIn";

export function App() {
  const { token, refused } = useSession();
  if (!token || refused) return <SignIn wasRefused={refused} />;
  return (
    <QueryClientProvider client={cache}>
      <Shell />
    </QueryClientProvider>
  );
}
