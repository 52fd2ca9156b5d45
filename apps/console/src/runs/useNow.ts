import { useEffect, useState } from "react";

const now = () => Date.now() / 1000;

/** The instant, renewed every second. */
export function useNow(): number {
  const [instant, setInstant] = useState(now);
  useEffect(() => {
    const timer = setInterval(() => setInstant(now), 1000);
    return () => clearInterval(timer);
  }, []);
  return instant;
}
