import { renameField } from "../graph/labels";
import { nodesOfBranch } from "../graph/tools";
import { button, when } from "../kit/controls";
import { type Child, html, note, replace, section, svg } from "../kit/dom";
import { count, counted, value } from "../kit/format";
import type { Contrast, Summary } from "../state";
import type { Store } from "../store";
import { sharesList, table, texts, thumbnails } from "./contents";

const PLOT = { width: 84, height: 20 };
const ABOUT_Q =
  "The false-discovery rate. Columns that built the graph have none: they differ by construction.";

/** Two histograms over each other, each as tall as the plot; or, for categories, pairs of bars. */
function distributions(plot: Contrast["plot"]): Element {
  if (!plot) return html("span");
  const { width, height } = PLOT;
  const outlines = (["outside", "inside"] as const).map((side) => {
    const step = width / plot[side].length;
    const tallest = Math.max(...(plot.isCategory ? [...plot.inside, ...plot.outside] : plot[side]));
    const bar = plot.isCategory ? 0.38 * step : step;
    const shift = plot.isCategory && side === "outside" ? bar : 0;
    const bars = plot[side].map(
      (share, i) =>
        `M${i * step + shift} ${height}v${(-height * share) / (tallest || 1)}h${bar}V${height}z`,
    );
    return svg("path", { class: `dm-${side}`, d: bars.join("") });
  });
  return svg("svg", { ...PLOT, "aria-hidden": "true" }, ...outlines);
}

function contrastSection(store: Store, contrast: Contrast[]): HTMLElement {
  const lines = contrast.flatMap(({ column, summary, plot, q }) => [
    html("span", { title: column }, column),
    distributions(plot),
    html("span", { title: summary }, summary),
    html("span", { class: "dm-note", title: ABOUT_Q }, q ?? " "),
  ]);
  const [groups, against] = [store.get("_groups") ?? [], store.get("_against")];
  const options = groups.map(({ name }) => html("option", { value: name }, name));
  const menu = html(
    "select",
    { "aria-label": "Compare with" },
    html("option", { value: "" }, "the rest"),
    ...options,
  );
  menu.value = against ?? "";
  menu.addEventListener("change", () => store.set({ _against: menu.value || null }));
  const key = (side: string, text: string) => html("span", { class: `dm-key dm-${side}` }, text);
  return html(
    "section",
    {},
    html("h4", {}, "What sets them apart from ", groups.length ? menu : "the rest"),
    html("div", { class: "dm-contrast" }, ...lines),
    lines.length
      ? html(
          "div",
          { class: "dm-row dm-note" },
          key("inside", "selected"),
          key("outside", against ?? "the rest"),
        )
      : note("Nothing does."),
  );
}

function summaryParts(store: Store, { contrast, categories, preview }: Summary): Child[] {
  const [words, pictures] = [texts(preview), thumbnails(preview)];
  return [
    store.send && contrastSection(store, contrast),
    section(
      preview.title ?? "First rows",
      pictures,
      words || table(preview),
      sharesList(categories),
    ),
  ];
}

/** What the kernel can do with a selection. */
function kernelActions(store: Store): HTMLElement[] {
  const name = html("input", {
    type: "text",
    placeholder: "Name a group",
    "aria-label": "Name a group",
  });
  const keep = () => {
    const taken = new Set(store.get("_groups")?.map((group) => group.name));
    let number = taken.size + 1;
    while (taken.has(`group ${number}`)) number++;
    store.act({ do: "keep", name: name.value.trim() || `group ${number}` });
    name.value = "";
  };
  name.addEventListener("keydown", ({ key }) => key === "Enter" && keep());
  const refits = [
    button("Focus", () => store.act({ do: "focus" }), "Build the graph of these rows alone"),
    button(
      "Use as start",
      () => store.act({ do: "pseudotime" }),
      "Make the lens the distance from these rows (pseudotime)",
    ),
  ];
  return [
    name,
    button("Keep", keep, "Keep these rows as a group"),
    ...(store.get("_menus").fit ? refits : []),
  ];
}

/** A field for the label, while the selection is one whole branch. */
function branchName(store: Store): HTMLElement {
  const element = html("div", { class: "dm-row" });
  store.watch(["_selection", "_scene", "_labels"], () => {
    const [scene, lit] = [store.get("_scene"), store.get("_selection")?.main];
    const branch = scene?.nodes.branches[lit?.nodes[0] ?? -1];
    const isBranch =
      scene && branch !== undefined && nodesOfBranch(scene, branch).join() === lit?.nodes.join();
    replace(element, isBranch ? [note("Label"), renameField(store, scene, branch)] : []);
  });
  return element;
}

function groupList(store: Store): HTMLElement {
  const element = html("div", { class: "dm-row dm-wide" });
  store.watch(["_groups"], () => {
    const chips = (store.get("_groups") ?? []).map(({ name, count: rows }) => {
      const forget = button("×", () => store.act({ do: "forget", name }));
      forget.ariaLabel = `Forget ${name}`;
      const select = button(`${name} (${count(rows)})`, () => store.pick({ group: name }));
      return html("span", { class: "dm-group" }, select, forget);
    });
    replace(element, chips.length ? [note("Groups"), ...chips] : []);
  });
  return element;
}

export function selectionPanel(store: Store, actions: HTMLElement[]): HTMLElement[] {
  const [size, where, parts] = [html("strong"), note(""), html("div", { class: "dm-parts" })];
  const rows = () => store.get("_selection")?.count ?? 0;
  store.watch(["_selection", "_scene"], () => {
    const [scene, shares] = [store.get("_scene"), store.get("_selection")?.main.shares];
    if (!scene || !shares) return;
    const nodes = shares.filter(Boolean).length;
    const share = `${value((100 * rows()) / scene.rows)}% of ${count(scene.rows)}`;
    size.textContent = counted(rows(), "row");
    where.textContent = `${share}. ${nodes ? `In ${counted(nodes, "node")}.` : scene.whyUnassigned}`;
  });
  store.watch(["_selection", "_summary", "_groups"], () => {
    const summary = store.get("_summary");
    replace(parts, rows() && summary ? summaryParts(store, summary) : []);
  });
  const heading = html(
    "div",
    { class: "dm-row dm-wide" },
    size,
    where,
    button("Clear", () => store.pick({})),
    ...(store.send ? [...kernelActions(store), branchName(store)] : []),
    ...actions,
  );
  const help = note(
    "Click a node, an edge or a label, or use the tools above the graph. Shift adds.",
  );
  return [
    when(store, ["_selection"], () => !rows(), help),
    when(store, ["_selection"], rows, heading),
    groupList(store),
    parts,
  ];
}
