import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import type { Plugin } from "vite";

const contentTypes: Partial<Record<string, string>> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** A C++ string view of any bytes. Octal escapes end after three digits, unlike hexadecimal ones. */
function literal(content: string | Uint8Array): string {
  const escaped = Buffer.from(content)
    .toString("latin1")
    .replace(/[^ -~]|["\\?]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `"${escaped}"sv`;
}

function pageFile(name: string, content: string | Uint8Array): string {
  const type = contentTypes[extname(name)];
  if (!type) throw new Error(`No content type is known for ${name}`);
  return `{${[`/${name}`, type, content].map(literal).join(", ")}},`;
}

/** Writes the C++ source that defines `console_files()` of page.hpp. */
export function embed(source: string): Plugin {
  return {
    name: "embed",
    writeBundle(_options, bundle) {
      const files = Object.values(bundle).map((file) =>
        pageFile(file.fileName, file.type === "chunk" ? file.code : file.source),
      );
      writeFileSync(
        source,
        `#include "page.hpp"
std::span<const app::PageFile> app::console_files() {
  using namespace std::literals;
  static constexpr PageFile files[] = {${files.join("\n")}};
  return files;
}
`,
      );
    },
  };
}
