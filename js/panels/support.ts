import { labelOfBranch } from "../graph/labels";
import { BELIEVED } from "../graph/looks";
import { checkboxFor, link } from "../kit/controls";
import { html, note, replace, section } from "../kit/dom";
import { counted, percent } from "../kit/format";
import type { Store } from "../store";

/** How often each component, branch, loop, fork and contact comes back. */
export function supportList(store: Store): HTMLElement {
  const [list, help] = [html("div", { class: "dm-support" }), note("")];
  store.watch(["_support", "_scene", "_labels"], () => {
    const [told, scene] = [store.get("_support"), store.get("_scene")];
    if (!scene || told?.version !== scene.version) {
      help.textContent = "Resampling the rows…";
      return replace(list, []);
    }
    help.textContent =
      "How often each part comes back when rows are resampled. Click one to see it.";
    const lines = told.parts.flatMap(({ kind, branch, nodes, rows, support }) => {
      const name = labelOfBranch(store, scene, branch);
      const text = `${kind}${name && ` “${name}”`}, ${counted(rows, "row")}`;
      const bar = html("i", { class: support < BELIEVED && "dm-doubtful" });
      bar.style.width = `${100 * support}%`;
      const select = link(text, () => store.pick({ version: told.version, nodes }), text);
      return [select, bar, html("span", {}, percent(support))];
    });
    replace(list, lines);
  });
  return section("Support", list, help, checkboxFor(store, "fade", "Fade what does not come back"));
}
