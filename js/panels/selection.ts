import { button } from "../kit/controls";
import { html, note, replace, section } from "../kit/dom";
import { count, counted, value } from "../kit/format";
import type { Summary } from "../state";
import type { Store } from "../store";

function contrastList(contrast: Summary["contrast"]): HTMLElement {
  const lines = contrast.flatMap(({ column, summary, score }) => {
    const bar = html("i", { class: score < 0 ? "dm-lower" : "dm-higher" });
    bar.style.width = `${50 * Math.abs(score)}%`;
    return [
      html("span", { title: column }, column),
      html("span", { class: "dm-bar" }, bar),
      html("span", { class: "dm-note", title: summary }, summary),
    ];
  });
  return html("div", { class: "dm-contrast" }, ...lines);
}

function previewTable({ columns, ids, cells }: Summary["preview"]): HTMLElement {
  const head = html("tr", {}, ...["row", ...columns].map((name) => html("th", {}, name)));
  const rows = ids.map((id, row) =>
    html(
      "tr",
      {},
      html("th", {}, id),
      ...cells[row].map((cell) => html("td", { title: cell }, cell)),
    ),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
  return html("div", { class: "dm-table", tabindex: 0 }, table);
}

export function selectionPanel(store: Store, actions: HTMLElement[]): HTMLElement[] {
  const [heading, parts] = [
    html("div", { class: "dm-row dm-wide" }),
    html("div", { class: "dm-parts" }),
  ];
  const clear = button("Clear", () => store.pick({}));
  store.watch(["_selection", "_summary", "_scene"], () => {
    const [selection, summary, scene] = [
      store.get("_selection"),
      store.get("_summary"),
      store.get("_scene"),
    ];
    if (!selection?.count || !scene) {
      replace(heading, [
        note("Click a node or an edge, or use the tools above the graph. Shift adds."),
      ]);
      replace(parts, []);
      return;
    }
    const share = `${value((100 * selection.count) / scene.rows)}% of ${count(scene.rows)}`;
    const nodes = counted(selection.main.shares.filter(Boolean).length, "node");
    const size = html("strong", {}, counted(selection.count, "row"));
    const lost = store.get("_pick").unassigned && !selection.main.nodes.length;
    const where = lost ? scene.whyUnassigned : `In ${nodes}.`;
    replace(heading, [size, note(`${share}. ${where}`), clear, ...actions]);
    if (!summary) return;
    const { contrast, preview } = summary;
    const shown =
      preview.ids.length < selection.count ? `First ${preview.ids.length} rows` : "Rows";
    replace(parts, [
      contrast.length > 0 && section("What sets them apart from the rest", contrastList(contrast)),
      section(shown, previewTable(preview)),
    ]);
  });
  return [heading, parts];
}
