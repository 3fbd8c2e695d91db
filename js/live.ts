// The viewer on a kernel's model. widget.ts loads it.
import type { AnyModel, RenderProps } from "@anywidget/types";
import type { State } from "./state";
import { keepStill } from "./still";
import { Store } from "./store";
import { mount } from "./viewer";

const EMBEDDED_STATE = 'script[type="application/vnd.jupyter.widget-state+json"]';

export function render({ model, el }: RenderProps<State>): () => void {
  // A notebook that was converted to HTML has no kernel, so its saved picture stays.
  if (document.querySelector(EMBEDDED_STATE)) return () => {};
  const view = new AbortController();
  const store = new Store(model, view.signal, (request) => model.send(request));
  keepStill(store, el, mount(store, el), model);
  sayWhenKernelGoes(store, model);
  return () => view.abort();
}

function sayWhenKernelGoes(store: Store, model: AnyModel<State>): void {
  const text = "The kernel has restarted or stopped. Run the cell again to go on exploring.";
  const tell = () => {
    model.set("_unsaved", text);
  };
  model.on("comm_live_update", tell);
  store.onClose(() => model.off("comm_live_update", tell));
}
