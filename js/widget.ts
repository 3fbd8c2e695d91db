// Kept tiny: a model whose module takes anywidget over two seconds to load never gets an update.
import type { InitializeProps, RenderProps } from "@anywidget/types";
import type { State } from "./state";

type Live = typeof import("./live");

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

/** The viewer is loaded once for all the widgets of a page. */
async function render(view: RenderProps<State>): Promise<() => void> {
  const page = globalThis as { densitymapperViewers?: Map<string, Promise<Live>> };
  page.densitymapperViewers ??= new Map();
  const [loaded, source] = [page.densitymapperViewers, view.model.get("_viewer")];
  const live: Promise<Live> =
    loaded.get(source) ??
    import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  loaded.set(source, live);
  return (await live).render(view);
}

export default { initialize, render };
