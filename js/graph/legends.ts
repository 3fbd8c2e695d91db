import { greatest, least } from "d3-array";
import { html, label, labelWidth, svg } from "../kit/dom";
import { clipped, counted, value } from "../kit/format";
import type { CategoryColouring, Ramp } from "../state";
import { CONTACT, GREY } from "./looks";
import type { Drawing, Pane } from "./pane";

interface Block {
  width: number;
  height: number;
  shapes: SVGElement[];
}

const BAR = 150;
const GAP = 28;
const LARGEST_KEY = 20;

const swatch = (x: number, y: number, fill: string, text: string) => [
  svg("circle", { cx: x + 5, cy: y, r: 5, fill }),
  label(x + 14, y + 4, text),
];

/** A colour bar. With `wedge` it thickens as edges do. */
export function rampBlock(
  { title, stops, low, high, kind, note, grey }: Ramp,
  wedge = false,
): Block {
  const id = `dm-${Math.random().toString(36).slice(2)}`;
  const gradient = stops.map((colour, i) =>
    svg("stop", { offset: i / (stops.length - 1), "stop-color": colour }),
  );
  const ends = [low, high].map((end) => value(end, kind, high - low));
  const bar = Math.max(BAR, labelWidth(ends.join("  ")));
  const points = wedge ? `0,20.5 ${bar},17 ${bar},25 0,21.5` : `0,17 ${bar},17 ${bar},25 0,25`;
  const name = clipped(title, 44) + (note ? ` (${note})` : "");
  const shapes: SVGElement[] = [
    svg("linearGradient", { id }, ...gradient),
    label(0, 11, name, "start", 1),
    svg("polygon", { points, fill: `url(#${id})` }),
    label(0, 38, ends[0]),
    label(bar, 38, ends[1], "end"),
  ];
  if (grey) shapes.push(...swatch(bar + 12, 21, GREY, grey));
  const width = bar + (grey ? 26 + labelWidth(grey) : 0);
  return { width: Math.max(width, labelWidth(name)), height: 42, shapes };
}

function categoryBlock({ title, labels, short, colours }: CategoryColouring, room: number): Block {
  const name = clipped(title, 44);
  const shapes: SVGElement[] = [label(0, 11, name, "start", 1)];
  let [x, y, width] = [0, 23, labelWidth(name)];
  short.forEach((text, i) => {
    const needed = 24 + labelWidth(text);
    if (x && x + needed > room) [x, y] = [0, y + 15];
    const whole = text !== labels[i] && svg("title", {}, labels[i]);
    shapes.push(svg("g", {}, whole, ...swatch(x, y, colours[i], text)));
    x += needed;
    width = Math.max(width, x);
  });
  return { width, height: Math.max(42, y + 8), shapes };
}

/** The smallest node and the largest that fits, each at its size on screen. */
function sizeBlock({ scene, frame }: Drawing, zoom: number): Block[] {
  const fitting = scene.nodes.sizes
    .map((rows, node) => ({ rows, r: frame.radius(scene.nodes.radii[node]) * zoom }))
    .filter(({ r }) => r <= LARGEST_KEY);
  const ends = new Set([least, greatest].map((end) => end(fitting, ({ rows }) => rows)));
  const shapes: SVGElement[] = [];
  let x = 0;
  for (const end of ends) {
    if (!end) return [];
    const { r, rows } = end;
    const text = counted(rows, "row");
    const ring = { cx: x + r + 1, cy: 21, r, fill: "none", stroke: "currentColor", opacity: 0.6 };
    shapes.push(svg("circle", { class: "dm-size", ...ring }), label(x + 2 * r + 6, 25, text));
    x += 2 * r + 16 + labelWidth(text);
  }
  return [{ width: x - 8, height: 42, shapes }];
}

function contactBlock(): Block {
  const text = "only touch";
  const line = svg("path", {
    d: "M0,21h23",
    stroke: CONTACT.colour,
    "stroke-width": CONTACT.width,
    "stroke-dasharray": CONTACT.dashes.join(" "),
  });
  return { width: 29 + labelWidth(text), height: 42, shapes: [line, label(29, 25, text)] };
}

/** The legends of a pane, wrapped to a width. */
export function legendsOf({ drawing, cy }: Pane, room: number): SVGSVGElement {
  if (!drawing?.scene.nodes.ids.length) return svg("svg", { width: room, height: 0 });
  const { colouring, edges, contacts } = drawing.scene;
  const besideOthers = room < 640 ? room : room - 380;
  const blocks = [
    colouring.kind === "category" ? categoryBlock(colouring, besideOthers) : rampBlock(colouring),
    ...sizeBlock(drawing, cy?.zoom() ?? 1),
  ];
  if (edges.source.length) {
    blocks.push(rampBlock({ ...edges.ramp, title: `edges: ${edges.ramp.title}` }, true));
  }
  if (contacts.length) blocks.push(contactBlock());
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

export function legends(pane: Pane): HTMLElement {
  const element = html("div", { class: "dm-legends", role: "group", "aria-label": "Legends" });
  const draw = () => element.replaceChildren(legendsOf(pane, element.clientWidth));
  pane.onDraw(draw);
  pane.store.onResize(element, () => requestAnimationFrame(draw));
  return element;
}
