import { html, replace } from "../kit/dom";
import type { Store } from "../store";

/** "How to read this", in everyday words. */
export function guide(store: Store): HTMLElement {
  const body = html("div");
  const point = (term: string, text: string) => html("p", {}, html("strong", {}, term), text);
  store.watch(["_scene"], () => {
    const scene = store.get("_scene");
    const lens = scene
      ? ` Here it is “${scene.axes.map(({ name }) => name).join("” and “")}”.`
      : "";
    const placed =
      scene?.layout.name === "lens"
        ? " Circles sit at their rows’ average, along the axis."
        : " In this layout, only the lines matter, and not where a circle is.";
    replace(body, [
      point("A circle", " is a group of rows that are alike. A larger one holds more rows."),
      point(
        "A line",
        " joins two groups that share rows. So a chain is a gradual change, a fork is where rows " +
          "part ways, and separate pieces have a gap between them.",
      ),
      !!scene?.contacts.length &&
        point("A dashed line", " marks two branches that touch, but do not run into each other."),
      point(
        "The lens",
        ` is the value by which rows are sliced before they are grouped.${lens}${placed}`,
      ),
      point(
        "β",
        " is how much of the lens a row’s nearest neighbours span. It is high where rows are " +
          "scarce, and slices are widened there so that the graph does not tear.",
      ),
      point(
        "A label",
        " says what sets a branch apart. Click it to select the branch" +
          `${store.send ? ", double-click to rename it," : ""} and zoom in for more.`,
      ),
    ]);
  });
  return html("details", { class: "dm-guide" }, html("summary", {}, "How to read this"), body);
}
