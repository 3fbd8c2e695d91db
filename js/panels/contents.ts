// What some rows hold, as a node's tooltip and the Selection panel both show it.
import { type Child, html } from "../kit/dom";
import { percent } from "../kit/format";
import type { Preview, Shares } from "../state";

export function sharesList(categories: Shares[] = []): Child {
  const lines = categories.flatMap(({ column, labels, shares }) => [
    html("span", {}, column),
    html("span", {}, labels.map((name, i) => `${name}\u00a0(${percent(shares[i])})`).join(", ")),
  ]);
  return lines.length > 0 && html("div", { class: "dm-shares" }, ...lines);
}

export function thumbnails({ images, ids }: Preview): Child {
  const shown = images?.map((src, i) => html("img", { src, alt: `Row ${ids[i]}`, title: ids[i] }));
  return shown && html("div", { class: "dm-thumbnails" }, ...shown);
}

export function texts({ texts }: Preview): Child {
  return texts && html("div", { class: "dm-texts" }, ...texts.map((text) => html("p", {}, text)));
}

export function table({ columns, ids, idName = "row", cells }: Preview): HTMLElement {
  const head = html("tr", {}, ...[idName, ...columns].map((name) => html("th", {}, name)));
  const rows = ids.map((id, row) =>
    html(
      "tr",
      {},
      html("th", {}, id),
      ...cells[row].map((cell) => html("td", { title: cell }, cell)),
    ),
  );
  const whole = html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
  return html("div", { class: "dm-table", tabindex: 0 }, whole);
}
