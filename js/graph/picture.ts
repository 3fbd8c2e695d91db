// The graph as a standalone SVG or PNG, with axes and legends.
import { html, label, replace, svg } from "../kit/dom";
import { type Theme, themeOf } from "../kit/theme";
import { labelShapes } from "./labels";
import { legendsOf } from "./legends";
import { CONTACT, type ContactLook, type EdgeLook, type NodeLook } from "./looks";
import { axesOf, type Pane } from "./pane";

const short = (x: number) => Number(x.toFixed(2));

function edgeShape(edge: EdgeLook, nodes: NodeLook[], { ink }: Theme): SVGElement {
  const [a, b] = [nodes[edge.from], nodes[edge.to]];
  const aside = edge.bend / (Math.hypot(b.x - a.x, b.y - a.y) || 1);
  const control = [(a.x + b.x) / 2 - (b.y - a.y) * aside, (a.y + b.y) / 2 + (b.x - a.x) * aside];
  return svg("path", {
    d: `M${[a.x, a.y].map(short)}Q${[...control, b.x, b.y].map(short)}`,
    stroke: edge.picked ? ink : edge.colour,
    "stroke-width": short(edge.width),
    opacity: edge.opacity < 1 && short(edge.opacity),
  });
}

function contactShape({ from, to, opacity }: ContactLook, nodes: NodeLook[]): SVGElement {
  const ends = [nodes[from], nodes[to]].map(({ x, y }) => [x, y].map(short));
  return svg("path", {
    d: `M${ends.join("L")}`,
    stroke: CONTACT.colour,
    "stroke-width": CONTACT.width,
    "stroke-dasharray": CONTACT.dashes.join(" "),
    opacity: opacity < 1 && short(opacity),
  });
}

function nodeShape(node: NodeLook, { ink, rim, paper }: Theme): SVGElement {
  const { x, y, radius, slices } = node;
  const onRim = (turn: number) =>
    [x + radius * Math.sin(2 * Math.PI * turn), y - radius * Math.cos(2 * Math.PI * turn)].map(
      short,
    );
  let turned = 0;
  const wedges = slices.map(([fill, share]) => {
    const from = onRim(turned);
    turned += share;
    const arc = `A${short(radius)},${short(radius)} 0 ${share > 0.5 ? 1 : 0} 1 ${onRim(turned)}`;
    return svg("path", { d: `M${[x, y].map(short)}L${from}${arc}z`, fill });
  });
  const disc = { cx: short(x), cy: short(y), r: short(radius), "stroke-width": short(node.border) };
  const circle = svg("circle", {
    ...disc,
    r: short(radius + (node.picked ? node.border / 2 : 0)),
    fill: slices.length ? "none" : node.colour,
    stroke: node.picked ? ink : rim,
  });
  const veil = { ...disc, fill: paper, stroke: paper, opacity: short(1 - node.opacity) };
  return svg("g", {}, ...wedges, circle, node.opacity < 1 && svg("circle", veil));
}

export interface Picture {
  markup: string;
  width: number;
  height: number;
}

/** What the visible panes show, at their present zoom. */
export function pictureOf(panes: Pane[]): Picture | null {
  const [main] = panes;
  if (!main.drawing) return null;
  const theme = themeOf(main.element);
  let [width, bottom] = [0, 0];
  const parts = panes.map((pane) => {
    const { element, drawing, cy } = pane;
    if (element.hidden || !drawing || !cy) return null;
    const { looks, frame, size } = drawing;
    const [x, y] = [element.offsetLeft, element.offsetTop];
    [width, bottom] = [Math.max(width, x + size[0]), Math.max(bottom, y + size[1])];
    const transform = `translate(${cy.pan().x} ${cy.pan().y}) scale(${cy.zoom()})`;
    const graph = svg("g", { class: "graph", transform, fill: "none" });
    replace(graph, [
      ...looks.contacts.map((contact) => contactShape(contact, looks.nodes)),
      ...looks.edges.map((edge) => edge.shown && edgeShape(edge, looks.nodes, theme)),
      ...looks.nodes.map((node) => node.shown && nodeShape(node, theme)),
    ]);
    const caption = label(
      14,
      24,
      element.querySelector(".dm-caption")?.textContent ?? "",
      "start",
      1,
    );
    const labels = pane === main ? labelShapes(pane, theme.paper) : [];
    const axes = axesOf(frame, cy.zoom(), cy.pan());
    return svg(
      "svg",
      { x, y, width: size[0], height: size[1] },
      ...axes,
      graph,
      ...labels,
      caption,
    );
  });
  const legends = legendsOf(main, width - 28);
  const height = bottom + Number(legends.getAttribute("height")) + 16;
  const whole = svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      color: theme.ink,
    },
    svg("rect", { width, height, fill: theme.paper }),
    ...parts,
    svg("g", { transform: `translate(14 ${bottom + 6})` }, legends),
  );
  // XML forbids most control characters, which a label may hold.
  const markup = new XMLSerializer()
    .serializeToString(whole)
    .replace(/\p{Cc}/gu, " ")
    .toWellFormed();
  return { markup, width, height };
}

export async function painted({ markup, width, height }: Picture): Promise<HTMLCanvasElement> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = html("canvas", { width: 2 * width, height: 2 * height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}
