import { button, when } from "../kit/controls";
import { html, replace } from "../kit/dom";
import { count, counted, percent } from "../kit/format";
import type { Graph } from "../state";
import type { Store } from "../store";

export const shapeOf = ({ nodes, components, loops }: Graph): string =>
  [
    counted(nodes.ids.length, "node"),
    counted(components, "component"),
    counted(loops, "loop"),
  ].join(" · ");

export function status(store: Store): HTMLElement {
  const element = html("div", { class: "dm-status", role: "status" });
  const shape = html("span");
  const unassigned = button("", () =>
    store.pick({ version: store.get("_scene")?.version, unassigned: true }),
  );
  const selected = button("", () => store.set({ panel: "selection" }));
  selected.className = "dm-selected";
  store.watch(["_scene", "_selection"], () => {
    const [scene, rows] = [store.get("_scene"), store.get("_selection")?.count];
    element.hidden = !scene;
    if (!scene) return;
    shape.textContent = `${shapeOf(scene)} · `;
    unassigned.textContent = `${count(scene.unassigned)} unassigned`;
    unassigned.title = scene.unassigned ? `${scene.whyUnassigned} Click to select them.` : "";
    unassigned.disabled = !scene.unassigned;
    selected.hidden = !rows;
    selected.textContent = `${counted(rows ?? 0, "row")} selected`;
  });
  replace(element, [shape, unassigned, selected]);
  return element;
}

export function progress(store: Store): HTMLElement {
  const [bar, text] = [html("div"), html("span")];
  const element = html("div", { class: "dm-progress", role: "progressbar" }, bar, text);
  store.watch(["_progress"], () => {
    const { stage = "", fraction = 0 } = store.get("_progress") ?? {};
    element.ariaLabel = stage;
    element.ariaValueNow = String(Math.round(100 * fraction));
    bar.style.width = percent(Math.max(0.04, fraction));
    text.textContent = fraction ? `${stage}: ${percent(fraction)}` : `${stage}…`;
  });
  return when(store, ["_progress"], () => store.get("_progress"), element);
}

export function errorBanner(store: Store): HTMLElement {
  const element = html("div", { class: "dm-error", role: "alert" });
  store.watch(["_error", "_scene"], () => {
    const kept = store.get("_scene") && html("span", {}, " This is the last graph that worked.");
    replace(element, [store.get("_error"), kept]);
  });
  return when(store, ["_error"], () => store.get("_error"), element);
}
