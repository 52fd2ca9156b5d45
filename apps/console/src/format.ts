const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });
const collator = new Intl.Collator("en", { numeric: true });

export const byName = (a: string, b: string) => collator.compare(a, b);

export const figure = (value: number) => threeDigits.format(value);
export const percent = (share: number) => `${Math.round(share * 100)}%`;
export const rate = (perSecond: number) => `${compact.format(perSecond)}/s`;
export const count = (value: number) => value.toLocaleString("en");
export const counted = (value: number, noun: string) =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export function bytes(size: number): string {
  for (const unit of ["B", "kB", "MB", "GB"]) {
    if (size < 999.5) return `${figure(size)} ${unit}`;
    size /= 1000;
  }
  return `${figure(size)} TB`;
}

export function duration(seconds: number): string {
  if (seconds < 1) return `${figure(seconds * 1000)} ms`;
  if (seconds < 60) return `${figure(seconds)} s`;
  return stopwatch(seconds);
}

export function stopwatch(seconds: number): string {
  const sixtieths = (value: number) => String(Math.floor(value % 60)).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}:` : ""}${sixtieths(seconds / 60)}:${sixtieths(seconds)}`;
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

export const timeOfDay = (instant: number) => clock.format(instant * 1000);
export const dateAndTime = (instant: number) => calendar.format(instant * 1000);

/** `granule::video::Frame` as `Frame`. */
export const shortType = (type: string) => type.replace(/\w+::/g, "");

export const mentions = (text: string, wanted: string) =>
  text.toLowerCase().includes(wanted.trim().toLowerCase());
