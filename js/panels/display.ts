import { max } from "d3-array";
import { button, checkboxFor, menuFor, slider } from "../kit/controls";
import { note, section } from "../kit/dom";
import { value } from "../kit/format";
import type { Scene } from "../state";
import type { Store } from "../store";

const STEPS = 100;

/** A threshold on values that span orders of magnitude, so its slider is logarithmic. */
function filter(
  store: Store,
  key: "min_node_size" | "min_edge_weight",
  name: string,
  valuesOf: (scene: Scene) => number[],
): HTMLElement {
  const top = () => {
    const scene = store.get("_scene");
    return Math.log1p((scene && max(valuesOf(scene))) || 1);
  };
  let dragged = { step: 0, threshold: 0 };
  const { element, show } = slider(name, { min: 0, max: STEPS, step: 1 }, (step) => {
    const exact = Math.expm1((top() * step) / STEPS);
    dragged = {
      step,
      threshold: key === "min_node_size" ? Math.round(exact) : +exact.toPrecision(3),
    };
    store.set({ [key]: dragged.threshold });
  });
  store.watch([key, "_scene"], () => {
    const threshold = store.get(key);
    // Several steps can round to one threshold, and the handle must not spring back.
    const step =
      threshold === dragged.threshold ? dragged.step : (STEPS * Math.log1p(threshold)) / top();
    show(Math.min(STEPS, step), `≥ ${value(threshold)}`);
  });
  return element;
}

export function displayPanel(store: Store): HTMLElement[] {
  const { layouts, aggregates, fit } = store.get("_menus");
  const reset = button("Put dragged nodes back", () => store.set({ _moved: {} }));
  store.watch(["_moved"], () => {
    reset.disabled = !Object.keys(store.get("_moved")).length;
  });
  const parts = [
    section(
      "Picture",
      menuFor(store, "graph_layout", "Layout", () => layouts),
      aggregates && menuFor(store, "aggregate", "Aggregate", () => aggregates),
      reset,
    ),
    section(
      "Filters",
      filter(store, "min_node_size", "Node size", ({ nodes }) => nodes.sizes),
      filter(store, "min_edge_weight", "Edge weight", ({ edges }) => edges.weights),
      note("Filters hide parts of the picture. The graph and its counts stay whole."),
    ),
  ];
  if (!fit) return parts;
  const twin = checkboxFor(store, "compare", "Show plain Mapper beside it");
  return [...parts, section("Compare", twin, note("The same settings, with no widening."))];
}
