// What view/page/ embeds in an exported page.
import type { Colouring, Diagram, Graph, Layout, State } from "../state";

/** One graph, with each layout and colouring. Rows are base64 of little-endian uint32. */
export interface Level {
  graph: Graph;
  layouts: Record<string, Layout>;
  colourings: Colouring[];
  labels: State["_labels"];
  diagram: Diagram | null;
  nodeRows: string;
  /** The rows of edges that hold only part of what their nodes share. */
  edgeRows: Record<number, string>;
}

export interface Column {
  name: string;
  kind: "category" | "number" | "integer" | "float32" | "date" | "duration";
  /** Text that reads back as the same value; null is a gap. */
  cells: (string | null)[];
  /** Of dates, by their own zone's clock, and of durations. */
  seconds?: (number | null)[];
  isId?: boolean;
  /** Whether a search that names no column looks here. */
  isSought?: boolean;
}

/** Rows are numbered from 0 among those in the page, which leaves out any outside a focus. */
export interface Rows {
  count: number;
  /** Their positions in the whole table, if it has more rows. */
  positions: string | null;
  /** The levels of the index; none when rows go by position. */
  index: Column[];
  columns: Column[];
  /** The rows whose text or image is embedded, the most typical first. */
  examples: { rows: number[]; texts: string[] | null; images: string[] | null };
}

export interface Bundle {
  state: Partial<State>;
  levels: Level[];
  rows: Rows;
  selected: { rows: string; nodes: number[] | null; edges: number[] } | null;
}

export const unpack = (text: string): Uint32Array =>
  new Uint32Array(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer);
