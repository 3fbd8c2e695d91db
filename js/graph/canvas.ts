// Keeps Cytoscape's elements equal to the looks, touching only those that differ.
import cytoscape, { type Core, type ElementDefinition, type StylesheetJson } from "cytoscape";
import type { Theme } from "../kit/theme";
import { CONTACT, type ContactLook, type EdgeLook, type Looks, type NodeLook } from "./looks";

const SLICES = Array.from({ length: 16 }, (_, slice) => slice);
// Cytoscape takes long over each new element, so a large graph arrives over several frames.
// Each frame repaints all that is there, so they are few.
const LEAST_PER_FRAME = 2200;
const MOST_FRAMES = 6;

function stylesheet({ ink, rim, accent, paper }: Theme): StylesheetJson {
  const rules = {
    core: { "active-bg-opacity": 0, "selection-box-opacity": 0 },
    node: {
      width: "data(size)",
      height: "data(size)",
      "background-color": "data(colour)",
      "border-width": "data(border)",
      "border-color": rim,
      // A veil fades a node without letting its edges show through.
      "overlay-color": paper,
      "overlay-opacity": "data(veil)",
      "overlay-padding": "data(border)",
      "overlay-shape": "ellipse",
    },
    // A rule for each slice, as Cytoscape takes time over every property that a node has.
    ...Object.fromEntries(
      SLICES.map((slice) => [
        `node.slice${slice}`,
        {
          [`pie-${slice + 1}-background-color`]: `data(colour${slice})`,
          [`pie-${slice + 1}-background-size`]: `data(share${slice})`,
        },
      ]),
    ),
    "node.picked": { "border-color": ink, "border-position": "outside", "z-index": 1 },
    "node.cursor": {
      "underlay-color": accent,
      "underlay-opacity": 0.45,
      "underlay-padding": 6,
      "underlay-shape": "ellipse",
    },
    edge: {
      width: "data(size)",
      "line-color": "data(colour)",
      "line-opacity": "data(opacity)",
      "curve-style": "haystack",
      "haystack-radius": 0,
      "overlay-opacity": 0,
    },
    "edge.bent": { "curve-style": "unbundled-bezier", "control-point-distances": "data(bend)" },
    "edge.picked": { "line-color": ink },
    "edge.contact": {
      "curve-style": "straight",
      "line-style": "dashed",
      "line-dash-pattern": CONTACT.dashes,
      events: "no",
    },
    ".hidden": { display: "none" },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}

const classes = (flags: Record<string, unknown>) =>
  Object.keys(flags).filter((name) => flags[name]);

function nodeOf(look: NodeLook, index: number): ElementDefinition {
  const { x, y, radius, border, colour, opacity, picked, shown, slices } = look;
  const pie = slices.flatMap(([fill, share], slice) => [
    [`colour${slice}`, fill],
    [`share${slice}`, 100 * share],
  ]);
  const data = { id: `n${index}`, index, size: 2 * radius, colour, veil: 1 - opacity, border };
  return {
    data: { ...data, ...Object.fromEntries(pie) },
    position: { x, y },
    classes: [...classes({ picked, hidden: !shown }), ...slices.map((_, slice) => `slice${slice}`)],
  };
}

function edgeOf(look: EdgeLook, index: number): ElementDefinition {
  const { from, to, width, colour, opacity, picked, shown, bend } = look;
  const ends = { source: `n${from}`, target: `n${to}` };
  return {
    data: { id: `e${from}-${to}-${bend}`, ...ends, index, size: width, colour, opacity, bend },
    classes: classes({ picked, hidden: !shown, bent: bend }),
    pannable: true,
  };
}

function contactOf({ from, to, opacity }: ContactLook): ElementDefinition {
  const ends = { source: `n${from}`, target: `n${to}` };
  return {
    data: { id: `c${from}-${to}`, ...ends, size: CONTACT.width, colour: CONTACT.colour, opacity },
    classes: ["contact"],
  };
}

export class Canvas {
  readonly cy: Core;
  private drawn = new Map<string, string>();
  private queue: ElementDefinition[] = [];
  private perFrame = 0;
  private onPainted = () => {};

  constructor(container: HTMLElement, theme: Theme, draggable: boolean) {
    this.cy = cytoscape({
      container,
      style: stylesheet(theme),
      layout: { name: "preset" },
      autounselectify: true,
      autoungrabify: !draggable,
      boxSelectionEnabled: false,
      minZoom: 0.05,
      maxZoom: 60,
    });
    this.cy.on("render", () => {
      if (this.queue.length) setTimeout(() => this.addSome());
      else this.onPainted();
    });
  }

  setTheme(theme: Theme): void {
    this.cy.style(stylesheet(theme));
  }

  draw({ nodes, edges, contacts }: Looks, onPainted: () => void): void {
    const { cy } = this;
    const drawn = new Map<string, string>();
    const added: ElementDefinition[] = [];
    cy.batch(() => {
      const elements = [...nodes.map(nodeOf), ...contacts.map(contactOf), ...edges.map(edgeOf)];
      for (const definition of elements) {
        const { id = "", source, target, ...data } = definition.data;
        const text = JSON.stringify([data, definition.classes]);
        drawn.set(id, text);
        const element = cy.getElementById(id);
        if (element.empty()) {
          added.push(definition);
          continue;
        }
        if (this.drawn.get(id) !== text) element.data(data).classes(definition.classes as string[]);
        if (definition.position && !element.grabbed()) element.position(definition.position);
      }
      cy.remove(cy.elements().filter((element) => !drawn.has(element.id())));
    });
    [this.drawn, this.queue, this.onPainted] = [drawn, added, onPainted];
    this.perFrame = Math.max(LEAST_PER_FRAME, Math.ceil(added.length / MOST_FRAMES));
    this.addSome();
  }

  private addSome(): void {
    const { cy } = this;
    if (!cy.destroyed()) cy.batch(() => cy.add(this.queue.splice(0, this.perFrame)));
  }
}
