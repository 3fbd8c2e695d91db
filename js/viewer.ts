// The explorer. The notebook widget and the exported page both mount this on their own model.
import { keepUndo } from "./graph/keyboard";
import { legends } from "./graph/legends";
import type { Pane } from "./graph/pane";
import { stage } from "./graph/stage";
import { html } from "./kit/dom";
import { followHost } from "./kit/theme";
import { coverPanel } from "./panels/cover";
import { displayPanel } from "./panels/display";
import { drawer } from "./panels/drawer";
import { persistenceDiagram } from "./panels/persistence";
import { scatterPanel } from "./panels/scatter";
import { selectionPanel } from "./panels/selection";
import { settingsPanel } from "./panels/settings";
import { sharePanel } from "./panels/share";
import { sliders } from "./panels/sliders";
import { stabilityMap } from "./panels/stability";
import { advice, banners, basis, keptAside, progress, status } from "./panels/status";
import { supportList } from "./panels/support";
import type { Store } from "./store";
import base from "./styles/base.css";
import graph from "./styles/graph.css";
import panels from "./styles/panels.css";

/** `selectionActions` are buttons to offer while rows are selected. */
export function mount(
  store: Store,
  host: HTMLElement,
  selectionActions: HTMLElement[] = [],
): Pane[] {
  const { element: graphs, panes } = stage(store);
  graphs.append(progress(store));
  const { tabs, body } = drawer(store, {
    selection: ["Selection", (store) => selectionPanel(store, selectionActions)],
    settings: ["Settings", settingsPanel],
    display: ["Display", displayPanel],
    cover: ["Cover", coverPanel],
    rows: ["Rows", scatterPanel],
    stability: [
      "Stability",
      (store) => [supportList(store), stabilityMap(store), persistenceDiagram(store)],
    ],
    persistence: ["Persistence", (store) => [persistenceDiagram(store)]],
    share: ["Share", (store) => sharePanel(store, panes)],
  });
  const root = html(
    "div",
    { class: "dm-viewer" },
    html("style", {}, base, graph, panels),
    sliders(store),
    ...banners(store),
    graphs,
    legends(panes[0]),
    advice(store),
    keptAside(store),
    html("div", { class: "dm-footer" }, status(store), tabs, basis(store)),
    body,
  );
  // Plain keys pressed here are not the notebook's shortcuts, some of which delete the cell.
  root.addEventListener("keydown", (event) => {
    const runsCell = event.key === "Enter" && event.shiftKey;
    if (!(event.ctrlKey || event.metaKey || runsCell)) event.stopPropagation();
  });
  keepUndo(store, root);
  // Nor does a click with Shift select a range of the notebook's cells.
  root.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation());
  host.append(root);
  followHost(store, root);
  store.onClose(() => root.remove());
  return panes;
}
