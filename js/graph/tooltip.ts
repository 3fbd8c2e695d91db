import { extent, permute, sort } from "d3-array";
import { type Child, html, replace } from "../kit/dom";
import { count, value } from "../kit/format";
import { sharesList, texts, thumbnails } from "../panels/contents";
import type { Card, Point, Scene, Shares } from "../state";
import { labelOfBranch } from "./labels";
import type { Pane } from "./pane";

type Facts = [title: string, lines: [name: string, value: string][]];

/** A pointer that only passes over a node asks the kernel nothing. */
const LINGER_MS = 80;

function aboutNode({ nodes, axes, colouring }: Scene, node: number, share?: number): Facts {
  const lines: Facts[1] = [["rows", count(nodes.sizes[node])]];
  if (share) lines.push(["selected", count(Math.round(share * nodes.sizes[node]))]);
  axes.forEach(({ name, kind }, column) => {
    const [low, high] = extent(nodes.lens[column]) as Point;
    lines.push([`mean ${name}`, value(nodes.lens[column][node], kind, high - low)]);
  });
  if (colouring.kind !== "category" && !lines.some(([name]) => name === colouring.title)) {
    const { values, kind, low, high, title, grey } = colouring;
    const own = values[node];
    lines.push([title, own === null ? (grey ?? "missing") : value(own, kind, high - low)]);
  }
  const counted = colouring.kind === "category" && colouring.counted?.[node];
  if (counted && counted < nodes.sizes[node]) lines.push(["rows in the pie", count(counted)]);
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

/** The shares of the colour's categories, which are known before any card comes. */
function colourShares({ colouring }: Scene, node: number): Shares[] {
  if (colouring.kind !== "category") return [];
  const parts = colouring.shares[node];
  const held = sort(parts.keys(), (i) => -parts[i]).filter((i) => parts[i] > 0);
  const [labels, shares] = [permute(colouring.labels, held), permute(parts, held)];
  return [{ column: colouring.title, labels, shares }];
}

function contents(scene: Scene, node: number, card: Card | null): Child[] {
  const own = colourShares(scene, node);
  if (card?.version !== scene.version || card.node !== node) return [sharesList(own)];
  const { categories, preview } = card;
  const lacking = own.filter(({ column }) => !categories.some((each) => each.column === column));
  const isPlain = !preview.images && !preview.texts && preview.ids.length > 0;
  return [
    sharesList([...lacking, ...categories]),
    thumbnails(preview),
    texts(preview),
    isPlain && html("p", { class: "dm-note" }, `Typical rows: ${preview.ids.join(", ")}`),
  ];
}

/** What a node or an edge holds, under the pointer, a finger or the keyboard's cursor. */
export class Tooltip {
  private readonly element = html("div", { class: "dm-tooltip", "aria-live": "polite" });
  private node: number | null = null;
  private timer = 0;

  constructor(private readonly pane: Pane) {
    const { element, store } = pane;
    // Beside the pane, and not in it, so that a tall card is not cut off.
    pane.whenReady(() => element.after(this.element));
    // Nodes are found by place, since the box and the lasso lie over Cytoscape's canvas.
    const follow = (event: PointerEvent) => {
      const disc = event.buttons ? undefined : pane.nodeAt(pane.place(event));
      if (disc && disc.node !== this.node) this.showNode(disc.node);
      else if (!disc && this.node !== null) this.hide();
    };
    element.addEventListener("pointermove", follow);
    element.addEventListener("pointerup", follow);
    element.addEventListener(
      "pointerleave",
      (event) => event.pointerType !== "touch" && this.hide(),
    );
    store.watch(["_scene"], () => this.hide());
    store.watch(["_card", "_selection"], () => this.drawNode());
    pane.whenReady((cy) => {
      cy.on("mouseover tap", "edge", ({ target, renderedPosition: { x, y } }) => {
        if (!pane.drawing || this.node !== null) return;
        this.draw(aboutEdge(pane.drawing.scene, target.data("index")), [], [x, y], 0);
      });
      cy.on("mouseout", "edge", () => this.node === null && this.hide());
      cy.on("drag viewport", () => this.hide());
    });
  }

  showNode(node: number): void {
    const { store, drawing } = this.pane;
    if (!drawing) return;
    this.hide();
    this.node = node;
    this.drawNode();
    const { version } = drawing.scene;
    const peek = () =>
      store.send
        ? store.send({ do: "peek", version, node })
        : store.set({ _peek: { version, node } });
    this.timer = setTimeout(peek, LINGER_MS);
  }

  hide(): void {
    clearTimeout(this.timer);
    this.node = null;
    this.element.replaceChildren();
  }

  private drawNode(): void {
    const { pane, node } = this;
    const disc = node !== null && pane.discs().find((each) => each.node === node);
    if (!pane.drawing || !disc) return;
    const { scene } = pane.drawing;
    const more = contents(scene, disc.node, pane.store.get("_card"));
    const [id, lines] = aboutNode(scene, node, pane.lit?.shares[node]);
    const name = labelOfBranch(pane.store, scene, scene.nodes.branches[node]);
    this.draw([name ? `${name} · ${id}` : id, lines], more, [disc.x, disc.y], disc.radius);
  }

  private draw([title, lines]: Facts, more: Child[], [x, y]: Point, radius: number): void {
    const { element, pane } = this;
    const cells = lines.flatMap((line) => line.map((text) => html("span", {}, text)));
    const facts = html("div", { class: "dm-facts" }, ...cells);
    replace(element, [html("strong", {}, title), facts, ...more]);
    const { offsetLeft, offsetTop, clientWidth, clientHeight } = pane.element;
    const [gap, width] = [radius + 12, element.offsetWidth];
    const left = x + gap + width < clientWidth ? x + gap : x - gap - width;
    const top = Math.min(y + 12, clientHeight - element.offsetHeight - 4);
    element.style.left = `${Math.max(0, offsetLeft + left)}px`;
    element.style.top = `${Math.max(0, offsetTop + top)}px`;
  }
}
