import type { Graph, Kind } from "../state";

const DAY = 86_400;
const UNITS: [name: string, seconds: number][] = [
  ["years", 365.25 * DAY],
  ["days", DAY],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];

export const count = (n: number): string => n.toLocaleString("en");
export const counted = (n: number, noun: string): string =>
  `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share: number): string =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const shapeOf = ({ size, components, loops }: Graph): string =>
  [counted(size.nodes, "node"), counted(components, "component"), counted(loops, "loop")].join(
    " · ",
  );

/** The largest unit of time that `seconds` has a couple of. */
export function timeUnit(seconds: number): [name: string, seconds: number] {
  return UNITS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? ["s", 1];
}

/** A value, with enough digits to tell it from others that lie within `span` of it. */
export function value(x: number, kind: Kind = "number", span = 0): string {
  if (kind === "date") {
    const text = new Date(Math.round(x * 1000)).toJSON()?.replace("T", " ") ?? "";
    return text.slice(0, !span || span > 10 * DAY ? 10 : span > 3600 ? 16 : span > 10 ? 19 : 23);
  }
  if (kind === "duration") {
    const [name, size] = timeUnit(x);
    return `${value(x / size, "number", span / size)} ${name}`;
  }
  const size = Math.abs(x);
  const extra = span && size > span ? Math.floor(Math.log10(size / span)) : 0;
  const digits = Math.min(15, 3 + extra);
  if (size && (size < 1e-4 || size >= 1e12)) return x.toExponential(digits - 1);
  // Four-digit numbers are often years.
  if (size >= 10 ** digits) return size < 1e4 ? x.toFixed(0) : count(Math.round(x));
  return x.toLocaleString("en", { maximumSignificantDigits: digits, useGrouping: size >= 1e4 });
}
