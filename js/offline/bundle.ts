// What view/page/ embeds in an exported page.
import type { Colouring, Diagram, Graph, Layout, State } from "../state";

/** One graph, with each layout and colouring. Rows are base64 of little-endian uint32. */
export interface Level {
  graph: Graph;
  layouts: Record<string, Layout>;
  colourings: Colouring[];
  diagram: Diagram | null;
  nodeRows: string;
  /** The rows of edges that hold only part of what their nodes share. */
  edgeRows: Record<number, string>;
}

export interface Rows {
  count: number;
  /** Null when rows go by position. */
  ids: string[] | null;
  columns: { name: string; cells: string[]; numeric: boolean }[];
}

export interface Bundle {
  state: Partial<State>;
  levels: Level[];
  rows: Rows;
  selected: { rows: string; nodes: number[] | null; edges: number[] } | null;
}

export const unpack = (text: string): Uint32Array =>
  new Uint32Array(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer);
