import { useEffect, useState } from "react";
import { call } from "./client";

export interface Frame {
  number: string;
  url: string;
}

const pause = (milliseconds: number) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Yields frames until the signal, or only the last one of a run that is over. */
async function* frames(run: number, isLive: boolean, signal: AbortSignal) {
  let number = "0";
  while (!signal.aborted) {
    const pace = pause(document.hidden ? 2000 : 60);
    try {
      const response = await call(`runs/${run}/preview?after=${number}`, { signal });
      if (response.status === 200) {
        number = response.headers.get("X-Frame") ?? number;
        yield { number, image: await response.blob() };
      }
      if (!isLive) return;
    } catch {
      // The shell says when the manager is lost. Meanwhile the last frame stays.
      await pause(1000);
    }
    await pace;
  }
}

export function useLatestFrame(run: number, isLive: boolean): Frame | undefined {
  const [frame, setFrame] = useState<Frame>();

  useEffect(() => {
    const watch = new AbortController();
    void (async () => {
      for await (const { number, image } of frames(run, isLive, watch.signal))
        setFrame({ number, url: URL.createObjectURL(image) });
    })();
    return () => watch.abort();
  }, [run, isLive]);

  useEffect(() => frame && (() => URL.revokeObjectURL(frame.url)), [frame]);
  return frame;
}
