import type { Pipeline } from "../api/pipeline";

/** Made of what every manager's code server has, where FFmpeg was found. */
export const example: Pipeline = {
  name: "oil paint",
  stages: [
    { url: "decode.so", parameters: { video: "sample.mp4" } },
    { url: "paint.so", parameters: { radius: 4, ratio: 12 } },
    { url: "preview.so", parameters: { real_time: true } },
    { url: "encode.so", parameters: { file: "painted.mp4" } },
  ],
};
