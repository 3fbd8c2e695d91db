import type { Position, SingularElementArgument } from "cytoscape";
import { extent } from "d3-array";
import { html, replace } from "../kit/dom";
import { count, percent, value } from "../kit/format";
import type { Point, Scene } from "../state";
import type { Pane } from "./pane";

type Facts = [title: string, lines: [name: string, value: string][]];

function aboutNode({ nodes, axes, colouring }: Scene, node: number, share?: number): Facts {
  const lines: Facts[1] = [["rows", count(nodes.sizes[node])]];
  if (share) lines.push(["selected", count(Math.round(share * nodes.sizes[node]))]);
  axes.forEach(({ name, kind }, column) => {
    const [low, high] = extent(nodes.lens[column]) as Point;
    lines.push([`mean ${name}`, value(nodes.lens[column][node], kind, high - low)]);
  });
  if (colouring.kind === "category") {
    const held = colouring.shares[node].map((part, i) => ({ part, name: colouring.labels[i] }));
    const most = held.filter(({ part }) => part > 0).sort((a, b) => b.part - a.part);
    for (const { name, part } of most.slice(0, 5)) lines.push([name, percent(part)]);
  } else if (!lines.some(([name]) => name === colouring.title)) {
    const { values, kind, low, high, title } = colouring;
    const own = values[node];
    lines.push([title, own === null ? "missing" : value(own, kind, high - low)]);
  }
  return [nodes.ids[node], lines];
}

function aboutEdge({ nodes, edges }: Scene, edge: number): Facts {
  return [
    `${nodes.ids[edges.source[edge]]} – ${nodes.ids[edges.target[edge]]}`,
    [
      ["shared rows", count(edges.shared[edge])],
      [edges.ramp.title, value(edges.weights[edge])],
      ["Jaccard index", value(edges.jaccard[edge])],
    ],
  ];
}

export class Tooltip {
  private readonly element = html("div", { class: "dm-tooltip", "aria-live": "polite" });

  constructor(private readonly pane: Pane) {
    pane.element.append(this.element);
    pane.element.addEventListener("pointerleave", () => this.hide());
    pane.store.watch(["_scene"], () => this.hide());
    pane.whenReady((cy) => {
      cy.on("mouseover", "node, edge", (event) => this.show(event.target, event.renderedPosition));
      cy.on("mouseout drag viewport", () => this.hide());
    });
  }

  show(target: SingularElementArgument, { x, y }: Position): void {
    const { drawing, lit } = this.pane;
    if (!drawing) return;
    const index: number = target.data("index");
    const [title, lines] = target.isNode()
      ? aboutNode(drawing.scene, index, lit?.shares[index])
      : aboutEdge(drawing.scene, index);
    const cells = lines.flatMap((line) => line.map((text) => html("span", {}, text)));
    const { element } = this;
    replace(element, [html("strong", {}, title), ...cells]);
    const [width, height] = drawing.size;
    const left = x + 16 + element.offsetWidth < width ? x + 16 : x - 16 - element.offsetWidth;
    element.style.left = `${Math.max(0, left)}px`;
    element.style.top = `${Math.max(0, Math.min(y + 12, height - element.offsetHeight - 4))}px`;
  }

  hide(): void {
    this.element.replaceChildren();
  }
}
