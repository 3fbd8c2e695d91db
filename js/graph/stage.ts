import { when } from "../kit/controls";
import { html } from "../kit/dom";
import { count, shapeOf } from "../kit/format";
import type { Scene, Side } from "../state";
import type { Store } from "../store";
import { fittingHeight } from "./frame";
import { followKeyboard } from "./keyboard";
import { showLabels } from "./labels";
import { Pane } from "./pane";
import { followPointer } from "./pointer";
import { toolbar } from "./toolbar";
import { Chooser, type Hand } from "./tools";
import { Tooltip } from "./tooltip";

const whyEmpty = ({ size, whyUnassigned }: Scene) =>
  size.nodes
    ? `${count(size.nodes)} nodes and ${count(size.edges)} edges are too many to draw here. ` +
      "The graph is ready in Python, and fewer intervals will bring the picture back."
    : `The graph has no nodes. ${whyUnassigned}`;

function interactivePane(store: Store, side: Side, hand: Hand): Pane {
  const pane = new Pane(store, side);
  const chooser = new Chooser(pane, hand);
  if (side === "main") showLabels(pane);
  followPointer(pane, chooser);
  followKeyboard(pane, chooser, new Tooltip(pane));

  const caption = html("div", { class: "dm-caption" });
  const notice = html("div", { class: "dm-notice" });
  pane.element.append(caption, notice);
  store.watch(["_scene", "_plain", "_error"], () => {
    const scene = store.get(side === "main" ? "_scene" : "_plain");
    const name = side === "main" ? "Density-based" : "Plain Mapper";
    caption.textContent = scene && store.get("_plain") ? `${name}: ${shapeOf(scene)}` : "";
    if (!scene) notice.textContent = store.get("_error") ? "" : "Building the graph…";
    else notice.textContent = scene.nodes.ids.length ? "" : whyEmpty(scene);
  });
  return pane;
}

/** The graph, its plain twin when asked for, and the tools that act on them. */
export function stage(store: Store): { element: HTMLElement; panes: Pane[] } {
  const element = html("div", { class: "dm-stage" });
  // Before the panes watch, so that they draw a new graph at its own height.
  store.watch(["height", "_scene"], () => {
    const height = store.get("height");
    element.style.setProperty("--dm-fitting-height", `${fittingHeight(store.get("_scene"))}px`);
    element.style.setProperty("--dm-height", height ? `${height}px` : null);
  });
  const hint = html("div", { class: "dm-hint", "aria-live": "polite" });
  const hand: Hand = {
    tool: "click",
    start: null,
    say: (message) => hint.replaceChildren(message),
  };
  const panes = [interactivePane(store, "main", hand), interactivePane(store, "plain", hand)];
  when(store, ["_plain"], () => store.get("_plain"), panes[1].element);
  element.append(toolbar(store, element, hand, panes), ...panes.map((pane) => pane.element), hint);
  return { element, panes };
}
