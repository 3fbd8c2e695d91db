// Does for an exported page what the kernel does for the widget.
import type { Store } from "../store";
import { type Bundle, unpack } from "./bundle";
import { Membership } from "./membership";
import { find, preview } from "./rows";

interface Chosen {
  mask: Uint8Array;
  sought?: string;
  /** The nodes and edges that were picked, which mean something only at that level. */
  level: number;
  nodes: number[] | null;
  edges: number[];
}

/** Keep the scene and the selection in step with the controls. Gives the selected rows. */
export function answer(store: Store, { levels, rows, selected }: Bundle): () => number[] {
  const memberships = levels.map((level) => new Membership(level));
  let chosen: Chosen | null = null;
  if (selected) {
    chosen = { ...selected, mask: new Uint8Array(rows.count), level: store.get("resolution") };
    for (const row of unpack(selected.rows)) chosen.mask[row] = 1;
  }
  const selectedRows = () => {
    const mask = chosen?.mask ?? new Uint8Array();
    return [...mask.keys()].filter((row) => mask[row]);
  };

  const light = () => {
    if (!chosen) return store.set({ _selection: null, _summary: null });
    const level = store.get("resolution");
    const { nodes, edges } = chosen.level === level ? chosen : { nodes: null, edges: [] };
    const main = memberships[level].light(chosen.mask, nodes, edges);
    const positions = selectedRows();
    store.set({
      _selection: { count: positions.length, sought: chosen.sought ?? null, main, plain: null },
      _summary: { contrast: [], preview: preview(rows, positions) },
    });
  };

  store.watch(["resolution", "graph_layout", "color"], () => {
    const { graph, layouts, colourings, diagram } = levels[store.get("resolution")];
    const colouring = colourings[store.get("_menus").colours.indexOf(store.get("color"))];
    const layout = layouts[store.get("graph_layout")];
    store.set({ _scene: { ...graph, layout, colouring }, _diagram: diagram });
    light();
  });
  store.watch(["_pick"], () => {
    const { nonce, nodes = [], edges = [], find: text, unassigned } = store.get("_pick");
    if (!nonce) return;
    const level = store.get("resolution");
    const membership = memberships[level];
    const byRows = { level, nodes: null, edges };
    if (text) chosen = { ...byRows, mask: find(rows, text), sought: text };
    else if (unassigned) chosen = { ...byRows, mask: membership.unassigned() };
    else if (!nodes.length && !edges.length) chosen = null;
    else chosen = { level, nodes, edges, mask: membership.mask(nodes, edges) };
    light();
  });
  return selectedRows;
}
