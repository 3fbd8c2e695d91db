import { extent } from "d3-array";
import { html, label, labelWidth, svg } from "../kit/dom";
import { clipped, count, value } from "../kit/format";
import type { CategoryColouring, Point, Ramp, Scene } from "../state";
import type { Store } from "../store";

interface Block {
  width: number;
  height: number;
  shapes: SVGElement[];
}

const BAR = 150;
const GAP = 28;

/** A colour bar. With `wedge` it thickens as edges do. */
export function rampBlock({ title, stops, low, high, kind }: Ramp, wedge = false): Block {
  const id = `dm-${Math.random().toString(36).slice(2)}`;
  const gradient = stops.map((colour, i) =>
    svg("stop", { offset: i / (stops.length - 1), "stop-color": colour }),
  );
  const ends = [low, high].map((end) => value(end, kind, high - low));
  const bar = Math.max(BAR, labelWidth(ends.join("  ")));
  const points = wedge ? `0,20.5 ${bar},17 ${bar},25 0,21.5` : `0,17 ${bar},17 ${bar},25 0,25`;
  const name = clipped(title, 44);
  const shapes = [
    svg("linearGradient", { id }, ...gradient),
    label(0, 11, name, "start", 1),
    svg("polygon", { points, fill: `url(#${id})` }),
    label(0, 38, ends[0]),
    label(bar, 38, ends[1], "end"),
  ];
  return { width: Math.max(bar, labelWidth(name)), height: 42, shapes };
}

function categoryBlock({ title, labels, colours }: CategoryColouring, room: number): Block {
  const name = clipped(title, 44);
  const shapes: SVGElement[] = [label(0, 11, name, "start", 1)];
  let [x, y, width] = [0, 23, labelWidth(name)];
  labels.forEach((full, i) => {
    const text = clipped(full, 24);
    const needed = 24 + labelWidth(text);
    if (x && x + needed > room) [x, y] = [0, y + 15];
    shapes.push(
      svg("circle", { cx: x + 5, cy: y, r: 5, fill: colours[i] }),
      label(x + 14, y + 4, text),
    );
    x += needed;
    width = Math.max(width, x);
  });
  return { width, height: Math.max(42, y + 8), shapes };
}

function sizeBlock(sizes: number[]): Block {
  const ends = [...new Set(extent(sizes) as Point)].map(count);
  const shapes: SVGElement[] = [label(0, 11, "rows", "start", 1)];
  let x = 0;
  ends.forEach((text, i) => {
    const r = i || ends.length === 1 ? 10 : 4;
    const ring = { cx: x + r + 1, cy: 27, r, fill: "none", stroke: "currentColor", opacity: 0.6 };
    shapes.push(svg("circle", ring), label(x + 2 * r + 6, 31, text));
    x += 2 * r + 14 + labelWidth(text);
  });
  return { width: x - 8, height: 42, shapes };
}

/** The legends of a scene, wrapped to a width. */
export function legendsOf(scene: Scene, room: number): SVGSVGElement {
  const { colouring, nodes, edges } = scene;
  const blocks: Block[] = [];
  if (nodes.ids.length) {
    const besideOthers = Math.min(room, Math.max(260, room - 360));
    blocks.push(
      colouring.kind === "category" ? categoryBlock(colouring, besideOthers) : rampBlock(colouring),
      sizeBlock(nodes.sizes),
    );
  }
  if (edges.source.length) {
    blocks.push(rampBlock({ ...edges.ramp, title: `edges: ${edges.ramp.title}` }, true));
  }
  let [x, y, bottom] = [0, 0, 42];
  const placed = blocks.map(({ width, height, shapes }) => {
    if (x && x + width > room) [x, y] = [0, bottom + 6];
    const group = svg("g", { transform: `translate(${x} ${y})` }, ...shapes);
    x += width + GAP;
    bottom = Math.max(bottom, y + height);
    return group;
  });
  return svg("svg", { width: room, height: bottom }, ...placed);
}

export function legends(store: Store): HTMLElement {
  const element = html("div", { class: "dm-legends", role: "group", "aria-label": "Legends" });
  const draw = () => {
    const scene = store.get("_scene");
    if (scene && element.clientWidth)
      element.replaceChildren(legendsOf(scene, element.clientWidth));
  };
  store.watch(["_scene"], draw);
  store.onResize(element, () => requestAnimationFrame(draw));
  return element;
}
