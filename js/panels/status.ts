import { button, when } from "../kit/controls";
import { html, replace } from "../kit/dom";
import { count, counted, percent, shapeOf } from "../kit/format";
import type { Key, Store } from "../store";

const WAITING = { stage: "Waiting for the kernel", fraction: 0 };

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
    unassigned.hidden = !scene;
    selected.hidden = !rows;
    if (!scene) return;
    shape.textContent = `${shapeOf(scene)} · `;
    unassigned.textContent = `${count(scene.unassigned)} unassigned`;
    unassigned.title = scene.unassigned ? `${scene.whyUnassigned} Click to select them.` : "";
    unassigned.disabled = !scene.unassigned;
    selected.textContent = `${counted(rows ?? 0, "row")} selected`;
  });
  replace(element, [shape, unassigned, selected]);
  return element;
}

export function progress(store: Store): HTMLElement {
  const [bar, text] = [html("div"), html("span")];
  const element = html("div", { class: "dm-progress", role: "progressbar" }, bar, text);
  const isUnheard = () => store.get("_asked") !== store.get("_heard");
  const keys: Key[] = ["_progress", "_asked", "_heard"];
  store.watch(keys, () => {
    const { stage, fraction } = store.get("_progress") ?? WAITING;
    element.ariaBusy = String(isUnheard());
    element.ariaLabel = stage;
    element.ariaValueNow = String(Math.round(100 * fraction));
    bar.style.width = percent(Math.max(0.04, fraction));
    text.textContent = fraction ? `${stage}: ${percent(fraction)}` : `${stage}…`;
  });
  return when(store, keys, () => store.get("_progress") || isUnheard(), element);
}

export function errorBanner(store: Store): HTMLElement {
  const element = html("div", { class: "dm-error", role: "alert" });
  store.watch(["_error", "_scene"], () => {
    const kept = store.get("_scene") && html("span", {}, " This is the last graph that worked.");
    replace(element, [store.get("_error"), kept]);
  });
  return when(store, ["_error"], () => store.get("_error"), element);
}
