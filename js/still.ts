import type { Pane } from "./graph/pane";
import { pictureOf } from "./graph/picture";
import { html } from "./kit/dom";
import type { Store } from "./store";

const SETTLED_MS = 1000;

/** Hide the cell's still picture while this view is live, and keep it up to date for saving. */
export function keepStill(
  store: Store,
  host: HTMLElement,
  panes: Pane[],
  send: (message: { still: string }) => void,
): void {
  const name = store.get("_still");
  if (!name) return;
  host.append(html("style", {}, `.${name}, .jp-OutputArea-child:has(.${name}) { display: none }`));
  let timer = 0;
  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const picture = pictureOf(panes);
      // Other hosts may keep outputs apart, where the style above cannot hide the picture.
      if (picture && host.closest(".jp-OutputArea")) send({ still: picture.markup.toWellFormed() });
    }, SETTLED_MS);
  };
  store.watch(
    ["_scene", "_plain", "_selection", "_moved", "min_node_size", "min_edge_weight"],
    schedule,
  );
  panes[0].whenReady(schedule);
  store.onClose(() => clearTimeout(timer));
}
