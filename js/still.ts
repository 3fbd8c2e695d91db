import { DRAWN, type Pane } from "./graph/pane";
import { painted, pictureOf } from "./graph/picture";
import { html } from "./kit/dom";
import type { Store } from "./store";

const SETTLED_MS = 1000;

/** Hide the cell's still picture while this view is live, and keep it up to date for saving. */
export function keepStill(
  store: Store,
  host: HTMLElement,
  panes: Pane[],
  send: (message: { png: string; width: number }) => void,
): void {
  const name = store.get("_still");
  if (!name) return;
  host.append(html("style", {}, `.${name}, .jp-OutputArea-child:has(.${name}) { display: none }`));
  const refresh = async () => {
    // Other hosts may keep outputs apart, where the style above cannot hide the picture.
    const picture = host.closest(".jp-OutputArea") && pictureOf(panes);
    if (!picture) return;
    const [, png] = (await painted(picture)).toDataURL().split(",");
    send({ png, width: picture.width });
  };
  let timer = 0;
  const schedule = () => {
    clearTimeout(timer);
    // Sending fails once the kernel is gone, and the last picture then stays.
    timer = setTimeout(() => refresh().catch(console.debug), SETTLED_MS);
  };
  store.watch(DRAWN, schedule);
  panes[0].whenReady(schedule);
  store.onClose(() => clearTimeout(timer));
}
