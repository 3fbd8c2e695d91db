import { extent } from "d3-array";
import { scaleLinear } from "d3-scale";
import { bottomAxis, leftAxis, leftMargin, padded } from "../kit/axis";
import { chart } from "../kit/chart";
import { type Child, label, note, pressable, section, svg } from "../kit/dom";
import { count, value } from "../kit/format";
import type { Diagram, Feature, Point, Scene } from "../state";
import type { Store } from "../store";

const HEIGHT = 210;
const KEY = 124;
const MARK = 9;

const KINDS: Record<Feature["kind"], [name: string, outline: string]> = {
  Ext0: ["component", "M-4.5-4.5h9v9h-9z"],
  Ext1: ["loop", "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0"],
  Ord0: ["branch to the left", "M-6 0 4-5.5v11z"],
  Rel1: ["branch to the right", "M6 0-4-5.5v11z"],
};

/** Move each mark that another would cover to the nearest free place, on a spiral. Last go first. */
function apart(points: Point[]): Point[] {
  const placed: Point[] = [];
  for (const [x, y] of points.toReversed()) {
    let place: Point = [x, y];
    const covers = ([px, py]: Point) => Math.hypot(px - place[0], py - place[1]) < MARK;
    for (let step = 1; placed.some(covers); step++) {
      const [reach, turn] = [MARK * Math.sqrt(1 + step / 3), 2.4 * step];
      place = [x + reach * Math.cos(turn), y + reach * Math.sin(turn)];
    }
    placed.push(place);
  }
  return placed.reverse();
}

function shapes(store: Store, diagram: Diagram, scene: Scene, width: number): Child[] {
  const [{ kind }] = scene.axes;
  const left = leftMargin(scene.axes[0]);
  const box = { left, right: Math.min(width - KEY - 16, left + 260), top: 0, bottom: HEIGHT - 32 };
  const domain = padded(extent(scene.nodes.lens[0]) as Point, 0.08);
  const [x, y] = [
    scaleLinear(domain, [box.left, box.right]),
    scaleLinear(domain, [box.bottom, box.top]),
  ];
  const kinds = Object.keys(KINDS) as Feature["kind"][];
  const mark = (type: Feature["kind"], at: Point) =>
    svg("path", {
      d: KINDS[type][1],
      fill: diagram.palette[kinds.indexOf(type)],
      transform: `translate(${at})`,
    });
  const picked = store.get("_selection")?.main.nodes.join();

  const places = apart(diagram.features.map(({ birth, death }) => [x(birth), y(death)]));
  const tethers = diagram.features.map(({ birth, death }, i) => {
    const [x2, y2] = places[i];
    return svg("line", { class: "dm-tether", x1: x(birth), y1: y(death), x2, y2 });
  });
  const points = diagram.features.map(({ kind: type, birth, death, nodes }, i) => {
    const [from, to] = [birth, death].map((end) => value(end, kind, domain[1] - domain[0]));
    const name = `${KINDS[type][0]} from ${from} to ${to}`;
    const press = () => store.pick({ version: diagram.version, nodes });
    const attributes = { class: picked === nodes.join() ? "dm-feature dm-here" : "dm-feature" };
    const title = svg("title", {}, `${name} (${type})`);
    return svg("g", { ...attributes, ...pressable(name, press) }, title, mark(type, places[i]));
  });
  const key = kinds.flatMap((type, i) => [
    mark(type, [box.right + 16, 12 + 18 * i]),
    label(box.right + 27, 16 + 18 * i, KINDS[type][0]),
  ]);
  return [
    bottomAxis({ name: "birth", kind }, domain, box),
    leftAxis({ name: "death", kind }, domain, box),
    svg("line", { class: "dm-diagonal", x1: box.left, y1: box.bottom, x2: box.right, y2: box.top }),
    ...tethers,
    ...points,
    ...key,
  ];
}

export function persistenceDiagram(store: Store): HTMLElement {
  const current = () => {
    const [diagram, scene] = [store.get("_diagram"), store.get("_scene")];
    return diagram && scene?.nodes.ids.length && diagram.version === scene.version
      ? { diagram, scene }
      : null;
  };
  const plot = chart(store, ["_diagram", "_scene", "_selection"], HEIGHT, (width) => {
    const shown = current();
    return shown ? shapes(store, shown.diagram, shown.scene, width) : [];
  });
  const help = note("");
  store.watch(["_diagram", "_scene"], () => {
    const { features = [], total = 0 } = current()?.diagram ?? {};
    const part =
      features.length < total
        ? ` These are the longest ${features.length} of ${count(total)}.`
        : "";
    plot.hidden = (store.get("_scene")?.axes.length ?? 1) > 1;
    help.textContent = plot.hidden
      ? "Persistence needs a lens of one column."
      : `Longer features lie further from the diagonal. Click one to see it.${part}`;
  });
  return section("Persistence diagram", plot, help);
}
