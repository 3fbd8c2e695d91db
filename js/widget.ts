import type { RenderProps } from "@anywidget/types";
import type { State } from "./state";
import { keepStill } from "./still";
import { Store } from "./store";
import { mount } from "./viewer";

function render({ model, el }: RenderProps<State>): () => void {
  const view = new AbortController();
  const store = new Store(model, view.signal);
  keepStill(store, el, mount(store, el), (message) => model.send(message));
  return () => view.abort();
}

export default { render };
