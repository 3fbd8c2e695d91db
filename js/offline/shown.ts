// A page's labels and legends name things that its rows may not hold. A search finds those too.
import { range } from "d3-array";
import type { Level, Rows } from "./bundle";
import type { Membership } from "./membership";
import type { Match } from "./search";

/** The branches with this label or these words in it; else the nodes that a category fills most. */
export function findShown(
  level: Level,
  membership: Membership,
  { columns }: Rows,
  text: string,
): Match | undefined {
  const { branches } = level.graph.nodes;
  const sought = text.toLowerCase();
  const inNodes = (isHit: (node: number) => boolean, words: string) => {
    const mask = membership.mask(range(branches.length).filter(isHit));
    return { test: (row: number) => mask[row] === 1, words };
  };

  // As among cells, part of a number is no match.
  const holds = (label: string) =>
    /^\d+$/.test(sought) ? label.split(/[\s,]+/).includes(sought) : label.includes(sought);
  for (const [verb, fits] of [
    ["is", (label: string) => label === sought],
    ["contains", holds],
  ] as const) {
    const labels = level.labels?.labels.filter((label) => fits(label.text.toLowerCase())) ?? [];
    const hits = new Set(labels.map(({ branch }) => branch));
    if (hits.size) {
      return inNodes((node) => hits.has(branches[node]), `the branch’s label ${verb} ${text}`);
    }
  }
  for (const colouring of level.colourings) {
    // A column that the page holds has had its say, row by row.
    if (colouring.kind !== "category" || columns.some(({ name }) => name === colouring.title))
      continue;
    const { title, labels, shares } = colouring;
    const at = labels.findIndex((label) => label.toLowerCase() === sought);
    if (at >= 0) {
      return inNodes(
        (node) => shares[node][at] > 0.5,
        `the node’s ${title} is mostly ${labels[at]}`,
      );
    }
  }
}
