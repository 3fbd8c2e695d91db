// What the viewer is told and what it may ask for. Python writes it in view/payload.py and
// view/live/panels.py; the widget's traits and the exported page both have these names.

export type Kind = "number" | "date" | "duration";
export type Point = [x: number, y: number];
export type Side = "main" | "plain";

export interface Axis {
  name: string;
  kind: Kind;
}

export interface Ramp {
  kind: Kind;
  title: string;
  low: number;
  high: number;
  stops: string[];
}

export interface NumberColouring extends Ramp {
  values: (number | null)[];
  colours: string[];
}

export interface CategoryColouring {
  kind: "category";
  title: string;
  labels: string[];
  colours: string[];
  shares: number[][];
}

export type Colouring = NumberColouring | CategoryColouring;

export interface Layout {
  name: string;
  x: number[];
  y: number[];
}

export interface Graph {
  version: number;
  axes: Axis[];
  nodes: { ids: string[]; sizes: number[]; radii: number[]; lens: number[][] };
  edges: {
    source: number[];
    target: number[];
    weights: number[];
    shared: number[];
    jaccard: number[];
    widths: number[];
    colours: string[];
    ramp: Ramp;
  };
  rows: number;
  components: number;
  loops: number;
  unassigned: number;
  whyUnassigned: string;
  nCubes: number[];
  overlap: number[];
}

export interface Scene extends Graph {
  layout: Layout;
  colouring: Colouring;
}

/** The selection as one graph shows it. `shares` is the selected part of each node's rows. */
export interface Lit {
  version: number;
  nodes: number[];
  edges: number[];
  shares: number[];
}

export interface Selection {
  count: number;
  /** The text that was searched for, if a search made it. */
  sought: string | null;
  main: Lit;
  plain: Lit | null;
}

/** A request to select. With none of the optional fields, it clears the selection. */
export interface Pick {
  nonce: number;
  version?: number;
  nodes?: number[];
  edges?: number[];
  find?: string;
  unassigned?: boolean;
}

export interface Summary {
  contrast: { column: string; summary: string; score: number }[];
  preview: { columns: string[]; ids: string[]; cells: string[][] };
}

export interface CoverColumn extends Axis {
  low: number;
  high: number;
  counts: number[];
  base: Point[];
  reach: (Point | null)[];
}

export interface Scatter {
  axes: [Axis, Axis];
  ranges: [Point, Point];
  /** Thousandths of `ranges`. */
  x: number[];
  y: number[];
  /** Places in `palette`. */
  shades: number[];
  palette: string[];
  ramp: Ramp;
  rows: number;
}

export interface SweepCell {
  n_cubes: number;
  perc_overlap: number;
  nodes: number;
  components: number;
  loops: number;
  stability?: number | null;
}

export interface Sweep {
  nCubes: number[];
  overlaps: number[];
  cells: SweepCell[];
  palette: string[];
}

export interface Feature {
  kind: "Ord0" | "Rel1" | "Ext0" | "Ext1";
  birth: number;
  death: number;
  nodes: number[];
}

export interface Diagram {
  version: number;
  features: Feature[];
  total: number;
  palette: string[];
}

/** What this graph lets the reader change. A control whose menu is absent is not shown. */
export interface Menus {
  panels: string[];
  colours: string[];
  layouts: string[];
  aggregates?: string[];
  resolutions?: string[];
  findsIdsOnly?: boolean;
  fit?: {
    lenses: string[];
    lensColumns: string[];
    kernels: string[];
    metrics: string[];
    clusterers: string[];
    features: string[];
    leftOut: [name: string, reason: string][];
  };
}

export interface State {
  n_cubes: number | number[] | "auto";
  perc_overlap: number | number[];
  separation: number;
  n_neighbors: number;
  min_intersection: number;
  c_max: number;
  weighted: boolean;
  spacing: string;
  widening: string;
  kernel: string;
  metric: string;
  nerve: string;
  lens: string[];
  clusterer: { name: string; params: Record<string, number> };
  /** Their number, if they are not columns of the table or are too many to list. */
  features: string[] | number;
  standardise: boolean;

  color: string;
  aggregate: string;
  graph_layout: string;
  min_node_size: number;
  min_edge_weight: number;
  compare: boolean;
  panel: string | null;
  /** Null leaves it to the page. */
  height: number | null;
  resolution: number;

  _menus: Menus;
  _scene: Scene | null;
  _plain: Scene | null;
  _auto: string | null;
  _progress: { stage: string; fraction: number } | null;
  _error: string | null;
  _selection: Selection | null;
  _summary: Summary | null;
  _cover: CoverColumn[] | null;
  _scatter: Scatter | null;
  _scatter_lit: number[] | null;
  _sweep: Sweep | null;
  _diagram: Diagram | null;
  _code: string | null;
  /** The class of the picture that stands in for the widget in a saved notebook. */
  _still: string | null;

  /** A token sent with each change, which comes back as `_heard` once the kernel has it. */
  _asked: number;
  _heard: number;
  _pick: Pick;
  /** Nodes out of their layout's place, under "version:layout" and then the node's number. */
  _moved: Record<string, Record<number, Point>>;
}
