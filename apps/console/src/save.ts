/** Hands a file to the browser's downloads. A plain link could not carry the token. */
export function save(name: string, content: BlobPart) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const saveJson = (name: string, value: unknown) =>
  save(name, `${JSON.stringify(value, null, 2)}\n`);
