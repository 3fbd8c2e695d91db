// The page has no kernel, so it turns picks into rows, and rows into lit nodes, by itself.
import { sum } from "d3-array";
import type { Lit } from "../state";
import { type Level, unpack } from "./bundle";

export class Membership {
  private readonly nodes: Uint32Array[];

  constructor(private readonly level: Level) {
    const rows = unpack(level.nodeRows);
    let stop = 0;
    this.nodes = level.graph.nodes.sizes.map((size) => {
      stop += size;
      return rows.subarray(stop - size, stop);
    });
  }

  /** 1 for each row that one of the nodes or edges holds. */
  mask(nodes: Iterable<number>, edges: number[] = []): Uint8Array {
    const mask = new Uint8Array(this.level.graph.rows);
    for (const node of nodes) for (const row of this.nodes[node]) mask[row] = 1;
    for (const edge of edges) for (const row of this.shared(edge)) mask[row] = 1;
    return mask;
  }

  unassigned(): Uint8Array {
    return this.mask(this.nodes.keys()).map((held) => 1 - held);
  }

  /** With no nodes named, those that are mostly selected stand for the rows; else any with one. */
  light(mask: Uint8Array, named: number[] | null, edges: number[]): Lit {
    const shares = this.nodes.map((rows) => sum(rows, (row) => mask[row]) / rows.length);
    const enough = shares.some((share) => share >= 0.5) ? 0.5 : Number.MIN_VALUE;
    const nodes = named ?? [...shares.keys()].filter((node) => shares[node] >= enough);
    return { version: this.level.graph.version, nodes, edges, shares, exact: named !== null };
  }

  private shared(edge: number): Uint32Array {
    const { edgeRows, graph } = this.level;
    if (edge in edgeRows) return unpack(edgeRows[edge]);
    const others = new Set(this.nodes[graph.edges.target[edge]]);
    return this.nodes[graph.edges.source[edge]].filter((row) => others.has(row));
  }
}
