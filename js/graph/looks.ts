// How each node and edge looks. The canvas and the SVG picture both draw from this.
import { median } from "d3-array";
import type { CategoryColouring, Lit, Point, Scene } from "../state";
import type { Frame } from "./frame";

interface Look {
  colour: string;
  opacity: number;
  picked: boolean;
  shown: boolean;
}

export interface NodeLook extends Look {
  x: number;
  y: number;
  radius: number;
  border: number;
  slices: [colour: string, share: number][];
}

export interface EdgeLook extends Look {
  from: number;
  to: number;
  width: number;
  /** How far a parallel edge's control point lies to the side. */
  bend: number;
}

export interface ContactLook {
  from: number;
  to: number;
  opacity: number;
}

export interface Looks {
  nodes: NodeLook[];
  edges: EdgeLook[];
  contacts: ContactLook[];
}

export interface Filters {
  size: number;
  weight: number;
  /** Each node's support, if the picture fades by it. */
  support?: number[];
}

/** Which nodes and edges the filters let through. */
export function passing({ nodes: { sizes }, edges: all }: Scene, { size, weight }: Filters) {
  const nodes = sizes.map((rows) => rows >= size);
  const edges = all.weights.map(
    (each, edge) => each >= weight && nodes[all.source[edge]] && nodes[all.target[edge]],
  );
  return { nodes, edges };
}

const FAINT = 0.3;
/** The support from which a part is drawn at full strength. */
export const BELIEVED = 0.8;
/** Cytoscape draws no more. */
const MOST_SLICES = 16;
const MOST_SEARCHED = 1500;

export const GREY = "#c4c4c4";
/** Shows on light and on dark paper. */
export const CONTACT = { colour: "#8a8a8a", width: 1.2, dashes: [5, 4] };

function pie({ shares, colours }: CategoryColouring, node: number) {
  const least = shares[node].toSorted((a, b) => b - a)[MOST_SLICES] ?? 0;
  const slices = shares[node].flatMap((share, label): NodeLook["slices"] =>
    share > least ? [[colours[label], share]] : [],
  );
  return {
    colour: (!least && slices[0]?.[0]) || GREY,
    slices: slices.length > 1 || least ? slices : [],
  };
}

function bends({ source, target }: Scene["edges"], gap: number): number[] {
  const result = source.map(() => 0);
  for (let start = 0, stop = 1; start < source.length; start = stop++) {
    while (source[stop] === source[start] && target[stop] === target[start]) stop++;
    for (let edge = start; edge < stop; edge++)
      result[edge] = gap * (edge - (start + stop - 1) / 2);
  }
  return result;
}

/** Which edges cut across several branches. They would else be the boldest lines in the picture. */
function crossing({ edges }: Scene, nodes: NodeLook[]): boolean[] {
  const ends = edges.source.map((from, edge) => [nodes[from], nodes[edges.target[edge]]]);
  const step = median(ends, ([a, b]) => Math.hypot(a.x - b.x, a.y - b.y)) ?? 0;
  return ends.map(([a, b]) => {
    if (nodes.length > MOST_SEARCHED || Math.abs(a.y - b.y) < 1.5 * step) return false;
    const passed = nodes.filter(({ x, y }) => {
      const along = (y - a.y) / (b.y - a.y);
      return along > 0 && along < 1 && Math.abs(a.x + along * (b.x - a.x) - x) < step / 2;
    });
    return passed.length > 2;
  });
}

export function looksOf(
  scene: Scene,
  frame: Frame,
  moved: Record<number, Point>,
  lit: Lit | null,
  filters: Filters,
): Looks {
  const { colouring, layout } = scene;
  const [pickedNodes, pickedEdges] = [new Set(lit?.nodes), new Set(lit?.edges)];
  const shown = passing(scene, filters);
  const nodes = scene.nodes.radii.map(frame.radius).map((radius, node): NodeLook => {
    const [x, y] = moved[node] ?? [layout.x[node], layout.y[node]];
    const picked = pickedNodes.has(node);
    const share = lit?.shares[node] ?? 0;
    const lighting = !lit ? 1 : share ? 0.5 + 0.5 * share : FAINT;
    const belief = 0.15 + 0.85 * Math.min(1, (filters.support?.[node] ?? 1) / BELIEVED) ** 2;
    return {
      x: frame.x(x),
      y: frame.y(y),
      radius,
      border: picked ? Math.min(2, radius / 2) : Math.min(0.9, radius / 6),
      ...(colouring.kind === "category"
        ? pie(colouring, node)
        : { colour: colouring.colours[node], slices: [] }),
      opacity: picked ? 1 : Math.min(lighting, belief),
      picked,
      shown: shown.nodes[node],
    };
  });
  const bend = bends(scene.edges, 30 * Math.max(0.5, frame.scale));
  // A mesh, as two lens columns give, needs thinner lines than a chain does.
  const thickness = frame.scale * Math.min(1, (1.5 * nodes.length) / scene.edges.source.length);
  const isCrossing = crossing(scene, nodes);
  const edges = scene.edges.source.map((from, edge): EdgeLook => {
    const to = scene.edges.target[edge];
    const picked = pickedEdges.has(edge);
    return {
      from,
      to,
      width: Math.max(Math.min(1.2, 0.5 + 2 * frame.scale), scene.edges.widths[edge] * thickness),
      bend: bend[edge],
      colour: scene.edges.colours[edge],
      opacity: picked
        ? 1
        : Math.min(nodes[from].opacity, nodes[to].opacity, isCrossing[edge] ? 0.4 : 1),
      picked,
      shown: shown.edges[edge],
    };
  });
  const contacts = scene.contacts
    .filter((ends) => ends.every((node) => shown.nodes[node]))
    .map(([from, to]) => ({ from, to, opacity: Math.min(nodes[from].opacity, nodes[to].opacity) }));
  return { nodes, edges, contacts };
}
