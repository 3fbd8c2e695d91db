// Does for an exported page what the kernel does for the widget.
import type { Card, Pick } from "../state";
import type { Store } from "../store";
import { type Bundle, unpack } from "./bundle";
import { Membership } from "./membership";
import { categories, preview, ranked } from "./rows";
import { search } from "./search";
import { findShown } from "./shown";

const PREVIEW_ROWS = 10;
const CARD_ROWS = 3;
const UNDO_STEPS = 50;

interface Chosen {
  mask: Uint8Array;
  /** The nodes and edges that were picked, which mean something only at that level. */
  parts?: { level: number; nodes: number[]; edges: number[] };
}

const positions = (mask: Uint8Array) => [...mask.keys()].filter((row) => mask[row]);

/** Keep the scene and the selection in step with the controls. Gives the selected rows. */
export function answer(store: Store, { levels, rows, selected }: Bundle): () => number[] {
  const memberships = levels.map((level) => new Membership(level));
  const maskOf = (held: Iterable<number>) => {
    const mask = new Uint8Array(rows.count);
    for (const row of held) mask[row] = 1;
    return mask;
  };
  const earlier: (Chosen | null)[] = [];
  let chosen: Chosen | null = null;
  if (selected) {
    const { nodes, edges } = selected;
    const parts = nodes ? { level: store.get("resolution"), nodes, edges } : undefined;
    chosen = { mask: maskOf(unpack(selected.rows)), parts };
  }

  const light = () => {
    store.set({ _undoable: earlier.length > 0 });
    if (!chosen) return store.set({ _selection: null, _summary: null });
    const level = store.get("resolution");
    const { mask } = chosen;
    const parts = chosen.parts?.level === level ? chosen.parts : null;
    const main = memberships[level].light(mask, parts?.nodes ?? null, parts?.edges ?? []);
    const held = positions(mask);
    store.set({
      _selection: { count: held.length, main, plain: null },
      _summary: {
        contrast: [],
        categories: categories(rows, held),
        preview: preview(rows, mask, PREVIEW_ROWS),
      },
    });
  };

  /** The selection after a pick, which is the same object if the pick changes nothing. */
  const picked = ({ nonce, nodes = [], edges = [], find, unassigned, add }: Pick) => {
    const level = store.get("resolution");
    let next: Chosen;
    if (find) {
      const shown = (text: string) => findShown(levels[level], memberships[level], rows, text);
      const { rows: hits, message } = search(rows, find, shown);
      store.set({ _found: { nonce, count: hits.length, message } });
      if (!hits.length) return chosen;
      next = { mask: maskOf(hits) };
    } else if (unassigned) next = { mask: memberships[level].unassigned() };
    else next = { mask: memberships[level].mask(nodes, edges), parts: { level, nodes, edges } };
    if (add && chosen) next = { mask: chosen.mask.map((held, row) => held | next.mask[row]) };
    return next.mask.includes(1) ? next : null;
  };

  const card = (version: number, node: number): Card => {
    const pies = levels[version].colourings.flatMap((colouring) => {
      if (colouring.kind !== "category") return [];
      const { title, labels, shares } = colouring;
      return ranked(
        title,
        labels.map((label, at) => [label, shares[node][at]]),
      );
    });
    const shown = preview(rows, memberships[version].mask([node]), CARD_ROWS);
    // Without examples, nothing tells which rows are typical.
    const ids = shown.texts || shown.images ? shown.ids : [];
    return { version, node, categories: pies, preview: { ...shown, ids } };
  };

  store.watch(["resolution", "graph_layout", "color"], () => {
    const { graph, layouts, colourings, diagram, labels } = levels[store.get("resolution")];
    const colouring = colourings[store.get("_menus").colours.indexOf(store.get("color"))];
    const layout = layouts[store.get("graph_layout")];
    store.set({ _scene: { ...graph, layout, colouring }, _diagram: diagram, _labels: labels });
    light();
  });
  store.watch(["_pick"], () => {
    const pick = store.get("_pick");
    if (!pick.nonce) return;
    const next = pick.undo ? (earlier.length ? (earlier.pop() ?? null) : chosen) : picked(pick);
    if (!pick.undo && next !== chosen && earlier.push(chosen) > UNDO_STEPS) earlier.shift();
    chosen = next;
    light();
  });
  store.watch(["_peek"], () => {
    const peek = store.get("_peek");
    if (peek) store.set({ _card: card(peek.version, peek.node) });
  });
  return () => (chosen ? positions(chosen.mask) : []);
}
