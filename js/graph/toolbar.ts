import { when } from "../kit/controls";
import { html, svg } from "../kit/dom";
import type { Store } from "../store";
import { guide } from "./guide";
import type { Pane } from "./pane";
import type { Hand, Tool } from "./tools";

const TOOLS: Record<Tool, [name: string, hint: string, outline: string]> = {
  click: ["Click to select", "", "M4 2.5v10l2.8-2.6 1.8 3.8 1.7-.8-1.8-3.7H12z"],
  box: [
    "Box select",
    "Drag a box around nodes.",
    "M2.5 5V3h2M7 3h2m2.5 0h2v2m0 2v2m0 2v2h-2M9 13H7m-2.5 0h-2v-2m0-2V7",
  ],
  lasso: [
    "Lasso select",
    "Draw around nodes.",
    "M5 10.2C1 8.5 2 3 8 3s7.5 7 0 7.5c-2 .1-3.5-1-3.7.3S6.5 12.5 5 14",
  ],
  branch: [
    "Select a branch",
    "Choose a node to select its stretch between forks.",
    "M2 8h5m0 0 4-3.5M7 8l7 5M12.3 1.8a1.7 1.7 0 1 0 .01 0",
  ],
  component: [
    "Select a component",
    "Choose a node to select all that is joined to it.",
    "M7 5.5 4.5 10.5m4.5-5 2.5 5M5.5 12h5M8 2.2a1.7 1.7 0 1 0 .01 0" +
      "M3.7 10.3a1.7 1.7 0 1 0 .01 0M12.3 10.3a1.7 1.7 0 1 0 .01 0",
  ],
  path: [
    "Select a path",
    "Choose one end of the path.",
    "M4.5 11 6.5 6l3 4 2-5M3.5 10.8a1.7 1.7 0 1 0 .01 0M12.5 1.8a1.7 1.7 0 1 0 .01 0",
  ],
};

function iconButton(name: string, outline: string, onclick: () => void): HTMLButtonElement {
  const icon = svg(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: outline }),
  );
  const attributes = { type: "button", class: "dm-icon", title: name, "aria-label": name };
  return html("button", { ...attributes, onclick }, icon);
}

function searchBox(store: Store, hand: Hand, panes: Pane[]): HTMLElement {
  const name = "Find rows";
  // A page may hold no columns to test.
  const title = store.send ? "An id, a word, or a test such as age > 60" : name;
  const input = html("input", { type: "search", placeholder: name, "aria-label": name, title });
  let asked: { nonce: number; before?: number } | null = null;
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" || !input.value.trim()) return;
    hand.start = null;
    const before = store.get("_selection")?.count;
    asked = { before, nonce: store.pick({ find: input.value.trim() }) };
  });
  store.watch(["_found", "_selection"], () => {
    const [found, selection] = [store.get("_found"), store.get("_selection")];
    if (!asked || found?.nonce !== asked.nonce) return;
    // The answer stands until something else is selected.
    const isHit = selection?.count === found.count;
    if (!isHit && selection?.count !== asked.before) asked = null;
    hand.say(asked ? found.message : "");
    if (isHit) requestAnimationFrame(() => panes[0].reveal());
  });
  return input;
}

export function toolbar(store: Store, stage: HTMLElement, hand: Hand, panes: Pane[]): HTMLElement {
  const take = (tool: Tool) => {
    hand.tool = stage.dataset.tool = tool;
    hand.start = null;
    hand.say(TOOLS[tool][1]);
    for (const [each, button] of tools) button.ariaPressed = String(each === tool);
  };
  const tools = Object.entries(TOOLS).map(
    ([tool, [name, , outline]]) =>
      [tool, iconButton(name, outline, () => take(tool as Tool))] as const,
  );
  take("click");

  const undo = iconButton("Undo", "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7", () =>
    store.pick({ undo: true }),
  );
  when(store, ["_undoable"], () => store.get("_undoable"), undo);

  const onPanes = (act: (pane: Pane) => void) => () => panes.forEach(act);
  const zooms = [
    iconButton(
      "Zoom out",
      "M3.5 8h9",
      onPanes((pane) => pane.zoom(1 / 1.4)),
    ),
    iconButton(
      "Zoom in (or Ctrl and scroll)",
      "M3.5 8h9M8 3.5v9",
      onPanes((pane) => pane.zoom(1.4)),
    ),
    iconButton(
      "Show everything",
      "M3 6V3h3m4 0h3v3m0 4v3h-3m-4 0H3v-3",
      onPanes((pane) => pane.fit()),
    ),
  ];
  const group = (label: string, buttons: HTMLElement[]) =>
    html("div", { role: "group", "aria-label": label }, ...buttons);
  return html(
    "div",
    { class: "dm-toolbar" },
    group("Selection tools", [...tools.map(([, button]) => button), undo]),
    searchBox(store, hand, panes),
    group("Zoom", zooms),
    guide(store),
  );
}
