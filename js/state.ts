// What the viewer is told and what it may ask for. Python writes it in view/payload.py and
// widget/panels.py; the widget's traits and the exported page both have these names.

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
  /** A remark to follow the title, such as "rounded". */
  note?: string;
  /** What grey means, if any node is grey. */
  grey?: string | null;
}

export interface NumberColouring extends Ramp {
  values: (number | null)[];
  colours: string[];
}

export interface CategoryColouring {
  kind: "category";
  title: string;
  labels: string[];
  /** The labels cut to fit a legend, no two alike. */
  short: string[];
  colours: string[];
  shares: number[][];
  /** In a page, how many of each node's rows its shares are taken from. */
  counted?: number[];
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
  /** `nodes` and `edges` are empty for a graph that is too large to draw. */
  size: { nodes: number; edges: number };
  nodes: { ids: string[]; sizes: number[]; radii: number[]; lens: number[][]; branches: number[] };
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
  /** Pairs of nodes whose branches only touch. They are no edges. */
  contacts: [number, number][];
  rows: number;
  components: number;
  loops: number;
  isPath: boolean;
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
  /** Whether the selection is just these nodes and edges, having been picked on this graph. */
  exact?: boolean;
}

export interface Selection {
  count: number;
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
  group?: string;
  /** Keep the rows that are selected, and add these. */
  add?: boolean;
  undo?: boolean;
}

/** What only a kernel can do. */
export type Request =
  | ({ do: "pick" } & Pick)
  | { do: "news" | "focus" | "back" | "pseudotime" }
  | { do: "keep" | "forget"; name: string }
  | { do: "rename"; version: number; branch: number; text: string }
  | { do: "peek"; version: number; node: number }
  | { do: "still"; png: string; width: number; direct: boolean };

export interface Label {
  branch: number;
  /** The node to put it beside. */
  node: number;
  text: string;
  /** A thumbnail of the branch's most typical row. */
  image?: string;
}

export interface Shares {
  column: string;
  labels: string[];
  shares: number[];
}

export interface Preview {
  title?: string;
  columns: string[];
  ids: string[];
  /** What the ids are; "row" if not given. */
  idName?: string;
  /** Rows × columns. */
  cells: string[][];
  texts?: string[];
  images?: string[];
}

/** What a node holds. */
export interface Card {
  version: number;
  node: number;
  categories: Shares[];
  preview: Preview;
}

export interface Contrast {
  column: string;
  summary: string;
  q: string | null;
  /** The share of each side's rows in each bar. */
  plot: { inside: number[]; outside: number[]; isCategory: boolean } | null;
}

export interface Support {
  version: number;
  parts: { kind: string; branch: number | null; nodes: number[]; rows: number; support: number }[];
  /** The support of each node's branch. */
  nodes: number[];
}

/** What distances are measured on. */
export interface Basis {
  /** None are listed for a matrix, or when they are very many. */
  features: string[];
  /** False for an array, whose columns have only numbers. */
  named: boolean;
  count: number;
  /** Where a matrix came from. */
  source: string | null;
  standardised: boolean;
  /** The number of rows whose gaps were filled. */
  filled?: number;
  leftOut: [name: string, reason: string][];
}

export interface Summary {
  contrast: Contrast[];
  categories?: Shares[];
  preview: Preview;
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
  fit?: {
    lenses: string[];
    lensColumns: string[];
    kernels: string[];
    metrics: string[];
    clusterers: string[];
    features: string[];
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
  /** Null when they are left to the estimator, or are no columns of the table. */
  features: string[] | null;
  standardise: boolean | null;
  /** As text. */
  limits: string | null;

  color: string;
  aggregate: string;
  graph_layout: string;
  min_node_size: number;
  min_edge_weight: number;
  show_labels: boolean | null;
  fade: boolean;
  compare: boolean;
  panel: string | null;
  /** Null leaves it to the picture, or to the page. */
  height: number | null;
  resolution: number;

  /** The bundle of live.ts. */
  _viewer: string;
  _menus: Menus;
  _scene: Scene | null;
  _plain: Scene | null;
  _labels: { version: number; labels: Label[] } | null;
  _basis: Basis | null;
  _auto: { text: string; stable: boolean } | null;
  /** The number of rows in focus. */
  _focus: number | null;
  _groups: { name: string; count: number }[] | null;
  /** The group that the selection is compared with, in place of the rest. */
  _against: string | null;
  _card: Card | null;
  /** How a page is asked for `_card`. */
  _peek: { version: number; node: number } | null;
  _support: Support | null;
  _found: { nonce: number; count: number; message: string } | null;
  _undoable: boolean | null;
  /** Why the work is not being saved. */
  _unsaved: string | null;
  /** What the state file could not carry over. */
  _notes: string[] | null;
  /** The typed labels, and the number of dragged nodes, that this graph has no place for. */
  _aside: { labels: string[]; drags: number } | null;
  _progress: { stage: string; fraction: number } | null;
  /** `stale` if the graph shown is of earlier settings. */
  _error: { text: string; stale: boolean } | null;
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
  /** Not 0 while the kernel has more to tell. */
  _pending: number;
  /** How a page, which has no kernel, is told of picks. */
  _pick: Pick;
  /** Nodes out of their layout's place, under "version:layout" and then the node's number. */
  _moved: Record<string, Record<number, Point>>;
}
