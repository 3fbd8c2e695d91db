// The viewer on a kernel's model. widget.ts loads it.
import type { RenderProps } from "@anywidget/types";
import type { State } from "./state";
import { keepStill } from "./still";
import { Store } from "./store";
import { mount } from "./viewer";

export function render({ model, el }: RenderProps<State>): () => void {
  const view = new AbortController();
  const store = new Store(model, view.signal, (request) => model.send(request));
  keepStill(store, el, mount(store, el), model);
  return () => view.abort();
}
