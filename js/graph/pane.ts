import type { Core, NodeSingular } from "cytoscape";
import { bottomAxis, leftAxis } from "../kit/axis";
import { html, replace, svg } from "../kit/dom";
import { themeOf } from "../kit/theme";
import type { Lit, Point, Scene, Selection, Side } from "../state";
import type { Key, Store } from "../store";
import { Canvas } from "./canvas";
import { type Frame, fitFrame } from "./frame";
import { type Looks, looksOf } from "./looks";

export interface Drawing {
  scene: Scene;
  frame: Frame;
  looks: Looks;
  size: Point;
}

/** What a pane's picture depends on. */
export const DRAWN: Key[] = [
  "_scene",
  "_plain",
  "_selection",
  "_moved",
  "min_node_size",
  "min_edge_weight",
];

export const movedKey = ({ version, layout }: Scene) => `${version}:${layout.name}`;

export function axesOf({ axes, box, x, y }: Frame, zoom = 1, pan = { x: 0, y: 0 }): SVGGElement[] {
  const across = [box.left, box.right].map((at) => x.invert((at - pan.x) / zoom)) as Point;
  const up = [box.bottom, box.top].map((at) => y.invert((at - pan.y) / zoom)) as Point;
  return axes.map((axis, i) => (i ? leftAxis(axis, up, box) : bottomAxis(axis, across, box)));
}

/** One graph on screen, with its axes. */
export class Pane {
  readonly surface = html("div", { class: "dm-surface" });
  readonly element: HTMLElement;
  drawing: Drawing | null = null;
  lit: Lit | null = null;
  private readonly axes = svg("svg", { class: "dm-layer", "aria-hidden": "true" });
  private canvas: Canvas | null = null;
  private readonly waiting: ((cy: Core) => void)[] = [];

  constructor(
    readonly store: Store,
    readonly side: Side,
  ) {
    this.element = html("div", { class: "dm-pane", "data-side": side }, this.axes, this.surface);
    this.element.addEventListener("theme", () => this.canvas?.setTheme(themeOf(this.element)));
    let told: Selection | null = null;
    store.watch(DRAWN, () => {
      // Until a new selection arrives, `lit` may hold one that was shown ahead of it.
      if (told !== store.get("_selection")) {
        told = store.get("_selection");
        this.lit = told?.count ? told[side] : null;
      }
      this.draw();
    });
    store.onResize(this.element, () => {
      this.canvas?.cy.resize();
      this.draw();
    });
    store.onClose(() => this.canvas?.cy.destroy());
    this.whenReady((cy) => {
      cy.on("viewport", () => this.drawAxes());
      cy.on("dragfreeon", "node", ({ target }) => this.remember(target));
    });
  }

  get cy(): Core | undefined {
    return this.canvas?.cy;
  }

  /** Cytoscape starts only once the pane is on screen, where it has a size and a theme. */
  whenReady(use: (cy: Core) => void): void {
    this.waiting.push(use);
  }

  /** Select nodes and edges, showing them at once, before the rows are known. */
  select(nodes: number[], edges: number[] = []): void {
    const version = this.drawing?.scene.version;
    if (version === undefined) return;
    this.lit = nodes.length || edges.length ? { version, nodes, edges, shares: [] } : null;
    this.draw();
    this.store.pick({ version, nodes, edges });
  }

  zoom(factor: number, [x, y]: Point = this.centre()): void {
    this.cy?.zoom({ level: this.cy.zoom() * factor, renderedPosition: { x, y } });
  }

  /** Show the whole graph, with any nodes that were moved out of the frame. */
  fit(): void {
    const { cy, drawing } = this;
    if (!cy || !drawing) return;
    const [width, height] = drawing.size;
    const inside = drawing.looks.nodes.every(
      ({ x, y }) => x > 0 && y > 0 && x < width && y < height,
    );
    if (inside) cy.viewport({ zoom: 1, pan: { x: 0, y: 0 } });
    else cy.fit(undefined, 48);
  }

  private centre(): Point {
    return [this.element.clientWidth / 2, this.element.clientHeight / 2];
  }

  private draw(): void {
    const { store, element } = this;
    const scene = store.get(this.side === "main" ? "_scene" : "_plain");
    const size: Point = [element.clientWidth, element.clientHeight];
    if (!scene || !size[0]) return;
    if (!this.canvas) {
      this.canvas = new Canvas(this.surface, themeOf(element), this.side === "main");
      for (const use of this.waiting) use(this.canvas.cy);
    }
    const moved = store.get("_moved")[movedKey(scene)] ?? {};
    const frame = fitFrame(scene, moved, size);
    const filters = { size: store.get("min_node_size"), weight: store.get("min_edge_weight") };
    if (this.lit?.version !== scene.version) this.lit = null;
    const looks = looksOf(scene, frame, moved, this.lit, filters);
    const before = this.drawing;
    this.drawing = { scene, frame, looks, size };
    this.canvas.draw(looks, () => {
      element.dataset.painted = String(scene.version);
    });
    if (before?.scene.layout.name !== scene.layout.name) this.fit();
    this.drawAxes();
  }

  private drawAxes(): void {
    const { cy, drawing } = this;
    if (cy && drawing) replace(this.axes, axesOf(drawing.frame, cy.zoom(), cy.pan()));
  }

  private remember(node: NodeSingular): void {
    if (!this.drawing) return;
    const { scene, frame } = this.drawing;
    const { x, y } = node.position();
    const [moved, key] = [this.store.get("_moved"), movedKey(scene)];
    const place: Point = [frame.x.invert(x), frame.y.invert(y)];
    this.store.set({ _moved: { ...moved, [key]: { ...moved[key], [node.data("index")]: place } } });
  }
}
