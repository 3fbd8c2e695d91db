import type { Key, Store } from "../store";
import { type Child, html, redraw, svg } from "./dom";

/** An SVG that fills its width, and is drawn again when that or one of `keys` changes. */
export function chart(
  store: Store,
  keys: Key[],
  height: number,
  shapes: (width: number) => Child[],
): HTMLElement {
  const picture = svg("svg", { width: "100%", height });
  const element = html("div", { class: "dm-chart" }, picture);
  const draw = () => element.clientWidth && redraw(picture, shapes(element.clientWidth));
  store.watch(keys, draw);
  store.onResize(element, draw);
  return element;
}
