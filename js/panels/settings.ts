import {
  checkbox,
  checkboxFor,
  field,
  link,
  menu,
  menuFor,
  sliderFor,
  when,
} from "../kit/controls";
import { html, note, replace, section } from "../kit/dom";
import { counted } from "../kit/format";
import type { Menus } from "../state";
import type { Store } from "../store";
import { leftOut } from "./status";

const offer = (store: Store) => store.get("_menus").fit as NonNullable<Menus["fit"]>;

function lensMenus(store: Store): HTMLElement[] {
  const isColumn = (name: string) => offer(store).lensColumns.includes(name);
  const choose = (first: string, second = "") =>
    store.set({ lens: second && second !== first && isColumn(first) ? [first, second] : [first] });
  const first = menu("Lens", (name) => choose(name, store.get("lens")[1]));
  const second = menu("Second lens", (name) => choose(store.get("lens")[0], name));
  store.watch(["lens", "_menus"], () => {
    const [one, two = ""] = store.get("lens");
    first.show(offer(store).lenses, one);
    second.show(["", ...offer(store).lensColumns.filter((name) => name !== one)], two);
    second.element.hidden = !isColumn(one);
  });
  return [first.element, second.element];
}

function clustererControls(store: Store): HTMLElement[] {
  const kinds = menu("Clusterer", (name) => store.set({ clusterer: { name, params: {} } }));
  const inputs = html("div", { class: "dm-stack" });
  let built = "";
  const numberField = (key: string) => {
    const input = html("input", { type: "number", min: 0, step: "any", name: key });
    input.addEventListener("change", () => {
      const { name, params } = store.get("clusterer");
      if (input.value)
        store.set({ clusterer: { name, params: { ...params, [key]: input.valueAsNumber } } });
    });
    return field(key, input);
  };
  store.watch(["clusterer", "_menus"], () => {
    const { name, params } = store.get("clusterer");
    kinds.show(offer(store).clusterers, name);
    // Building the fields again would take the keyboard from the one being edited.
    if (built !== Object.keys(params).join()) replace(inputs, Object.keys(params).map(numberField));
    built = Object.keys(params).join();
    for (const input of inputs.querySelectorAll("input")) input.valueAsNumber = params[input.name];
  });
  const isOwn = () => store.get("clusterer").name !== offer(store).clusterers[0];
  const weighted = checkboxFor(store, "weighted", "Weigh rows by the kernel");
  return [
    kinds.element,
    inputs,
    when(store, ["clusterer", "weighted"], () => isOwn() || store.get("weighted"), weighted),
  ];
}

function limitsNote(store: Store): HTMLElement {
  const text = html("span");
  store.watch(["limits"], () => text.replaceChildren(`Covers only ${store.get("limits")}. `));
  const clear = link("Cover the whole lens", () => store.set({ limits: null }));
  const element = html("p", { class: "dm-note" }, text, clear);
  return when(store, ["limits"], () => store.get("limits"), element);
}

function featureList(store: Store): HTMLElement[] {
  const names = offer(store).features;
  const boxes = names.map((name) =>
    checkbox(name, () => store.set({ features: names.filter((_, i) => boxes[i].input.checked) })),
  );
  const scaled = checkbox("Standardise", (standardise) => store.set({ standardise }));
  const [total, others] = [note(""), note("")];
  store.watch(["features", "standardise", "_basis"], () => {
    const basis = store.get("_basis");
    const used = new Set(store.get("features") ?? basis?.features);
    boxes.forEach(({ input }, i) => {
      input.checked = used.has(names[i]);
    });
    scaled.input.checked = store.get("standardise") ?? basis?.standardised ?? false;
    total.textContent = basis && `Distances use ${counted(basis.count, "column")}.`;
    others.textContent = basis && leftOut(basis);
  });
  const shortcuts = [
    link("All", () => store.set({ features: names })),
    link("None", () => store.set({ features: [] })),
    link("Automatic", () => store.set({ features: null, standardise: null })),
  ];
  return [
    scaled.element,
    html("div", { class: "dm-row" }, total, ...(names.length ? shortcuts : [])),
    html("div", { class: "dm-features" }, ...boxes.map(({ element }) => element)),
    others,
  ];
}

export function settingsPanel(store: Store): HTMLElement[] {
  const widest = sliderFor(store, "c_max", "Widest", { min: 1, max: 8, step: 0.1 });
  return [
    section(
      "Lens and cover",
      ...lensMenus(store),
      limitsNote(store),
      menuFor(store, "spacing", "Spacing", () => ["uniform", "quantile"]),
      menuFor(store, "widening", "Widening", () => ["local", "sigmoid", "none"]),
      when(store, ["widening"], () => store.get("widening") === "sigmoid", widest),
      menuFor(store, "kernel", "Kernel", () => offer(store).kernels),
    ),
    section(
      "Nodes and edges",
      sliderFor(store, "n_neighbors", "Neighbours", { min: 2, max: 60, step: 1 }),
      menuFor(store, "metric", "Metric", () => offer(store).metrics),
      ...clustererControls(store),
      menuFor(store, "nerve", "Nerve", () => ["auto", "adjacent", "multi", "full"]),
      sliderFor(store, "min_intersection", "Shared rows", { min: 1, max: 30, step: 1 }),
    ),
    section("Features", ...featureList(store)),
  ];
}
