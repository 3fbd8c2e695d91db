// The picture and code that a saved notebook shows in place of the widget (see widget/still.py).
import type { AnyModel } from "@anywidget/types";
import { LABELLED } from "./graph/labels";
import { DRAWN, type Pane } from "./graph/pane";
import { painted, pictureOf } from "./graph/picture";
import { html } from "./kit/dom";
import type { State } from "./state";
import type { Store } from "./store";

const SETTLED_MS = 1000;

type Bundle = Record<string, string>;

/** The part of JupyterLab's notebook model that holds a cell's outputs. */
interface Outputs {
  toJSON(): { data?: Record<string, unknown> }[];
  set(index: number, output: object): void;
}

function cellsOf(model: AnyModel<State>): Iterable<{ outputs?: Outputs }> | undefined {
  const manager = model.widget_manager as { context?: { model: { cells: [] } } } | undefined;
  return manager?.context?.model.cells;
}

/** Hide the cell's still picture while this view is live, and keep it up to date for saving. */
export function keepStill(
  store: Store,
  host: HTMLElement,
  panes: Pane[],
  model: AnyModel<State>,
): void {
  const name = store.get("_still");
  if (!name) return;
  host.append(html("style", {}, `.${name}, .jp-OutputArea-child:has(.${name}) { display: none }`));

  // After a reload, JupyterLab no longer passes the kernel's updates on to an output.
  const write = (data: Bundle) => {
    for (const { outputs } of cellsOf(model) ?? []) {
      outputs?.toJSON().forEach((output, index) => {
        if (!String(output.data?.["text/html"]).includes(name)) return;
        outputs.set(index, { output_type: "display_data", data, metadata: {} });
      });
    }
  };
  model.on("msg:custom", write);
  store.onClose(() => model.off("msg:custom", write));

  const refresh = async () => {
    const picture = pictureOf(panes);
    if (!picture) return;
    const [, png] = (await painted(picture)).toDataURL().split(",");
    store.send?.({ do: "still", png, width: picture.width, direct: Boolean(cellsOf(model)) });
  };
  let timer = 0;
  const schedule = () => {
    clearTimeout(timer);
    // Sending fails once the kernel is gone, and the last picture then stays.
    timer = setTimeout(() => refresh().catch(console.debug), SETTLED_MS);
  };
  store.watch([...DRAWN, ...LABELLED, "_groups", "height"], schedule);
  panes[0].whenReady(schedule);
  store.onClose(() => clearTimeout(timer));
}
