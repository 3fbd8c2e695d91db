import type { Pane } from "../graph/pane";
import { painted, pictureOf } from "../graph/picture";
import { button } from "../kit/controls";
import { download, html, note, section } from "../kit/dom";
import type { Store } from "../store";

function pythonCode(store: Store): HTMLElement {
  const code = html("pre", { class: "dm-code", tabindex: 0 });
  const outcome = html("span", { class: "dm-note", "aria-live": "polite" });
  const copy = button("Copy as Python", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      outcome.textContent = "Copied.";
    } catch {
      // Browsers keep the clipboard from pages that are not on HTTPS or localhost.
      getSelection()?.selectAllChildren(code);
      outcome.textContent = "Press Ctrl+C to copy the selected code.";
    }
  });
  store.watch(["_code"], () => {
    code.textContent = store.get("_code");
    copy.disabled = !code.textContent;
    outcome.textContent = "";
  });
  return section(
    "To rebuild this view, run your cell and then this",
    code,
    html("div", { class: "dm-row" }, copy, outcome),
  );
}

export function sharePanel(store: Store, panes: Pane[]): HTMLElement[] {
  const save = (format: "svg" | "png") => async () => {
    const picture = pictureOf(panes);
    if (!picture) return;
    const name = `mapper-graph.${format}`;
    if (format === "svg") download(name, new Blob([picture.markup], { type: "image/svg+xml" }));
    else (await painted(picture)).toBlob((png) => png && download(name, png));
  };
  const { fit } = store.get("_menus");
  const pictures = section(
    "Picture with legends",
    html(
      "div",
      { class: "dm-row" },
      button("Save SVG", save("svg")),
      button("Save PNG", save("png")),
    ),
    fit && note("For a page that others can explore offline, call the widget’s to_html(path)."),
  );
  return fit ? [pythonCode(store), pictures] : [pictures];
}
