import { defineConfig } from "vite";
import { embed } from "./embed";

export default defineConfig({
  plugins: [embed("dist/page.cpp")],
  build: {
    target: "es2022",
    // The manager's content security policy allows no fonts in data: URLs.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rollupOptions: {
      onwarn(warning, warn) {
        // Libraries say "use client" for the sake of servers that render React.
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
});
