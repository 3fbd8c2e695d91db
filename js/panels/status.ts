import { group } from "d3-array";
import { passing } from "../graph/looks";
import { filtersOf } from "../graph/pane";
import { link, when } from "../kit/controls";
import { type Child, html, replace } from "../kit/dom";
import { count, counted, percent, shapeOf } from "../kit/format";
import type { Basis, Scene } from "../state";
import type { Key, Store } from "../store";

const WAITING = { stage: "Waiting for the kernel", fraction: 0 };

function hidden(store: Store, scene: Scene): string {
  const shown = passing(scene, filtersOf(store, scene));
  const [nodes, edges] = [shown.nodes, shown.edges].map((all) => all.filter((is) => !is).length);
  return nodes ? counted(nodes, "node") : edges ? counted(edges, "edge") : "";
}

export function status(store: Store): HTMLElement {
  const shape = html("span");
  const unassigned = link("", () =>
    store.pick({ version: store.get("_scene")?.version, unassigned: true }),
  );
  const filtered = link("", () => store.set({ min_node_size: 0, min_edge_weight: 0 }));
  const focused = link("", () => store.act({ do: "back" }));
  const selected = link("", () => store.set({ panel: "selection" }));
  selected.classList.add("dm-selected");
  store.watch(["_scene", "_selection", "_focus", "min_node_size", "min_edge_weight"], () => {
    const [scene, rows] = [store.get("_scene"), store.get("_selection")?.count];
    const [focus, unseen] = [store.get("_focus"), scene && hidden(store, scene)];
    filtered.textContent = unseen ? `${unseen} hidden by filters: show all` : "";
    focused.textContent = focus ? `Focused on ${counted(focus, "row")}: go back` : "";
    selected.textContent = rows ? `${counted(rows, "row")} selected` : "";
    if (!scene) return;
    shape.textContent = `${shapeOf(scene)} · `;
    unassigned.textContent = `${count(scene.unassigned)} unassigned`;
    unassigned.title = scene.unassigned ? `${scene.whyUnassigned} Click to select them.` : "";
    unassigned.disabled = !scene.unassigned;
  });
  const counts = html("span", {}, shape, unassigned);
  return html("div", { class: "dm-status", role: "status" }, counts, filtered, focused, selected);
}

/** The columns that are left out, gathered by their reason. */
export function leftOut({ leftOut }: Basis): string {
  const parts = [...group(leftOut, ([, reason]) => reason)].map(
    ([reason, columns]) => `${columns.map(([name]) => name).join(", ")} (${reason})`,
  );
  return parts.length ? `Left out: ${parts.join("; ")}.` : "";
}

/** Which columns shape the graph, and which do not. */
export function basis(store: Store): HTMLElement {
  const element = html("div", { class: "dm-basis" });
  store.watch(["_basis"], () => {
    const basis = store.get("_basis");
    if (!basis) return;
    const { features, named, count, source, standardised } = basis;
    const size = counted(count, standardised ? "standardised column" : "column");
    const listed = named && features.length ? `: ${features.join(", ")}` : "";
    const used = `Built from ${size}${source ? ` of ${source}` : ""}${listed}.`;
    const filled = basis.filled ? `Gaps filled in ${counted(basis.filled, "row")}.` : "";
    const parts = [used, filled, leftOut(basis)].map(
      (text) => text && html("span", { title: text }, text),
    );
    replace(element, parts);
  });
  return element;
}

/** What to try when the graph shows nothing, or nothing that lasts. */
export function advice(store: Store): HTMLElement {
  const element = html("div", { class: "dm-advice", role: "note" });
  store.watch(["_scene", "_auto", "clusterer", "separation"], () => {
    const [{ fit }, auto] = [store.get("_menus"), store.get("_auto")];
    const parts: Child[] = [];
    if (fit && store.get("_scene")?.isPath) {
      const separation = Math.round(10 * store.get("separation") + 5) / 10;
      const separates = store.get("clusterer").name === fit.clusterers[0];
      parts.push(
        "The graph is only a path: nothing splits along this lens. Try ",
        separates && link("a higher separation", () => store.set({ separation })),
        separates && " or ",
        link("another lens", () => store.set({ panel: "settings" })),
        ". ",
      );
    }
    if (auto && !auto.stable) parts.push(auto.text);
    replace(element, parts);
  });
  return element;
}

/** Work that is kept, but is not on screen. */
export function keptAside(store: Store): HTMLElement {
  const element = html("div", { class: "dm-advice", role: "note" });
  store.watch(["_notes", "_aside"], () => {
    const { labels, drags } = store.get("_aside") ?? { labels: [], drags: 0 };
    const kept = labels.map((text) => `the label “${text}”`);
    if (drags) kept.push(counted(drags, "dragged node"));
    const aside = kept.length ? [`Kept, with no place in this graph: ${kept.join(", ")}.`] : [];
    element.textContent = [...(store.get("_notes") ?? []), ...aside].join(" ");
  });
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

export function banners(store: Store): HTMLElement[] {
  const [failure, unsaved] = [0, 1].map(() => html("div", { class: "dm-error", role: "alert" }));
  store.watch(["_error", "_unsaved"], () => {
    const error = store.get("_error");
    const kept = error?.stale && html("span", {}, " This is the last graph that worked.");
    replace(failure, [error?.text, kept]);
    replace(unsaved, [store.get("_unsaved")]);
  });
  return [failure, unsaved];
}
