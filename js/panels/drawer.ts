import { button } from "../kit/controls";
import { html, replace } from "../kit/dom";
import type { Store } from "../store";

export type Panels = Record<string, [title: string, build: (store: Store) => HTMLElement[]]>;

/** A row of tabs, and the one panel that is open under them. */
export function drawer(store: Store, panels: Panels): { tabs: HTMLElement; body: HTMLElement } {
  const body = html("div", { class: "dm-panel" });
  const offered = Object.keys(panels).filter((name) => store.get("_menus").panels.includes(name));
  const buttons = offered.map((name) =>
    button(panels[name][0], () => store.set({ panel: store.get("panel") === name ? null : name })),
  );
  let open = new AbortController();
  store.watch(["panel"], () => {
    const name = store.get("panel") ?? "";
    open.abort();
    open = new AbortController();
    buttons.forEach((tab, i) => {
      tab.ariaExpanded = String(offered[i] === name);
    });
    body.dataset.panel = name;
    replace(body, offered.includes(name) ? panels[name][1](store.until(open.signal)) : []);
  });
  return { tabs: html("nav", { class: "dm-tabs", "aria-label": "Panels" }, ...buttons), body };
}
