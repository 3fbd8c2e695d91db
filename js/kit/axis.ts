import { scaleLinear, scaleUtc } from "d3-scale";
import type { Axis, Kind, Point } from "../state";
import { label, svg } from "./dom";
import { clipped, timeUnit, value } from "./format";

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

function ticks([low, high]: Point, kind: Kind, wanted: number): [at: number, text: string][] {
  if (kind === "date") {
    const dates = scaleUtc([low * 1000, high * 1000], [0, 1]).ticks(wanted * 0.8);
    const times = dates.map((date) => date.getTime() / 1000);
    const step = times[1] - times[0] || high - low;
    const length = step > 360 * 86_400 ? 4 : step > 27 * 86_400 ? 7 : step >= 86_400 ? 10 : 23;
    // Within a day, one tick with the date is enough.
    const from = (i: number) => (length === 23 && i && times[i] % 86_400 ? 11 : 0);
    return times.map((at, i) => [at, value(at, kind, step * 60).slice(from(i), length)]);
  }
  const [unit, size] = kind === "duration" ? timeUnit(high - low) : ["", 1];
  const span = (high - low) / size;
  return scaleLinear([low / size, high / size], [0, 1])
    .ticks(wanted)
    .map((at) => [at * size, `${value(at, "number", span)} ${unit}`.trim()]);
}

const gridLine = (x1: number, y1: number, x2: number, y2: number) =>
  svg("line", { x1, y1, x2, y2, stroke: "currentColor", opacity: 0.08 });

/** Grid lines across `box` and labels under it. `domain` is the values at its two sides. */
export function bottomAxis({ name, kind }: Axis, domain: Point, box: Box): SVGGElement {
  const place = scaleLinear(domain, [box.left, box.right]);
  const marks = ticks(domain, kind, Math.max(3, (box.right - box.left) / 100)).map(([at, text]) => {
    const x = place(at);
    const line = gridLine(x, box.top, x, box.bottom);
    const fits = x > 3 * text.length && x < box.right - 3 * text.length;
    return svg("g", {}, line, fits && label(x, box.bottom + 13, text, "middle"));
  });
  const title = label((box.left + box.right) / 2, box.bottom + 28, clipped(name, 60), "middle", 1);
  return svg("g", { class: "dm-axis" }, ...marks, title);
}

/** The same on the left, with `domain` running from bottom to top. */
export function leftAxis({ name, kind }: Axis, domain: Point, box: Box): SVGGElement {
  const place = scaleLinear(domain, [box.bottom, box.top]);
  const marks = ticks(domain, kind, Math.max(3, (box.bottom - box.top) / 70)).map(([at, text]) => {
    const y = place(at);
    const line = gridLine(box.left, y, box.right, y);
    return svg("g", {}, line, label(box.left - 5, y + 4, text, "end"));
  });
  const title = label(-(box.top + box.bottom) / 2, 14, clipped(name, 36), "middle", 1);
  title.setAttribute("transform", "rotate(-90)");
  return svg("g", { class: "dm-axis" }, ...marks, title);
}

/** The room that a left axis needs. */
export const leftMargin = ({ kind }: Axis): number => (kind === "number" ? 62 : 88);

/** A range with some room on both sides, and some width even for a single value. */
export function padded([low, high]: Point, share: number): Point {
  const room = (high - low) * share || Math.abs(low) * 1e-3 || 1;
  return [low - room, high + room];
}
