import { extent } from "d3-array";
import { scaleSymlog } from "d3-scale";
import { movedKey } from "../graph/pane";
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
  const steps = () => {
    const scene = store.get("_scene");
    const [low = 0, high = 1] = extent(scene ? valuesOf(scene) : []);
    return scaleSymlog([low, high], [0, STEPS]).clamp(true);
  };
  let dragged = { step: 0, threshold: 0 };
  const { element, show } = slider(name, { min: 0, max: STEPS, step: 1 }, (step) => {
    const exact = step && steps().invert(step);
    dragged = {
      step,
      threshold: key === "min_node_size" ? Math.round(exact) : +exact.toPrecision(3),
    };
    store.set({ [key]: dragged.threshold });
  });
  store.watch([key, "_scene"], () => {
    const threshold = store.get(key);
    // Several steps can round to one threshold, and the handle must not spring back.
    const step = threshold === dragged.threshold ? dragged.step : steps()(threshold);
    show(step, threshold ? `≥ ${value(threshold)}` : "all");
  });
  return element;
}

export function displayPanel(store: Store): HTMLElement[] {
  const { layouts, aggregates, fit } = store.get("_menus");
  const reset = button("Put dragged nodes back", () => {
    const scene = store.get("_scene");
    if (scene) store.set({ _moved: { ...store.get("_moved"), [movedKey(scene)]: {} } });
  });
  store.watch(["_moved", "_scene"], () => {
    const scene = store.get("_scene");
    reset.disabled = !scene || !Object.keys(store.get("_moved")[movedKey(scene)] ?? {}).length;
  });
  const parts = [
    section(
      "Picture",
      menuFor(store, "graph_layout", "Layout", () => layouts),
      aggregates && menuFor(store, "aggregate", "Aggregate", () => aggregates),
      checkboxFor(store, "show_labels", "Label the branches"),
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
