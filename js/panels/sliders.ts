import { button, menuFor, slider, sliderFor, when } from "../kit/controls";
import { html } from "../kit/dom";
import { percent } from "../kit/format";
import type { Store } from "../store";

/** The number of intervals on each lens column: the one asked for, or else the one chosen. */
export function intervals(store: Store): number[] {
  const asked = store.get("n_cubes");
  return asked === "auto" ? (store.get("_scene")?.nCubes ?? []) : [asked].flat();
}

// The sets multiply with each lens column, so the slider stops sooner.
const MOST_INTERVALS = [100, 40, 12];

const joined = (texts: string[]) => (new Set(texts).size > 1 ? texts.join("×") : (texts[0] ?? "…"));

function intervalsSlider(store: Store): HTMLElement {
  const range = { min: 1, max: MOST_INTERVALS[0], step: 1 };
  const { element, show } = slider("Intervals", range, (n_cubes) => store.set({ n_cubes }));
  const isAuto = () => store.get("n_cubes") === "auto";
  const auto = button(
    "auto",
    () => store.set({ n_cubes: isAuto() ? (intervals(store)[0] ?? 20) : "auto" }),
    "Choose a number at which the graph is stable",
  );
  auto.className = "dm-chip";
  store.watch(["n_cubes", "_scene"], () => {
    const numbers = intervals(store);
    const columns = store.get("_scene")?.axes.length ?? 1;
    show(numbers[0] ?? 20, joined(numbers.map(String)), MOST_INTERVALS[columns - 1] ?? 8);
    auto.ariaPressed = String(isAuto());
  });
  return html("div", { class: "dm-intervals" }, element, auto);
}

function overlapSlider(store: Store): HTMLElement {
  const { element, show } = slider("Overlap", { min: 0, max: 0.9, step: 0.01 }, (perc_overlap) => {
    // Choosing the intervals afresh at each step of a drag would be slow and make the graph jump.
    const [chosen] = intervals(store);
    const held = store.get("n_cubes") === "auto" && chosen ? { n_cubes: chosen } : {};
    store.set({ perc_overlap, ...held });
  });
  store.watch(["perc_overlap"], () => {
    const shares = [store.get("perc_overlap")].flat();
    show(shares[0], joined(shares.map(percent)));
  });
  return element;
}

function resolutionSlider(store: Store, names: string[]): HTMLElement {
  const range = { min: 0, max: names.length - 1, step: 1 };
  const { element, show } = slider("Intervals", range, (resolution) => store.set({ resolution }));
  store.watch(["resolution"], () => show(store.get("resolution"), names[store.get("resolution")]));
  return element;
}

/** The controls above the graph. */
export function sliders(store: Store): HTMLElement {
  const { fit, resolutions } = store.get("_menus");
  const separation = () =>
    when(
      store,
      ["clusterer"],
      () => store.get("clusterer").name === store.get("_menus").fit?.clusterers[0],
      sliderFor(store, "separation", "Separation", { min: 0, max: 4, step: 0.1 }),
    );
  return html(
    "div",
    { class: "dm-sliders" },
    ...(fit ? [intervalsSlider(store), overlapSlider(store), separation()] : []),
    resolutions && resolutionSlider(store, resolutions),
    menuFor(store, "color", "Colour", () => store.get("_menus").colours),
  );
}
