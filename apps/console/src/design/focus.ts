// The keyboard's way from the palette to a stage's settings and back. Elements may not exist
// until React has drawn the edit that was just made.
const focusSoon = (selector: string) =>
  requestAnimationFrame(() => document.querySelector<HTMLElement>(selector)?.focus());

export const focusSettings = () => focusSoon(".inspector select");
export const focusPalette = () => focusSoon(".palette-item button");
export const focusCard = (id: number) => focusSoon(`[data-step="${id}"]`);
