import type { InitializeProps, RenderProps } from "@anywidget/types";
import type { State } from "./state";
import { keepStill } from "./still";
import { Store } from "./store";
import { mount } from "./viewer";

const EAGER_MS = 600;
const PAUSE_MS = 100;

/** The kernel speaks only when asked, since some hosts drop messages from its other threads. */
function initialize({ model }: InitializeProps<State>): () => void {
  let [timer, since] = [0, performance.now()];
  const hurry = () => {
    since = performance.now();
  };
  const ask = () => {
    clearTimeout(timer);
    if (!model.get("_pending")) return hurry();
    const pause = performance.now() - since < EAGER_MS ? 0 : PAUSE_MS;
    timer = setTimeout(() => model.send({ do: "news" }), pause);
  };
  model.on("change:_asked", hurry);
  model.on("change:_pending", ask);
  ask();
  return () => clearTimeout(timer);
}

function render({ model, el }: RenderProps<State>): () => void {
  const view = new AbortController();
  const store = new Store(model, view.signal, (request) => model.send(request));
  keepStill(store, el, mount(store, el), model);
  return () => view.abort();
}

export default { initialize, render };
