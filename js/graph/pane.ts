import type { Core, NodeSingular, Position } from "cytoscape";
import { least } from "d3-array";
import { bottomAxis, leftAxis } from "../kit/axis";
import { html, replace, svg } from "../kit/dom";
import { themeOf } from "../kit/theme";
import type { Lit, Point, Scene, Selection, Side } from "../state";
import type { Key, Store } from "../store";
import { Canvas } from "./canvas";
import { type Frame, fitFrame } from "./frame";
import { type Filters, type Looks, looksOf } from "./looks";

export interface Drawing {
  scene: Scene;
  frame: Frame;
  looks: Looks;
  size: Point;
}

export interface Disc {
  node: number;
  x: number;
  y: number;
  radius: number;
}

/** How far outside a node a pointer still means it. */
const REACH = 3;

/** What a pane's picture depends on. */
export const DRAWN: Key[] = [
  "_scene",
  "_plain",
  "_selection",
  "_moved",
  "min_node_size",
  "min_edge_weight",
  "_support",
  "fade",
];

export function filtersOf(store: Store, scene: Scene): Filters {
  const support = store.get("fade") ? store.get("_support") : null;
  return {
    size: store.get("min_node_size"),
    weight: store.get("min_edge_weight"),
    support: support?.version === scene.version ? support.nodes : undefined,
  };
}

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
  private focus = 0;
  private readonly viewports = new Map<number, { zoom: number; pan: Position }>();
  private readonly followers: (() => void)[] = [];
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
    store.watch(["_focus"], () => this.changeFocus(store.get("_focus") ?? 0));
    store.onResize(this.element, () => {
      this.canvas?.cy.resize();
      this.draw();
    });
    store.onClose(() => this.canvas?.cy.destroy());
    this.whenReady((cy) => {
      cy.on("viewport", () => this.drawOverlays());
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

  /** Call `follow` whenever the picture is drawn, panned or zoomed. */
  onDraw(follow: () => void): void {
    this.followers.push(follow);
  }

  /** The nodes that are shown, in the pane's pixels at the present zoom. */
  discs(): Disc[] {
    const { cy, drawing } = this;
    if (!cy || !drawing) return [];
    const [zoom, pan] = [cy.zoom(), cy.pan()];
    return drawing.looks.nodes.flatMap(({ x, y, radius, shown }, node) =>
      shown ? [{ node, x: x * zoom + pan.x, y: y * zoom + pan.y, radius: radius * zoom }] : [],
    );
  }

  /** Where a pointer is, in the pane's pixels. */
  place(event: MouseEvent): Point {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  nodeAt([x, y]: Point): Disc | undefined {
    const gap = (disc: Disc) => Math.hypot(disc.x - x, disc.y - y) - disc.radius;
    const nearest = least(this.discs(), gap);
    return nearest && gap(nearest) < REACH ? nearest : undefined;
  }

  /** Select nodes and edges, showing them at once, before the rows are known. */
  select(nodes: number[], edges: number[] = [], add = false): void {
    const version = this.drawing?.scene.version;
    if (version === undefined) return;
    const held = add ? this.lit : null;
    const lit = {
      version,
      nodes: [...new Set([...(held?.nodes ?? []), ...nodes])],
      edges: [...new Set([...(held?.edges ?? []), ...edges])],
      shares: held?.shares ?? [],
      exact: !held || held.exact,
    };
    this.lit = held || nodes.length || edges.length ? lit : null;
    this.draw();
    // The nodes that light up for a search or an older graph hold other rows than the selection.
    if (lit.exact) this.store.pick({ version, nodes: lit.nodes, edges: lit.edges });
    else this.store.pick({ version, nodes, edges, add });
  }

  /** Bring the selection into view, if none of it is. */
  reveal(): void {
    const { cy, drawing } = this;
    const lit = new Set(this.lit?.nodes);
    const hits = this.discs().filter(({ node }) => lit.has(node));
    if (!cy || !drawing || !hits.length) return;
    const { left, right, top, bottom } = drawing.frame.box;
    if (hits.some(({ x, y }) => x > left && x < right && y > top && y < bottom)) return;
    const [x, y] = this.centre();
    if (hits.length > 3) this.fit();
    else cy.panBy({ x: x - hits[0].x, y: y - hits[0].y });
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

  /** Each focus, known by its number of rows, has its own zoom. */
  private changeFocus(focus: number): void {
    const { cy, viewports } = this;
    if (cy && focus !== this.focus) {
      viewports.set(this.focus, { zoom: cy.zoom(), pan: { ...cy.pan() } });
      cy.viewport(viewports.get(focus) ?? { zoom: 1, pan: { x: 0, y: 0 } });
    }
    this.focus = focus;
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
    const main = store.get("_scene");
    if (main?.nodes.ids.length && main !== scene) {
      // One legend serves both panes, so their nodes have one scale.
      const { scale, radius } = fitFrame(main, {}, size);
      Object.assign(frame, { scale, radius });
    }
    if (this.lit?.version !== scene.version) this.lit = null;
    const looks = looksOf(scene, frame, moved, this.lit, filtersOf(store, scene));
    const before = this.drawing;
    this.drawing = { scene, frame, looks, size };
    this.canvas.draw(looks, () => {
      element.dataset.painted = String(scene.version);
    });
    if (before?.scene.layout.name !== scene.layout.name) this.fit();
    this.drawOverlays();
  }

  private drawOverlays(): void {
    const { cy, drawing } = this;
    if (cy && drawing) replace(this.axes, axesOf(drawing.frame, cy.zoom(), cy.pan()));
    for (const follow of this.followers) follow();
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
