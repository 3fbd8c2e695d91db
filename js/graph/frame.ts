import { extent, median, min, quantile } from "d3-array";
import { type ScaleLinear, scaleLinear } from "d3-scale";
import { type Box, leftMargin, padded } from "../kit/axis";
import type { Axis, Point, Scene } from "../state";

/** How a layout's units become the pixels of a pane, before any zoom. */
export interface Frame {
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
  box: Box;
  axes: Axis[];
  /** Under 1 when the graph is crowded. */
  scale: number;
  radii: number[];
}

const TOOLBAR = 40;
const AXIS = 36;
const MARGIN = 26;
const WIDEST_LANE = 110;
const LABELLED_LANE = 30;
const MOST_STRETCH = 2.5;
const HEIGHTS = [400, 720] as const;

const clamp = (x: number, low: number, high: number) => Math.min(high, Math.max(low, x));

/** A height at which each strand has room for its nodes and a label. */
export function fittingHeight(scene: Scene | null): number {
  if (!scene?.nodes.ids.length) return HEIGHTS[0];
  const { layout, axes, nodes } = scene;
  const [top, bottom] = extent(layout.y) as Point;
  const hasLanes = layout.name === "lens" && axes.length === 1;
  const lanes = hasLanes ? bottom - top : Math.sqrt(nodes.ids.length);
  // In steps, so that the page does not shift at each move of a slider.
  const wanted = 80 * Math.ceil((lanes * LABELLED_LANE + TOOLBAR + AXIS + 2 * MARGIN) / 80);
  return clamp(wanted, ...HEIGHTS);
}

export function fitFrame(
  scene: Scene,
  moved: Record<number, Point>,
  [width, height]: Point,
): Frame {
  const { layout, nodes, edges } = scene;
  // Places given for every node are a layout of their own, which no axis describes.
  const custom = Object.keys(moved).length >= Math.max(2, nodes.ids.length);
  const [xs, ys] = [layout.x, layout.y].map((values, axis) =>
    custom ? values.map((_, node) => moved[node][axis]) : values,
  );
  const axes = layout.name === "lens" && !custom && xs.length ? scene.axes.slice(0, 2) : [];
  const box = {
    left: axes[1] ? leftMargin(axes[1]) : 0,
    right: width,
    top: TOOLBAR,
    bottom: height - (axes.length ? AXIS : 0),
  };
  const domains = [xs, ys].map((values) =>
    padded(extent(values.length ? values : [0]) as Point, 0),
  );
  const room = [box.right - box.left - 2 * MARGIN, box.bottom - box.top - 2 * MARGIN];
  let stretch = domains.map(([low, high], axis) => Math.max(room[axis], 1) / (high - low));
  if (axes.length === 1) stretch[1] = Math.min(stretch[1], WIDEST_LANE);
  if (!axes.length) {
    // Positions from the user keep their shape. The force layout's has no meaning, so it may give.
    const most = Math.min(...stretch) * (custom ? 1 : MOST_STRETCH);
    stretch = stretch.map((each) => Math.min(each, most));
  }
  const [across, down] = domains.map(([low, high], axis) => ((high - low) * stretch[axis]) / 2);
  const [centre, middle] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
  const x = scaleLinear(domains[0], [centre - across, centre + across]);
  // A second lens column runs up the page, as axes do. Other layouts run down it.
  const sense = layout.name === "lens" && scene.axes.length > 1 ? -1 : 1;
  const y = scaleLinear(domains[1], [middle - sense * down, middle + sense * down]);

  const lengths = edges.source.map((from, edge) => {
    const to = edges.target[edge];
    return Math.hypot(x(xs[from]) - x(xs[to]), y(ys[from]) - y(ys[to]));
  });
  const gap = Math.min(
    axes.length === 1 ? stretch[1] : Infinity,
    Math.sqrt(Math.abs(room[0] * room[1]) / xs.length) * 0.7,
  );
  return { x, y, box, axes, ...sizes(scene, lengths, gap) };
}

/** Shrink nodes until most edges show between them. `gap` is the room that each node has. */
function sizes({ nodes: { radii }, edges }: Scene, lengths: number[], gap: number) {
  const room = Math.min(gap, 0.85 * (median(lengths) || Infinity));
  const scale = clamp(room / (2 * (quantile(radii, 0.8) ?? 1)), 0.12, 1.1);
  // A few large nodes side by side would hide the heaviest edges, so they grow less.
  const least = min(radii) ?? 0;
  const growths = lengths.flatMap((length, edge) => {
    const extra = radii[edges.source[edge]] + radii[edges.target[edge]] - 2 * least;
    return extra > least ? [((0.8 * length) / scale - 2 * least) / extra] : [];
  });
  const growth = clamp(quantile(growths, 0.35) ?? 1, 0.35, 1);
  return { scale, radii: radii.map((r) => Math.max(1.2, scale * (least + growth * (r - least)))) };
}
