import { extent, median, quantile } from "d3-array";
import { type ScaleLinear, scaleLinear } from "d3-scale";
import { type Box, leftMargin, padded } from "../kit/axis";
import type { Axis, Point, Scene } from "../state";

/** How a layout's units become the pixels of a pane, before any zoom. */
export interface Frame {
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
  box: Box;
  axes: Axis[];
  /** Shrinks nodes and edges when the graph is crowded. */
  scale: number;
}

const TOOLBAR = 40;
const AXIS = 36;
const MARGIN = 26;
const WIDEST_LANE = 72;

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
  const stretch = domains.map(([low, high], axis) => Math.max(room[axis], 1) / (high - low));
  if (axes.length === 1) stretch[1] = Math.min(stretch[1], WIDEST_LANE);
  if (!axes.length) stretch.fill(Math.min(...stretch));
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
    (median(lengths) || Infinity) * 0.85,
    axes.length === 1 ? stretch[1] : Infinity,
    Math.sqrt(Math.abs(room[0] * room[1]) / xs.length) * 0.7,
  );
  const scale = gap / (2 * (quantile(nodes.radii, 0.8) ?? 1));
  return { x, y, box, axes, scale: Math.min(1.1, Math.max(0.12, scale)) };
}
