import { bisect, cumsum, extent, min, quantile, range } from "d3-array";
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
  /** A node's radius on screen, from the one in its scene. */
  radius(given: number): number;
}

const TOOLBAR = 40;
const AXIS = 36;
const MARGIN = 26;
const WIDEST_LANE = 110;
const LABELLED_LANE = 30;
const MOST_STRETCH = 2.5;
/** The share of the way to its neighbour that two nodes may fill. */
const CLEAR = 0.8;
const LARGEST_SCALE = 1.1;
/** How many nodes are looked at to judge the crowding. */
const PROBES = 120;
const HEIGHTS = [400, 720] as const;

const clamp = (x: number, low: number, high: number) => Math.min(high, Math.max(low, x));

/** A height at which each branch has room for its nodes and a label. */
export function fittingHeight(scene: Scene | null): number {
  if (!scene?.nodes.ids.length) return HEIGHTS[0];
  const { layout, axes, nodes, nCubes } = scene;
  const [top, bottom] = extent(layout.y) as Point;
  const hasLanes = layout.name === "lens" && axes.length === 1;
  // The inside of a loop spans lanes too, but holds nothing.
  const branches = (2 * nodes.ids.length) / (nCubes[0] ?? 10);
  const lanes = hasLanes ? Math.min(bottom - top, branches) : Math.sqrt(nodes.ids.length);
  // In steps, so that the page does not shift at each move of a slider.
  const wanted = 80 * Math.ceil((lanes * LABELLED_LANE + TOOLBAR + AXIS + 2 * MARGIN) / 80);
  return clamp(wanted, ...HEIGHTS);
}

export function fitFrame(
  scene: Scene,
  moved: Record<number, Point>,
  [width, height]: Point,
): Frame {
  const { layout, nodes } = scene;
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

  return { x, y, box, axes, ...sizes(scene, xs.map(x), ys.map(y)) };
}

/** The largest sizes at which most rows lie in nodes that stand clear of their neighbours. */
function sizes({ nodes: { radii, sizes: rows }, edges }: Scene, xs: number[], ys: number[]) {
  const apart = (a: number, b: number) => Math.sqrt((xs[a] - xs[b]) ** 2 + (ys[a] - ys[b]) ** 2);
  const smallest = min(radii) ?? 0;
  // A few large nodes side by side would hide the heaviest edges, so they grow less.
  const growths = edges.source.flatMap((from, edge) => {
    const to = edges.target[edge];
    const extra = radii[from] + radii[to] - 2 * smallest;
    return extra > smallest ? [(CLEAR * apart(from, to) - 2 * smallest) / extra] : [];
  });
  const growth = clamp(quantile(growths, 0.35) ?? 1, 0.5, 1);
  const grow = (radius: number) => smallest + growth * (radius - smallest);
  const grown = radii.map(grow);

  const tallies = cumsum(rows, Math.sqrt);
  const rooms = range(radii.length && PROBES).map((probe) => {
    const node = bisect(tallies, ((probe + 0.5) / PROBES) * tallies[tallies.length - 1]);
    let room = Infinity;
    for (let other = 0; other < grown.length; other++) {
      if (other !== node) room = Math.min(room, apart(node, other) / (grown[node] + grown[other]));
    }
    return Math.min(CLEAR * room, LARGEST_SCALE);
  });
  const scale = Math.max(quantile(rooms, 0.25) ?? 1, 0.12);
  // Small nodes stay large enough to see and to hit, unless the whole graph is too crowded.
  const floor = clamp(10 * scale, 1.2, 4);
  return { scale, radius: (given: number) => Math.max(floor, scale * grow(given)) };
}
