import { scaleLinear } from "d3-scale";
import { rampBlock } from "../graph/legends";
import { bottomAxis, leftAxis, leftMargin, padded } from "../kit/axis";
import { chart } from "../kit/chart";
import { html, note, replace, svg } from "../kit/dom";
import { count } from "../kit/format";
import type { Point, Scatter } from "../state";
import type { Store } from "../store";

const HEIGHT = 270;

function shapes(scatter: Scatter, lit: number[] | null, width: number): SVGElement[] {
  const { axes, ranges, shades, palette } = scatter;
  const box = { left: leftMargin(axes[1]), right: width, top: 0, bottom: HEIGHT - 32 };
  const [across, up] = ranges.map((range) => padded(range, 0.03));
  const pixels = (domain: Point, sides: Point, range: Point) =>
    scaleLinear([0, 1000], range.map(scaleLinear(domain, sides)));
  const x = pixels(across, [box.left, box.right], ranges[0]);
  const y = pixels(up, [box.bottom, box.top], ranges[1]);
  // A path for each colour is far quicker than a circle for each row.
  const dots = (points: Iterable<number>, name: string) => {
    const outlines = palette.map(() => "");
    for (const i of points) {
      outlines[shades[i]] += `M${x(scatter.x[i]).toFixed(1)},${y(scatter.y[i]).toFixed(1)}h0`;
    }
    const paths = outlines.map((d, shade) => d && svg("path", { d, stroke: palette[shade] }));
    return svg("g", { class: `dm-dots ${name}` }, ...paths);
  };
  return [
    bottomAxis(axes[0], across, box),
    leftAxis(axes[1], up, box),
    dots(shades.keys(), lit ? "dm-unlit" : ""),
    dots(lit ?? [], "dm-lit"),
  ];
}

export function scatterPanel(store: Store): HTMLElement[] {
  const plot = chart(store, ["_scatter", "_scatter_lit"], HEIGHT, (width) => {
    const scatter = store.get("_scatter");
    return scatter ? shapes(scatter, store.get("_scatter_lit"), width) : [];
  });
  const side = html("section");
  store.watch(["_scatter", "_scatter_lit"], () => {
    const [scatter, lit] = [store.get("_scatter"), store.get("_scatter_lit")];
    if (!scatter) return;
    const { shapes, ...size } = rampBlock(scatter.ramp);
    const [shown, rows] = [scatter.x.length, scatter.rows];
    replace(side, [
      svg("svg", size, ...shapes),
      note(
        shown < rows
          ? `A random sample of ${count(shown)} of the ${count(rows)} rows.`
          : `All ${count(rows)} rows.`,
      ),
      note(
        lit ? `Selected among them: ${count(lit.length)}.` : "Select nodes to light up their rows.",
      ),
    ]);
  });
  return [plot, side];
}
