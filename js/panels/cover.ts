import { max, min } from "d3-array";
import { scaleLinear } from "d3-scale";
import { bottomAxis, padded } from "../kit/axis";
import { chart } from "../kit/chart";
import { html, note, replace, svg } from "../kit/dom";
import { value } from "../kit/format";
import type { CoverColumn, Point } from "../state";
import type { Store } from "../store";

const HISTOGRAM = 70;
const LANES = 10;
const LANE = 9;
const BOTTOM = HISTOGRAM + 10 + LANES * LANE;

function shapes(column: CoverColumn, width: number): SVGElement[] {
  const { low, high, counts, base, reach, kind } = column;
  const ends = [low, high, ...base.flat()];
  const domain = padded([min(ends), max(ends)] as Point, 0.01);
  const x = scaleLinear(domain, [0, width]);
  const span = ([from, to]: Point) => ({ x: x(from), width: Math.max(1, x(to) - x(from)) });
  const [step, tallest] = [(high - low) / counts.length, max(counts) || 1];
  const bars = counts.map((rows, bin) => {
    const height = rows && Math.max(1, (HISTOGRAM * rows) / tallest);
    const across = span([low + bin * step, low + (bin + 0.9) * step]);
    return svg("rect", { class: "dm-histogram", ...across, y: HISTOGRAM - height, height });
  });
  const told = (range: Point) => range.map((end) => value(end, kind, high - low)).join(" to ");
  const sets = base.map((interval, set) => {
    const [y, widened] = [HISTOGRAM + 10 + (set % LANES) * LANE, reach[set]];
    const rows = widened ? `its rows reach from ${told(widened)}` : "it has no rows";
    return svg(
      "g",
      { class: "dm-set" },
      svg("title", {}, `Interval ${set} spans ${told(interval)}; ${rows}.`),
      widened && svg("rect", { class: "dm-reach", ...span(widened), y, height: 7, rx: 2 }),
      svg("rect", { class: "dm-base", ...span(interval), y: y + 2, height: 3 }),
    );
  });
  const axis = bottomAxis(column, domain, { left: 0, right: width, top: 0, bottom: BOTTOM });
  return [axis, ...bars, ...sets];
}

export function coverPanel(store: Store): HTMLElement[] {
  const key = (name: string, text: string) => html("span", { class: `dm-key dm-${name}` }, text);
  const keys = html("div", { class: "dm-row dm-wide" });
  const charts = html("div", { class: "dm-wide" });
  store.watch(["_cover"], () => {
    const columns = store.get("_cover") ?? [];
    const sets = columns[0]?.base.length
      ? [key("base", "base intervals"), key("reach", "how far each widened set’s rows reach")]
      : [note("This graph’s cover is unknown.")];
    replace(keys, columns.length ? [key("histogram", "rows along the lens"), ...sets] : []);
    for (let i = charts.children.length; i < columns.length; i++) {
      const draw = (width: number) => {
        const column = store.get("_cover")?.[i];
        return column ? shapes(column, width) : [];
      };
      charts.append(chart(store, ["_cover"], BOTTOM + 32, draw));
    }
    [...charts.children].forEach((each, i) => {
      each.toggleAttribute("hidden", i >= columns.length);
    });
  });
  return [keys, charts];
}
