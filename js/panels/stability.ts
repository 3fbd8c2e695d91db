import { group, sort } from "d3-array";
import { chart } from "../kit/chart";
import { type Child, label, note, pressable, section, svg } from "../kit/dom";
import { counted, percent } from "../kit/format";
import type { Sweep, SweepCell } from "../state";
import type { Store } from "../store";

const HEIGHT = 210;
const [LEFT, BOTTOM] = [52, HEIGHT - 32];

const shape = ({ components, loops }: SweepCell) => `${components} · ${loops}`;

function cells(store: Store, sweep: Sweep, width: number): Child[] {
  const { nCubes, overlaps } = sweep;
  const [across, down] = [(width - LEFT) / nCubes.length, BOTTOM / overlaps.length];
  const left = (n: number) => LEFT + nCubes.indexOf(n) * across;
  const top = (overlap: number) => BOTTOM - (overlaps.indexOf(overlap) + 1) * down;
  const size = { width: across - 2, height: down - 2, rx: 4 };
  const agreeing = group(sweep.cells, shape);
  const commonest = sort(agreeing, ([, same]) => -same.length).map(([name]) => name);
  const scene = store.get("_scene");

  const pending = nCubes.flatMap((n) =>
    overlaps.map((overlap) =>
      svg("rect", { class: "dm-pending", x: left(n), y: top(overlap), ...size }),
    ),
  );
  const done = sort(sweep.cells, (cell) => cell.n_cubes).map((cell) => {
    const { n_cubes, perc_overlap } = cell;
    const [x, y] = [left(n_cubes), top(perc_overlap)];
    const stability =
      cell.stability ?? (agreeing.get(shape(cell))?.length ?? 0) / sweep.cells.length;
    const name =
      `${n_cubes} intervals, ${percent(perc_overlap)} overlap: ${counted(cell.nodes, "node")}, ` +
      `${counted(cell.components, "component")}, ${counted(cell.loops, "loop")}`;
    const fill = sweep.palette[commonest.indexOf(shape(cell))] ?? "gray";
    const here = scene?.nCubes.every((n) => n === n_cubes) && scene.overlap[0] === perc_overlap;
    const text = label(x + size.width / 2, y + size.height / 2 + 4, shape(cell), "middle", 1);
    return svg(
      "g",
      {
        class: here ? "dm-cell dm-here" : "dm-cell",
        ...pressable(name, () => store.set({ n_cubes, perc_overlap })),
      },
      svg("title", {}, `${name}; stability ${percent(stability)}`),
      svg("rect", { x, y, ...size, fill, "fill-opacity": 0.12 + 0.45 * stability ** 2 }),
      text,
    );
  });
  const upright = label(-BOTTOM / 2, 10, "overlap", "middle", 1);
  upright.setAttribute("transform", "rotate(-90)");
  return [
    ...pending,
    ...done,
    ...nCubes.map((n) => label(left(n) + size.width / 2, BOTTOM + 12, String(n), "middle")),
    ...overlaps.map((overlap) =>
      label(LEFT - 6, top(overlap) + down / 2 + 3, percent(overlap), "end"),
    ),
    label((LEFT + width) / 2, BOTTOM + 28, "intervals", "middle", 1),
    upright,
  ];
}

export function stabilityMap(store: Store): HTMLElement {
  const map = chart(store, ["_sweep", "_scene"], HEIGHT, (width) => {
    const sweep = store.get("_sweep");
    return sweep ? cells(store, sweep, width) : [];
  });
  const report = note("");
  store.watch(["_auto"], () => report.replaceChildren(store.get("_auto")?.text ?? ""));
  const help = note(
    "Components · loops, one colour for each shape. A stronger cell agrees with more of its neighbours. Click one to go there.",
  );
  return section("Stability map", map, help, report);
}
